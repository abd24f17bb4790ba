// Text in JSX and regular expressions cannot be told from code without parsing, so each pattern looks at what precedes it.
import { type Lexicon, tokensOf } from "../../read/strip.js";

// Not the apostrophe of "don't", nor the slashes of "https://", in JSX text.
const SINGLE_QUOTED = /'(?:(?<![\w}>]')|(?<=(?:\b(?:from|import|case|return)|=>)'))[^'\\\n]*(?:\\.[^'\\\n]*)*'?/s;
const DOUBLE_QUOTED = /"(?:[^"\\\n]*(?:\\.[^"\\\n]*)*"|(?<![\w}>.,!?]")[^\n]*)/s;
const LINE_COMMENT = /\/\/(?<!https?:\/\/)[^\n]*|^#![^\n]*/;
const BLOCK_COMMENT = /\/\*(?<!\w\/\*(?![\s*]|[^\n]{0,80}\*\/)).*?(?:\*\/|$)/s;
const AFTER_AN_OPERATOR = /(?<=(?:[(,=:[&|?{;]|=>|[^\w)\]]!|\b(?:return|case|typeof))\s*\/)|(?<=\n[ \t]*\/)(?![ >])/;
const REST_OF_A_PATTERN = /(?:[^/\\[\n]|\\[^\n]|\[(?:[^\]\\\n]|\\[^\n]){0,1000}\]){1,2000}\/[a-z]*/;
const PATTERN = new RegExp(`/(?:${AFTER_AN_OPERATOR.source})${REST_OF_A_PATTERN.source}`);

const tokens = tokensOf([LINE_COMMENT, BLOCK_COMMENT], [SINGLE_QUOTED, DOUBLE_QUOTED, /`/, PATTERN]);
const IN_TEXT = /\\.|`|\$\{/gs;
const IN_CODE = new RegExp(`${tokens.source}|[{}]`, "gs");

/** A template holds code, which holds templates. */
function endOfTemplate(source: string, after: number): number {
  const open = ["`"];
  let at = after;
  while (open.length > 0) {
    const inText = open.at(-1) === "`";
    const marks = inText ? IN_TEXT : IN_CODE;
    marks.lastIndex = at;
    const mark = marks.exec(source)?.[0];
    if (mark === undefined) return source.length;
    at = marks.lastIndex;
    if (mark === (inText ? "`" : "}")) open.pop();
    else if (mark === "${" || mark === "{" || mark === "`") open.push(mark);
  }
  return at;
}

export const lexicon: Lexicon = {
  tokens,
  endOf: (source, opening, after) => (opening === "`" ? endOfTemplate(source, after) : after),
};
