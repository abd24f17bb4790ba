// Only a parser can find where a shell's quotes and bodies end, so it gets the whole source.
import { declaredBy } from "../read/declarations.js";
import { HASH_COMMENT, SINGLE_QUOTED, tokensOf } from "../read/strip.js";
import type { Language } from "./language.js";

const COMMAND = /\b(?<=(?:^|[\n;|&(!]|\b(?:if|then|do|else))[ \t]{0,40})[A-Za-z_][\w:-]{2,}/g;

export const bash: Language = {
  family: "bash",
  grammar: "bash",
  lexicon: { tokens: tokensOf([HASH_COMMENT], [SINGLE_QUOTED]) },
  references: (code) => [...new Set(code.match(COMMAND))],
  definitions: declaredBy({
    kinds: {
      function_definition: { signature: (name) => `${name}()` },
      if_statement: "through",
      else_clause: "through",
      compound_statement: "through",
      redirected_statement: "through",
    },
    isExposed: (name) => !name.startsWith("_"),
  }),
};
