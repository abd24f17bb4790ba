import { blocksOf } from "../read/hollow.js";
import { lineCounter, type Stripped, stringAt } from "../read/strip.js";
import type { Import, Ties } from "./language.js";

const MENTION =
  /\b(?:use\s+([^;<(=]+);|mod\s+(?:r#)?(\w+)\s*;|extern\s+crate\s+([^;]{1,200});)|(?<![\w:$])([a-z_]\w*(?:::\w+)+)/g;
const INLINE_MODULE = /\bmod\s+(?:r#)?\w+\s*\{/g;
// These two look back from a match.
const MODULE_NAME = /(?<=(\w+)\s*)/y;
const PATH_ATTRIBUTE = /(?<=\bpath\s*=\s*"(\d+)"[^;{}]{0,300})/y;
const DEEPEST = 32;

type Entry = Pick<Import, "specifier" | "names" | "binds">;

function entryFor(path: readonly string[], binds?: string): Entry {
  return { specifier: path.join("::"), names: path.slice(-1), binds };
}

/** `a::{self, b::c as d, e::*}` is three paths. */
function expandUse(tree: string): Entry[] {
  const entries: Entry[] = [];
  const prefixes: string[][] = [[]];
  let path: string[] = [];
  let alias: string | undefined;
  const words = [...(tree.replaceAll("r#", "").match(/[^\s:{},]+|[{},]/g) ?? []), ","];
  for (let at = 0; at < words.length && prefixes.length < DEEPEST; at++) {
    const word = words[at] as string;
    if (word === "as") alias = words[++at];
    else if (!"{},".includes(word)) path.push(word);
    else {
      const whole = [...(prefixes.at(-1) ?? []), ...path];
      if (whole.length > 1 && whole.at(-1) === "self") whole.pop();
      if (word === "{") prefixes.push(whole);
      else if (path.length > 0) entries.push(entryFor(whole, alias ?? whole.at(-1)));
      if (word === "}") prefixes.pop();
      [path, alias] = [[], undefined];
    }
  }
  return entries;
}

/** Tells which `mod name { … }` blocks an offset lies in. They must be asked for in order. */
function moduleTracker(code: string): (offset: number) => string[] {
  const ahead: { name: string; open: number; close: number }[] = [];
  blocksOf(code, INLINE_MODULE, ({ open, close }) => {
    MODULE_NAME.lastIndex = open;
    ahead.push({ name: MODULE_NAME.exec(code)?.[1] ?? "", open, close });
    return false;
  });
  let around: typeof ahead = [];
  let next = 0;
  return (offset) => {
    for (; (ahead[next]?.open ?? offset) < offset; next++) around.push(...ahead.slice(next, next + 1));
    around = around.filter(({ close }) => close > offset);
    return around.map(({ name }) => name);
  };
}

/** A path that is written out in the code ties a file to a module as much as a `use` does. */
export function rustTies(stripped: Stripped): Ties {
  const { code } = stripped;
  const lineOf = lineCounter(code);
  const modulesAt = moduleTracker(code);
  const imports: Import[] = [];
  const written = new Set<string>();
  for (const { 1: tree, 2: module, 3: crate, 4: path, index } of code.matchAll(MENTION)) {
    if (path !== undefined && written.has(path)) continue;
    const within = modulesAt(index);
    const place = { line: lineOf(index), ...(within.length > 0 && { within }) };
    if (path !== undefined) {
      written.add(path);
      imports.push({ ...entryFor(path.split("::")), ...place });
    } else if (module !== undefined) {
      PATH_ATTRIBUTE.lastIndex = index;
      const specifier = stringAt(stripped, PATH_ATTRIBUTE.exec(code)?.[1]);
      imports.push({ specifier, names: [], binds: module, isModule: true, ...place });
    } else for (const entry of expandUse(tree ?? crate ?? "")) imports.push({ ...entry, ...place });
  }
  return { imports };
}
