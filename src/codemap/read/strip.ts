// The one pass over a file's whole text. What follows it never mistakes a comment or a string for code, or shows one.
export interface Lexicon {
  /** Global. Matches a comment, which the first group then takes part in, or a string. */
  tokens: RegExp;
  /** For a token that nests, which no expression can match: `tokens` finds its opening, and this its end. */
  endOf?(source: string, opening: string, after: number): number;
}

export interface Stripped {
  /** Without comments, and with `"7"` where the eighth string stood. Every line keeps its number. */
  code: string;
  /** With their quotes. */
  strings: string[];
}

/** The patterns are all linear: one that finds no end takes the rest of its line or file, and is not tried again. */
export const LINE_COMMENT = /\/\/[^\n]*/;
export const BLOCK_COMMENT = /\/\*.*?(?:\*\/|$)/s;
export const HASH_COMMENT = /#[^\n]*/;
export const DOUBLE_QUOTED = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/s;
export const SINGLE_QUOTED = /'[^'\\\n]*(?:\\.[^'\\\n]*)*'?/s;
export const TRIPLE_QUOTED = /"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:""")?/s;

export function tokensOf(comments: readonly RegExp[], strings: readonly RegExp[]): RegExp {
  const anyOf = (patterns: readonly RegExp[]): string => patterns.map(({ source }) => source).join("|");
  return new RegExp(`(${anyOf(comments)})|${anyOf(strings)}`, "gs");
}

export function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

export function lineBreaksIn(text: string): string {
  return "\n".repeat(countLines(text));
}

export function strip(source: string, { tokens, endOf }: Lexicon): Stripped {
  const strings: string[] = [];
  let code = "";
  let at = 0;
  // A line break may end a statement, so those of a long string wait for the end of its last line.
  let owed = "";
  tokens.lastIndex = 0;
  for (let match = tokens.exec(source); match !== null; match = tokens.exec(source)) {
    const end = endOf?.(source, match[0], tokens.lastIndex) ?? tokens.lastIndex;
    const token = end === tokens.lastIndex ? match[0] : source.slice(match.index, end);
    let between = source.slice(at, match.index);
    if (owed !== "" && between.includes("\n")) {
      between = between.replace("\n", `${owed}\n`);
      owed = "";
    }
    if (match[1] !== undefined) code += between + (lineBreaksIn(token) || " ");
    else {
      code += `${between}"${strings.push(token) - 1}"`;
      owed += lineBreaksIn(token);
    }
    at = tokens.lastIndex = end;
  }
  return { code: code + source.slice(at).replace("\n", `${owed}\n`), strings };
}

/** The text of the string that `"<number>"` stands for. */
export function stringAt({ strings }: Stripped, number: string | undefined): string {
  return strings[Number(number)]?.slice(1, -1) ?? "";
}

/** Turns offsets into line numbers. They must be asked for in order. */
export function lineCounter(code: string): (offset: number) => number {
  let line = 1;
  let next = code.indexOf("\n");
  return (offset) => {
    for (; next >= 0 && next < offset; next = code.indexOf("\n", next + 1)) line++;
    return line;
  };
}
