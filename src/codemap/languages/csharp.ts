import { declaredBy, type Kind } from "../read/declarations.js";
import { textOf } from "../read/definitions.js";
import { hollow } from "../read/hollow.js";
import { typesAndCalls } from "../read/names.js";
import { BLOCK_COMMENT, DOUBLE_QUOTED, LINE_COMMENT, lineBreaksIn, SINGLE_QUOTED, tokensOf } from "../read/strip.js";
import type { Language } from "./language.js";

/** With `#else` goes its branch, as two branches together are seldom valid code. */
const DIRECTIVE = /#(?<=(?:^|\n)[ \t]*#)(?:el(?:se|if)\b.*?(?=\n[ \t]*#(?:end)?if\b|$)|[^\n]*)/s;
const RAW_STRING = /(?<fence>"{3,20}).*?(?:\k<fence>|$)/s;
const VERBATIM_STRING = /@\$?"[^"]*(?:""[^"]*)*"?/;
const ATTRIBUTE = /^[ \t]*(?:\[[A-Za-z](?:[^[\]]|\[[^[\]]*\]){0,2000}\][ \t]*)+/gm;
const BODY = /\{(?<!(?<![:,]\s*)\b(?:class|interface|struct|record|namespace)\s+[^\s=)][^;{}]*\{)/g;

const type: Kind = { members: "body" };

export const csharp: Language = {
  family: "csharp",
  grammar: "c-sharp",
  lexicon: {
    tokens: tokensOf(
      [LINE_COMMENT, BLOCK_COMMENT, DIRECTIVE],
      [RAW_STRING, VERBATIM_STRING, DOUBLE_QUOTED, SINGLE_QUOTED],
    ),
  },
  skeleton: (code) => hollow(code.replace(ATTRIBUTE, lineBreaksIn), BODY),
  references: typesAndCalls,
  definitions: declaredBy({
    kinds: {
      class_declaration: type,
      interface_declaration: type,
      struct_declaration: type,
      record_declaration: type,
      enum_declaration: {},
      delegate_declaration: {},
      method_declaration: {},
      constructor_declaration: {},
      local_function_statement: {},
      property_declaration: {
        signature: (name, node, found) => `${textOf(found, node.childForFieldName("type"))} ${name}`,
      },
      namespace_declaration: "through",
      file_scoped_namespace_declaration: "through",
      declaration_list: "through",
      global_statement: "through",
    },
    noise: /\b(?:public|protected|private|internal|sealed|partial|virtual|override|abstract)\s+|\swhere\b.*/gs,
    isExposed: (_, heading) => !/\bprivate\b/.test(heading),
  }),
};
