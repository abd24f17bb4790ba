// The one pass over a file's whole text. What follows it never mistakes a comment or a string for code, or shows one.
export interface Lexicon {
  /** Global. Matches a comment, which the first group then takes part in, or a string. */
  tokens: RegExp;
  /**
   * For a token that nests, which no expression can match: `tokens` finds its opening, and the function that this
   * makes for each file finds the rest. It gives undefined if the opening was code after all.
   */
  nested?(): (source: string, opening: string, after: number) => Nested | undefined;
}

export interface Nested {
  end: number;
  /** Where code that matters starts and ends inside it. */
  code?: readonly [start: number, end: number][];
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

export function occurrences(mark: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(mark); at >= 0; at = text.indexOf(mark, at + 1)) count++;
  return count;
}

export function lineBreaksIn(text: string): string {
  return "\n".repeat(occurrences("\n", text));
}

const DEEPEST_EMBEDDING = 20;

export function strip(source: string, lexicon: Lexicon): Stripped {
  const strings: string[] = [];
  return { code: stripInto(strings, source, lexicon, 0), strings };
}

function stripInto(strings: string[], source: string, lexicon: Lexicon, depth: number): string {
  const { tokens } = lexicon;
  const restOf = lexicon.nested?.();
  let code = "";
  let at = 0;
  // A line break may end a statement, so those of a long string wait for the end of its last line.
  let owed = "";
  tokens.lastIndex = 0;
  for (let match = tokens.exec(source); match !== null; match = tokens.exec(source)) {
    const after = tokens.lastIndex;
    // Only the end of the text gives an empty match, as in an empty PHP file. It would be found for ever.
    if (match[0] === "") break;
    const rest = restOf?.(source, match[0], after);
    if (restOf && !rest) continue;
    const end = rest?.end ?? after;
    const token = end === after ? match[0] : source.slice(match.index, end);
    let between = source.slice(at, match.index);
    if (owed !== "" && between.includes("\n")) {
      between = between.replace("\n", `${owed}\n`);
      owed = "";
    }
    if (match[1] !== undefined) code += between + (lineBreaksIn(token) || " ");
    else if (rest?.code?.length && depth < DEEPEST_EMBEDDING) {
      // As a list, which is a value wherever a string is.
      code += `${between}[`;
      at = match.index;
      for (const [from, to] of rest.code) {
        code += `${lineBreaksIn(source.slice(at, from))}${stripInto(strings, source.slice(from, to), lexicon, depth + 1)},`;
        at = to;
      }
      code += `${lineBreaksIn(source.slice(at, end))}]`;
    } else {
      code += `${between}"${strings.push(token) - 1}"`;
      owed += lineBreaksIn(token);
    }
    at = tokens.lastIndex = end;
  }
  return code + source.slice(at).replace(/\n|$/, `${owed}$&`);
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
