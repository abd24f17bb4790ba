import { declaredBy } from "../read/declarations.js";
import { textOf } from "../read/definitions.js";
import { blockAt, hollow } from "../read/hollow.js";
import { memberFinder } from "../read/names.js";
import {
  DOUBLE_QUOTED,
  HASH_COMMENT,
  lineBreaksIn,
  lineCounter,
  SINGLE_QUOTED,
  type Stripped,
  TRIPLE_QUOTED,
  tokensOf,
} from "../read/strip.js";
import type { Import, Language, Ties } from "./language.js";

const TRIPLE_SINGLE_QUOTED = new RegExp(TRIPLE_QUOTED.source.replaceAll('"', "'"), "s");
const FUNCTION = /^([ \t]*)(?:async[ \t]+)?def[ \t]+[^\s(][^\n(]{0,300}\(/gm;
/** The colon that ends a heading, after a return type. */
const COLON = /[^:]{0,2000}:/y;
const DATA = /[[{(](?<!\bclass [^\n:]{1,300})/g;
const FROM_IMPORT = /^([ \t]*)from [\w.]+ import\b(?:\\\n|\([^()]*\)|[^\n(])*/gm;
const IMPORT =
  /import\b(?<=(?:^|[\n;:])[ \t]*(?:from[ \t]*([^\s]+?)(?:[ \t]|\\\n)*)?\bimport)(?:[ \t]*\(([^()]*)\)|((?:[^\n;\\]|\\\n)+))/g;
const TYPE_CHECKING = /^([ \t]*)(?:el)?if[ \t(]+(?:\w+\.)?TYPE_CHECKING\b(?![^\n:]*\bor\b)/gm;

const dedents = new Map<number, RegExp>();

/** Where the last line ends of a block whose heading is indented so far. Data may be indented less. */
function endOfBlock(code: string, from: number, indent: number): number {
  const dedent = dedents.get(indent) ?? new RegExp(`\\n[ \\t]{0,${indent}}[^\\s\\d()[\\]{}"]`, "g");
  dedents.set(indent, dedent);
  dedent.lastIndex = from;
  let end = dedent.exec(code)?.index ?? code.length;
  while (end > from && code.charCodeAt(end - 1) <= 32) end--;
  return end;
}

function withoutData(statements: string): string {
  return hollow(
    statements.replace(FROM_IMPORT, (text, indent) => `${indent}0${lineBreaksIn(text)}`),
    DATA,
  );
}

/** A function keeps its heading, and a 0 on its last line. */
function skeleton(code: string): string {
  let kept = "";
  let at = 0;
  FUNCTION.lastIndex = 0;
  for (let heading = FUNCTION.exec(code); heading !== null; heading = FUNCTION.exec(code)) {
    const { 1: indent = "", index } = heading;
    COLON.lastIndex = blockAt(code, FUNCTION.lastIndex - 1).close;
    if (!COLON.test(code)) break;
    const body = COLON.lastIndex;
    const end = endOfBlock(code, body, indent.length);
    kept += `${withoutData(code.slice(at, index))}${code.slice(index, body)}${lineBreaksIn(code.slice(body, end))}${indent} 0`;
    at = FUNCTION.lastIndex = end;
  }
  return kept + withoutData(code.slice(at));
}

function typeCheckingSpans(code: string): [start: number, end: number][] {
  const spans: [number, number][] = [];
  for (const { 1: indent = "", index } of code.includes("TYPE_CHECKING") ? code.matchAll(TYPE_CHECKING) : []) {
    if (index >= (spans.at(-1)?.[1] ?? 0)) spans.push([index, endOfBlock(code, index, indent.length)]);
  }
  return spans;
}

function ties({ code }: Stripped): Ties {
  const lineOf = lineCounter(code);
  const membersOf = memberFinder(code);
  const spans = typeCheckingSpans(code);
  const imports: Import[] = [];
  for (const { 1: from, 2: bracketed, 3: bare = "", index } of code.matchAll(IMPORT)) {
    while ((spans[0]?.[1] ?? index) < index) spans.shift();
    const place = { line: lineOf(index), ...(index > (spans[0]?.[0] ?? index) && { typeOnly: true as const }) };
    const entries = (bracketed ?? bare).split(",").flatMap((entry) => {
      const [name, , alias] = entry.match(/[^\s\\]+/g) ?? [];
      return name === undefined ? [] : { name, alias: alias ?? name };
    });
    if (from !== undefined) imports.push({ specifier: from, names: entries.map(({ name }) => name), ...place });
    else
      for (const { name, alias } of entries)
        imports.push({ specifier: name, names: membersOf(alias), isPlain: true, ...place });
  }
  return { imports };
}

export const python: Language = {
  family: "python",
  grammar: "python",
  lexicon: { tokens: tokensOf([HASH_COMMENT], [TRIPLE_QUOTED, TRIPLE_SINGLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED]) },
  skeleton,
  ties,
  definitions: declaredBy({
    kinds: {
      function_definition: {},
      class_definition: { members: "body" },
      assignment: {
        topLevel: true,
        name: (node, found) => /^(?!__)[^.[(]+$/.exec(textOf(found, node.childForFieldName("left")))?.[0] ?? "",
        signature: (name) => name,
      },
      type_alias_statement: {
        name: (node, found) => /^[^[]*/.exec(textOf(found, node.firstNamedChild))?.[0] ?? "",
        signature: (name) => `type ${name}`,
      },
      expression_statement: "through",
      decorated_definition: (node) =>
        /^@(?:\w+\.)?overload$/.test(node.firstChild?.text.trim() ?? "") ? { name: () => "" } : "through",
      if_statement: "through",
      elif_clause: "through",
      else_clause: "through",
      try_statement: "through",
      except_clause: "through",
      block: "through",
    },
    noise: /\bdef\s+|(?<=\(\s*)(?:self|cls)\s*(?:,|(?=\)))/g,
    isExposed: (name) => !/^_(?!_)/.test(name),
  }),
};
