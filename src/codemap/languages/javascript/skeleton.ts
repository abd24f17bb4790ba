// A block that these patterns miss is only parsed for nothing, so they take what is sure.
import { type Block, hollow } from "../../read/hollow.js";
import { lineBreaksIn } from "../../read/strip.js";
import { withBareConstants } from "./constants.js";

/** A function this long is a module in all but name, and a reader needs a way into it. */
export const LINES_OF_A_CLOSURE = 120;

const IMPORT = /^(?:import|export)\b[^{}";()=\n]*(?:\{[^{}]*\} ?from ?)?"\d+";?$(?<!default +"\d+";?)/gm;
const FUNCTION =
  /(?:=>|\)|\)\s*:[^;{}()=]*[\w\]>])\s*(?<!\b(?:class|extends)\b[^;{}\n]*|\bextends\s[\w$. ]*\([^;{}()]*\)\s*)/;
const TYPE = /\b(?:interface|enum) [\w$][^;{}]{0,300}|\btype [\w$]+(?:<[^;{}\n]*>)?\s*=\s*/;
const BODY = new RegExp(`\\{(?<=(?:${FUNCTION.source}|${TYPE.source}|\\b(?:else|try|do|finally)\\s*)\\{)`, "g");
/** `(function () {`, the factory of a UMD wrapper, or `define(…, function () {`: a file's real top level. */
const WRAPPER =
  /(?<=(?:(?:^|[\n;])[(!+]+|\}\)?\s*\([^;{}]{0,200}|\bdefine\([^;{}]{0,2000})\s*(?:async\s*)?(?:function\b[^;{}]{0,300}|\([^;{}()]*\)\s*=>\s*))/y;
const NO_FUNCTION = /(?<=\b(?:if|for|while|switch|catch|else|try|do|finally|interface|enum|type)\b[^;{}\n]*)/y;
/** At the indentation of the block's first line. */
const INNER_FUNCTION =
  /^(?=\s*?^([ \t]*)\S)[\s\S]*?^\1(?:(?:async )?function\b|(?:const |let |var |this\.)[\w$]+(?::[^=\n]*)? *= *(?:async )?(?:function\b|[(<]|[\w$]+ *=>))/my;
const INTERFACE = /(?<=\binterface [^;{}]*)/y;
const METHOD = /[\n;{]\s*[\w$]+\??[(<]/;
const LIST = /\[(?<=[=:]\s*\[)(?=\n)/;
const PLAIN_OBJECT = /\{(?<=(?:(?<!\bexports\s*)=|[:(])\s*\{)(?=[^{}()]{200,}\}\s*[^\s:=])/;
const DATA = new RegExp(`${LIST.source}|${PLAIN_OBJECT.source}`, "g");
const TAGGED_TEMPLATE = /"(?<=[\w)>\]]")\d+"/g;

const FUNCTION_HEADING =
  /[<(](?<=\bfunction [\w$]+.)[^;{}\n]*(?:\n(?=[\s)>])[^;{}\n]*){0,40}?[\w)\]>"](?<!=>)(?=;\n| ?\{\n*\}\n(?!\s*[),|&]))/;
const OVERLOADS = /\{(?<=: \{)(?=\n)(?<=\n(?:export )?const [\w$]+: \{)(?:\n[ \t][^\n]*|\n){1,1000}?\n\}(?= =)/;
export const HEADINGS = new RegExp(`${FUNCTION_HEADING.source}|${OVERLOADS.source}`, "g");

function follows(pattern: RegExp, code: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(code);
}

export function skeleton(stripped: string): string {
  const code = stripped.replace(IMPORT, lineBreaksIn);
  const isClosure = ({ open, close, lines }: Block): boolean =>
    // The heading may take a few of its lines.
    lines >= LINES_OF_A_CLOSURE - 10 &&
    !follows(NO_FUNCTION, code, open) &&
    follows(INNER_FUNCTION, code.slice(open + 1, close), 0);
  const hasMethods = ({ open, close }: Block): boolean =>
    follows(INTERFACE, code, open) && METHOD.test(code.slice(open, close));
  const hidesNothing = (block: Block): boolean =>
    !follows(WRAPPER, code, block.open) && !isClosure(block) && !hasMethods(block);
  return hollow(withBareConstants(hollow(code, BODY, hidesNothing)), DATA).replace(TAGGED_TEMPLATE, "``");
}
