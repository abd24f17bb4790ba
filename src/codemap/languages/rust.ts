import { declaredBy, type Kind } from "../read/declarations.js";
import { textOf } from "../read/definitions.js";
import { blocksOf, hollow } from "../read/hollow.js";
import { LINE_COMMENT, lineBreaksIn, tokensOf } from "../read/strip.js";
import type { Language } from "./language.js";
import { rustTies } from "./rust-imports.js";

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"?/s;
const RAW_STRING = /r(?<=\b[bc]?r)(?<fence>#{0,255})".*?(?:"\k<fence>|$)/s;
const CHARACTER = /'(?:[^'\\\n]|\\(?:u\{\w{1,8}\}|x\w\w|.)|[\ud800-\udbff].)'/;
const COMMENT_MARK = /\/\*|\*\//g;

const ATTRIBUTE_OR_USE = /#!?\[(?:[^[\]]|\[[^[\]]*\]){0,2000}\]|(?:\bpub(?:\([^()]*\))? )?\buse [^;<(=]*;/g;
/** `cfg_net! { … }` holds ordinary items, which the parser would take for loose tokens. */
const MACRO_OF_ITEMS =
  /^[ \t]*(?:\w+::)*\w+![ \t]*\{(?=\s*(?:pub|impl|fn|mod|struct|enum|trait|unsafe|async)\b[^$]{0,80})/gm;
const BODY =
  /\{(?<!(?:^|[;{}])\s*(?:pub(?:\([^()]*\))?\s+)?(?:unsafe\s+)?(?:impl|trait|mod(?!\s+tests?\b)|(?!extern[^{}]*\bfn\b)extern)\b(?:[^{};]|;(?= ?\w{1,40}\]))*\{)/g;
const DATA = /\[(?<==\s*&?\[)(?=\n)|[[(](?<=!\s*.)/g;

/** Block comments nest. */
function endOfComment(source: string, after: number): number {
  COMMENT_MARK.lastIndex = after;
  for (let depth = 1; depth > 0; ) {
    const mark = COMMENT_MARK.exec(source)?.[0];
    if (mark === undefined) return source.length;
    depth += mark === "/*" ? 1 : -1;
  }
  return COMMENT_MARK.lastIndex;
}

function unwrapMacros(code: string): string {
  let unwrapped = "";
  let at = 0;
  for (const { open, close } of blocksOf(code, MACRO_OF_ITEMS)) {
    unwrapped += code.slice(at, code.lastIndexOf("\n", open) + 1) + code.slice(open + 1, close);
    at = close + 1;
  }
  return unwrapped + code.slice(at);
}

const implementation: Kind = {
  members: "body",
  extends: true,
  name: (node, found) => textOf(found, node.childForFieldName("type")).split("<")[0]?.match(/\w+/g)?.at(-1) ?? "impl",
};

export const rust: Language = {
  family: "rust",
  grammar: "rust",
  lexicon: {
    tokens: tokensOf([LINE_COMMENT, /\/\*/], [STRING, RAW_STRING, CHARACTER]),
    nested: () => (source, opening, after) => ({ end: opening === "/*" ? endOfComment(source, after) : after }),
  },
  skeleton: (code) => hollow(hollow(unwrapMacros(code.replace(ATTRIBUTE_OR_USE, lineBreaksIn)), BODY), DATA),
  headings: /[<(](?<=\bfn \w+.)[^;{}]{8,2000}[^\s;{}](?=;\n|\s*\{\n*\})/g,
  ties: rustTies,
  definitions: declaredBy({
    kinds: {
      function_item: {},
      function_signature_item: {},
      struct_item: {},
      enum_item: {},
      union_item: {},
      const_item: {},
      static_item: {},
      type_item: { topLevel: true, signature: (name) => `type ${name}` },
      macro_definition: { signature: (name) => `${name}!` },
      trait_item: { members: "body" },
      impl_item: (node) => (node.childForFieldName("body")?.firstNamedChild ? implementation : "through"),
      mod_item: "through",
      foreign_mod_item: "through",
      declaration_list: "through",
    },
    noise: /^pub(?:\([^()]*\))?\s+|\bfn\s+(?=\w)|\swhere\b.*/gs,
    isExposed: (_, heading, parent) => heading.startsWith("pub") || parent?.exposed === true,
  }),
};
