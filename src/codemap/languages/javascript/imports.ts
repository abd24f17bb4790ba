import { memberFinder } from "../../read/names.js";
import { lineCounter, type Stripped, stringAt } from "../../read/strip.js";
import type { Import, Ties } from "../language.js";

const SPECIFIER = /(?<![\w$])(?<![^.]\.(?<!\bmodule\.))(from|import|require)\s*(?:"(\d+)"|\(\s*"(\d+)"\s*[,)])/g;
// These two look back from such a match.
const CLAUSE = /(?<=(?:^|[;{}\n])[ \t]*(import|export)\b([^{}";()=]{0,200}?(?:\{[^{}]*\}\s*)?))/y;
const BINDING = /(?<=(\btypeof\s+|\bimport\s+type\s+[\w$]+\s*=\s*)|([\w$]+|\{[^{}]{0,2000}\})\s*=\s*(?:await\s+)?)/y;
const MEMBER = /\s*\.\s*([\w$]+)/y;
const OF_A_PROMISE = ["then", "catch", "finally"];
const REFERENCE = /^\/\/\/\s*<reference\s+path\s*=\s*["']([^"'\n]+)/gm;
const TYPE = /\b(?:interface|type)\s+([\w$]+)\s*(?=[<={]|extends\b)/g;
const VALUE =
  /\b(?:const|let|var|class|function|namespace|enum)\s+(?:[\w$]+|\{[^{}]*\})|\bas\s+[\w$]+\s*[,}]|,\s*[\w$]+\s*=/g;

type Taken = Pick<Import, "names" | "typeOnly">;
type Members = (binding: string) => string[];

function matchAt(pattern: RegExp, code: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(code);
}

/** What lies between `import` or `export` and `from`. */
function readClause(clause: string, membersOf: Members): Taken {
  const names: string[] = [];
  let values = 0;
  for (const binding of clause.split(/[{},]/)) {
    const words = binding.match(/\*|[^\s*]+/g);
    if (words === null) continue;
    const isType = words[0] === "type" && (words.length % 2 === 0 || words[1] === "*");
    const [imported = "", , local = ""] = isType ? words.slice(1) : words;
    if (!isType) values++;
    if (imported === "*") names.push("*", ...membersOf(local));
    else if (imported !== "type" || isType) names.push(imported === "default" ? local || imported : imported);
  }
  const typeOnly = /^\s*type\b\s*[^\s,]/.test(clause) || (names.length > 0 && values === 0);
  return typeOnly ? { names, typeOnly } : { names };
}

/** `require("…")` or `import("…")`, between two offsets. */
function readCall(code: string, start: number, end: number, membersOf: Members): Taken {
  const [, ofType, binding = ""] = matchAt(BINDING, code, start) ?? [];
  const member = matchAt(MEMBER, code, end)?.[1];
  if (ofType !== undefined) return { names: [], typeOnly: true };
  if (member === undefined) {
    if (binding.startsWith("{")) return { names: binding.match(/(?<=[{,]\s*)[\w$]+/g) ?? [] };
    return { names: binding === "" ? [] : [binding, ...membersOf(binding)] };
  }
  if (code[start] === "r") return { names: [member] };
  // `import("…").Name` can only be a type.
  return OF_A_PROMISE.includes(member) ? { names: [] } : { names: [member], typeOnly: true };
}

export function javascriptTies(stripped: Stripped): Ties {
  const { code } = stripped;
  const lineOf = lineCounter(code);
  const membersOf = memberFinder(code);
  const imports: Import[] = [];
  for (const { 0: whole, 1: keyword, 2: bare, 3: called, index } of code.matchAll(SPECIFIER)) {
    const specifier = stringAt(stripped, bare ?? called);
    if (specifier.includes("${") || keyword === (bare === undefined ? "from" : "require")) continue;
    const [, verb, clause] = keyword === "from" ? (matchAt(CLAUSE, code, index) ?? []) : ["", "", ""];
    if (clause === undefined) continue;
    const taken =
      bare === undefined ? readCall(code, index, index + whole.length, membersOf) : readClause(clause, membersOf);
    imports.push({
      specifier,
      line: lineOf(index - clause.length),
      ...taken,
      ...(verb === "export" && { reexport: true }),
    });
  }
  return { imports };
}

export function typescriptTies(stripped: Stripped, source: string): Ties {
  const { imports } = javascriptTies(stripped);
  const lineOf = lineCounter(source);
  for (const { 1: path = "", index } of source.includes("<reference") ? source.matchAll(REFERENCE) : []) {
    imports.push({
      specifier: path.startsWith(".") ? path : `./${path}`,
      line: lineOf(index),
      names: [],
      typeOnly: true,
    });
  }
  const declared = new Set(Array.from(stripped.code.matchAll(TYPE), ([, name = ""]) => name));
  // One name can be a type and a value.
  for (const [text] of declared.size > 0 ? stripped.code.matchAll(VALUE) : []) {
    for (const name of text.match(/[\w$]+/g) ?? []) declared.delete(name);
  }
  const types = [...declared];
  return types.length > 0 ? { imports, types } : { imports };
}
