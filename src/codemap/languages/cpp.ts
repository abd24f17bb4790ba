// Serves C too: its declarations are C++ declarations, and a .h file may be either.
import type { Node } from "web-tree-sitter";
import { declaredBy, type Kind } from "../read/declarations.js";
import { type Found, textOf } from "../read/definitions.js";
import { hollow } from "../read/hollow.js";
import { typesAndCalls } from "../read/names.js";
import { BLOCK_COMMENT, DOUBLE_QUOTED, LINE_COMMENT, lineBreaksIn, occurrences, tokensOf } from "../read/strip.js";
import type { Language } from "./language.js";

const RAW_STRING = /R"(?<fence>[^\s()\\]{0,16})\(.*?(?:\)\k<fence>"|$)/s;
/** Not the separator in 1'000. */
const CHARACTER = /'(?<!\b\d\w*')(?:[^'\\\n]|\\.){1,16}'/;
const DIRECTIVE = /^[ \t]*#[ \t]*(?:define[ \t]+(\w+(?:\([^()\n]*\))?)(?=[ \t]+\S))?(?:.*\\\n)*.*/gm;
const OTHER_BRANCH = /^[ \t]*#[ \t]*el(?:se|if)\b.*(?:\n(?![ \t]*#[ \t]*(?:if|el|endif)).*)*/gm;
/** Unexpanded, `class API Name` or a macro on a line of its own derails the parser. */
const MACRO =
  /(?<=\b(?:class|struct) )[A-Z][A-Z\d_]+ (?=(?!final\b)\w+\s*(?:final\s*)?[:{])|^[ \t]*[A-Z][A-Z\d]*_[A-Z\d_]+[ \t]*$|^[ \t]*[A-Z\d_]*(?:API|EXPORT|EXTERN|INLINE|CONSTEXPR\d*|NODISCARD) (?=\w)/gm;
/** As in `int WINAPI main(` and `int __init start(`. */
const AFTER_THE_TYPE =
  /\b(?:[A-Z][A-Z\d_]{2,}|__[a-z]+) (?=\**\w+ ?\()(?<=\b(?!(?:static|extern|inline|const|virtual|struct|friend|define|return|unsigned)\b)\w+[ *]+\w+ )/g;
const BODY = /\{(?<!(?:(?<!\benum\s+)\b(?:class|struct|union|namespace)\b[^;{}()=]*|\bextern\s*"\d+"\s*)\{)/g;
const DEEPEST_DECLARATOR = 8;

function skeleton(code: string): string {
  // Two branches may each open the same block.
  const whenBalanced = (branch: string): string =>
    occurrences("{", branch) === occurrences("}", branch) ? branch : lineBreaksIn(branch);
  const nameOnly = (text: string, defined?: string): string =>
    (defined ? `#define ${defined}` : "") + lineBreaksIn(text);
  return hollow(
    code
      .replace(OTHER_BRANCH, whenBalanced)
      .replace(DIRECTIVE, nameOnly)
      .replace(MACRO, "")
      .replace(AFTER_THE_TYPE, ""),
    BODY,
  );
}

/** Declarators nest around the name: `*name(…)` is a pointer around a function around it. */
function declarators(node: Node): Node[] {
  const chain: Node[] = [];
  let inner = node.childForFieldName("declarator");
  while (inner !== null && chain.length < DEEPEST_DECLARATOR) {
    chain.push(inner);
    const wraps = inner.type === "reference_declarator" || inner.type === "parenthesized_declarator";
    inner = wraps ? inner.lastNamedChild : inner.childForFieldName("declarator");
  }
  return chain;
}

function declaredName(node: Node, found: Found): string {
  return textOf(found, declarators(node).at(-1))
    .replace(/<[^<>]*>(?=::|$)/g, "")
    .replaceAll("::", ".");
}

const callable: Kind = { name: declaredName };
const prototype = (node: Node): Kind | "through" =>
  declarators(node).some(({ type }) => type === "function_declarator") ? callable : "through";
const type: Kind = {
  members: "body",
  name: (node, found) =>
    node.childForFieldName("body") ? (textOf(found, node.childForFieldName("name")).split("<")[0] ?? "") : "",
};
const macro: Kind = { signature: (_, node, found) => textOf(found, node) };

export const cpp: Language = {
  family: "cpp",
  grammar: "cpp",
  lexicon: { tokens: tokensOf([LINE_COMMENT, BLOCK_COMMENT], [RAW_STRING, DOUBLE_QUOTED, CHARACTER]) },
  skeleton,
  references: typesAndCalls,
  definitions: declaredBy({
    kinds: {
      function_definition: callable,
      declaration: prototype,
      field_declaration: prototype,
      class_specifier: type,
      struct_specifier: type,
      union_specifier: type,
      enum_specifier: type,
      type_definition: { name: declaredName, signature: (name) => `typedef ${name}` },
      alias_declaration: { topLevel: true, signature: (name) => `using ${name}` },
      preproc_def: macro,
      preproc_function_def: macro,
      template_declaration: "through",
      namespace_definition: "through",
      linkage_specification: "through",
      declaration_list: "through",
    },
    noise: /\b(?:inline|virtual|explicit|extern|constexpr)\s+|\s(?:override|noexcept)\b|(?<=\)\s*):(?!:).*/gs,
    isExposed: (_, heading, parent) => parent !== undefined || !/^static (?!inline)/.test(heading),
  }),
};
