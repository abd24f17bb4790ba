import { declaredBy, type Kind } from "../read/declarations.js";
import { hollow } from "../read/hollow.js";
import { typesAndCalls } from "../read/names.js";
import { BLOCK_COMMENT, tokensOf } from "../read/strip.js";
import type { Language } from "./language.js";

const LINE_COMMENT = /(?:\/\/|#(?!\[))(?:[^\n?]|\?(?!>))*/;
const PAGE = /(?:^|\?>).*?(?:<\?(?:php|=)|$)/s;
const STRINGS = [
  /"[^"\\]*(?:\\.[^"\\]*)*"?/s,
  /'[^'\\]*(?:\\.[^'\\]*)*'?/s,
  /<<<[ \t]*["']?(?<fence>\w+)["']?(?=\n).*?(?:\n[ \t]*\k<fence>\b|$)/s,
];
const ATTRIBUTE = /\[(?<=#\[)/g;
const BODY = /\{(?<!(?<![:$>]|new\s+)\b(?:class|interface|trait|enum|namespace)\b[^;{}()=]*\{)|\[(?<==\s*\[)(?=\n)/g;

const type: Kind = { members: "body" };

export const php: Language = {
  family: "php",
  grammar: "php",
  lexicon: { tokens: tokensOf([PAGE, LINE_COMMENT, BLOCK_COMMENT], STRINGS) },
  skeleton(code) {
    // What `if (!function_exists(…)) {` guards is a definition like any other.
    const guarded = ({ open }: { open: number }): boolean =>
      /_exists\([^;{}]*$/.test(code.slice(Math.max(0, open - 80), open));
    const declarations = hollow(code, BODY, (block) => !guarded(block));
    return `<?php ${hollow(declarations, ATTRIBUTE).replace(/#\[_(\n*)\]/g, "$1")}`;
  },
  references: typesAndCalls,
  definitions: declaredBy({
    kinds: {
      class_declaration: type,
      interface_declaration: type,
      trait_declaration: type,
      enum_declaration: type,
      function_definition: {},
      method_declaration: {},
      namespace_definition: "through",
      if_statement: "through",
      compound_statement: "through",
    },
    noise: /\b(?:public|protected|private|final|abstract|readonly|function)\s+/g,
    isExposed: (_, heading) => !/^[^(]*\bprivate\b/.test(heading),
  }),
};
