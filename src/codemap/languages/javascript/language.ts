import { typesAndCalls } from "../../read/names.js";
import { lineBreaksIn } from "../../read/strip.js";
import type { Language } from "../language.js";
import { findDefinitions } from "./definitions.js";
import { javascriptTies, typescriptTies } from "./imports.js";
import { withJsx, withoutJsx } from "./lexicon.js";
import { HEADINGS, skeleton } from "./skeleton.js";

const OF_A_MODULE = /\b(?:import|export|exports|require)\b/;
const OUTSIDE_SCRIPTS = /(?:^|<\/script>)(?:<!--.*?(?:-->|$)|.)*?(?:<script\b(?:[^>"]|"[^"]{0,500}"){0,500}>|$)/gs;

// The three grammars name their nodes alike.
export const javascript: Language = {
  family: "javascript",
  grammar: "javascript",
  lexicon: withJsx,
  skeleton,
  headings: HEADINGS,
  definitions: findDefinitions,
  ties: javascriptTies,
  // Classic scripts share one global scope.
  references: (code) => (OF_A_MODULE.test(code) ? [] : typesAndCalls(code)),
};
export const typescript: Language = { ...javascript, grammar: "typescript", lexicon: withoutJsx, ties: typescriptTies };
export const tsx: Language = { ...typescript, grammar: "tsx", lexicon: withJsx };
/** A Vue or Svelte file. */
export const component: Language = { ...typescript, extract: (text) => text.replace(OUTSIDE_SCRIPTS, lineBreaksIn) };
