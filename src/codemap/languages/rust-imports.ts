import { blocksOf } from "../read/hollow.js";
import { lineCounter, type Stripped, stringAt } from "../read/strip.js";
import type { Import, Ties } from "./language.js";

const MENTION =
  /\b(?:use\s+([^;<(=]+);|mod\s+(?:r#)?(\w+)\s*;|extern\s+crate\s+([^;]{1,200});)|\b(?<!\$|[\w>]::)([a-z_]\w*(?:::\w+)+)/g;
const INLINE_MODULE = /\bmod\s+(?:r#)?\w+\s*\{/g;
// These two look back from a match.
const MODULE_NAME = /(?<=(\w+)\s*)/y;
const PATH_ATTRIBUTE = /(?<=\bpath\s*=\s*"(\d+)"[^;{}]{0,300})/y;
const OF_THE_LANGUAGE = /^(?:[iuf]\d+|[iu]size|clippy|rustfmt)::/;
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

interface InlineModule {
  name: string;
  open: number;
  close: number;
}

/** Tells which `mod name { … }` blocks an offset lies in. They must be asked for in order. */
function moduleTracker(code: string): (offset: number) => InlineModule[] {
  const ahead: InlineModule[] = [];
  blocksOf(code, INLINE_MODULE, ({ open, close }) => {
    MODULE_NAME.lastIndex = open;
    ahead.push({ name: MODULE_NAME.exec(code)?.[1] ?? "", open, close });
    return false;
  });
  let around: InlineModule[] = [];
  let next = 0;
  return (offset) => {
    for (; (ahead[next]?.open ?? offset) < offset; next++) around.push(...ahead.slice(next, next + 1));
    around = around.filter(({ close }) => close > offset);
    return around.slice(0, DEEPEST);
  };
}

/** A path that is written out in the code ties a file to a module as much as a `use` does. */
export function rustTies(stripped: Stripped): Ties {
  const { code } = stripped;
  const lineOf = lineCounter(code);
  const modulesAt = moduleTracker(code);
  const pathBefore = (offset: number): string => {
    PATH_ATTRIBUTE.lastIndex = offset;
    return stringAt(stripped, PATH_ATTRIBUTE.exec(code)?.[1]);
  };
  const imports: Import[] = [];
  const written = new Set<string>();
  for (const { 1: tree, 2: module, 3: crate, 4: path, index } of code.matchAll(MENTION)) {
    if (path !== undefined && (written.has(path) || OF_THE_LANGUAGE.test(path))) continue;
    const around = modulesAt(index);
    const within = around.map(({ name }) => name);
    const place = { line: lineOf(index), ...(within.length > 0 && { within }) };
    if (path !== undefined) {
      written.add(path);
      imports.push({ ...entryFor(path.split("::")), ...place });
    } else if (module !== undefined) {
      const folder = around.length > 0 ? pathBefore(around.at(-1)?.open ?? 0) || undefined : undefined;
      imports.push({ specifier: pathBefore(index), names: [], binds: module, isModule: true, folder, ...place });
    } else for (const entry of expandUse(tree ?? crate ?? "")) imports.push({ ...entry, ...place });
  }
  return { imports };
}
