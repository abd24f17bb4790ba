import { declaredBy, type Kind } from "../read/declarations.js";
import { hollow } from "../read/hollow.js";
import { typesAndCalls } from "../read/names.js";
import {
  BLOCK_COMMENT,
  DOUBLE_QUOTED,
  LINE_COMMENT,
  lineBreaksIn,
  lineCounter,
  SINGLE_QUOTED,
  type Stripped,
  TRIPLE_QUOTED,
  tokensOf,
} from "../read/strip.js";
import type { Import, Language, Ties } from "./language.js";

const HEADER = /\b(import|package)\s+(?:static\s+)?([^\s;.]{1,200}(?:\s*\.\s*[^\s;.]{1,200}){0,40})\s*;/g;
const ANNOTATION = /@(?!interface\b)[\w.]+(?:\((?:[^()]|\([^()]*\)){0,2000}\))?/g;
const QUALIFIED = /(?<![\w$.])[a-z_]\w*(?:\.[a-z_]\w*)+\.[A-Z]\w*/g;
const CLASS = /(?<![\w$.])[A-Z][\w$]*/g;
/** A class that the file declares, or imports by name, hides one that a star would bring. */
const NAMED_HERE = /[A-Z](?<=(?:\b(?:class|interface|enum|record) |\bimport [\w.]+\.).)[\w$]*/g;
const BODY = /\{(?<!(?<!\.)\b(?:class|interface|enum|record)\s+[^\s=)][^;{}=]*\{)/g;

function ties({ code }: Stripped): Ties {
  const found: Ties = { imports: [] };
  let lineOf = lineCounter(code);
  let end = 0;
  const own = new Set(code.match(NAMED_HERE));
  let used: string[] | undefined;
  for (const { 0: statement, 1: keyword, 2: written = "", index } of code.matchAll(HEADER)) {
    const specifier = written.replace(/\s/g, "");
    end = index + statement.length;
    // Of a whole package, a file depends on the classes that it names.
    if (specifier.endsWith("*")) used ??= [...new Set(code.match(CLASS))].filter((name) => !own.has(name));
    const names = specifier.endsWith("*") ? (used ?? []) : specifier.split(".").slice(-1);
    if (keyword === "package") found.package = specifier;
    else found.imports.push({ specifier, line: lineOf(index), names });
  }
  lineOf = lineCounter(code);
  const written = new Map<string, Import>();
  for (const { 0: specifier, index } of code.slice(end).matchAll(QUALIFIED)) {
    if (!written.has(specifier)) written.set(specifier, { specifier, line: lineOf(end + index), names: [] });
  }
  return { ...found, imports: [...found.imports, ...written.values()] };
}

const type: Kind = { members: "body" };

export const java: Language = {
  family: "java",
  grammar: "java",
  lexicon: { tokens: tokensOf([LINE_COMMENT, BLOCK_COMMENT], [TRIPLE_QUOTED, DOUBLE_QUOTED, SINGLE_QUOTED]) },
  skeleton: (code) => hollow(code.replace(HEADER, lineBreaksIn).replace(ANNOTATION, lineBreaksIn), BODY),
  ties,
  references: typesAndCalls,
  folderIsScope: true,
  definitions: declaredBy({
    kinds: {
      class_declaration: type,
      interface_declaration: type,
      enum_declaration: type,
      record_declaration: type,
      annotation_type_declaration: {},
      method_declaration: {},
      constructor_declaration: {},
      enum_body_declarations: "through",
    },
    noise: /\b(?:public|protected|private|final|abstract|synchronized|default)\s+|\sthrows\b.*/gs,
    isExposed: (_, heading) => !/\bprivate\b/.test(heading),
  }),
};
