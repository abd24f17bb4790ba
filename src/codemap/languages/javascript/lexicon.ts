// A slash or an angle bracket starts a value only where one is due, so each pattern looks at what precedes it.
import {
  BLOCK_COMMENT,
  DOUBLE_QUOTED,
  type Lexicon,
  LINE_COMMENT,
  type Nested,
  SINGLE_QUOTED,
  tokensOf,
} from "../../read/strip.js";

const SHEBANG = /^#![^\n]*/;
const WHERE_A_VALUE_IS_DUE =
  /(?<=(?:[(,=:[&|?{;]|=>|[^\w)\]]!|\b(?:return|case|typeof|default|yield))\s*.)|(?<=\n[ \t]*.)(?! )/;
const REST_OF_A_PATTERN = /(?:[^/\\[\n]|\\[^\n]|\[(?:[^\]\\\n]|\\[^\n]){0,1000}\]){1,2000}\/[a-z]*/;
const PATTERN = new RegExp(`/(?:${WHERE_A_VALUE_IS_DUE.source})${REST_OF_A_PATTERN.source}`);
/** Not the type parameters of `<T,>() =>`, `<T extends U>` or `<T>(…) =>`. */
const TAG = /(?=[A-Za-z_$>])(?!(?:const )?[\w$]+\s*(?:[,=]|extends\s)|[A-Z]\w?>\()/;
const ELEMENT = new RegExp(`<(?:${WHERE_A_VALUE_IS_DUE.source})${TAG.source}`);
const LOADS_A_MODULE = /\b(?:require|import)\s*\(/;
/** What looked like JSX and never closes is scanned again from inside. This keeps that linear. */
const MOST_FALSE_STARTS = 20;

type Mode = "template" | "code" | "tag" | "typeArguments" | "children";
/** What a mark does in each mode: the modes that take the place of the current one. */
const MOVES: Record<Mode, Record<string, Mode[] | "fails">> = {
  template: { "`": [], "${": ["template", "code"] },
  code: { "}": [], "{": ["code", "code"], "`": ["code", "template"], "<": ["code", "tag"] },
  tag: { "/>": [], ">": ["children"], "{": ["tag", "code"], "<": ["tag", "typeArguments"], ";": "fails" },
  typeArguments: { ">": [], "<": ["typeArguments", "typeArguments"] },
  children: {
    "</": ["typeArguments"],
    "<": ["children", "tag"],
    "{": ["children", "code"],
    "}": "fails",
    "=>": "fails",
  },
};

/** Templates and elements hold code, which holds more of both. Each counts as one string. */
function lexiconWith(...more: RegExp[]): Lexicon {
  const tokens = tokensOf(
    [LINE_COMMENT, BLOCK_COMMENT, SHEBANG],
    [SINGLE_QUOTED, DOUBLE_QUOTED, /`/, PATTERN, ...more],
  );
  const marks: Record<Mode, RegExp> = {
    template: /\\.|`|\$\{/gs,
    code: new RegExp(`${tokens.source}|[{}]`, "gs"),
    tag: new RegExp(`${LINE_COMMENT.source}|${BLOCK_COMMENT.source}|"[^"]*"?|'[^']*'?|/>|[<>{;]`, "gs"),
    typeArguments: /=>|[<>]/g,
    children: /<\/|=>|[<{}]/g,
  };

  function scan(source: string, first: Mode, after: number): Nested | undefined {
    const modes = [first];
    const code: [number, number][] = [];
    let [at, start, depth] = [after, 0, 0];
    for (let mode = modes.at(-1); mode !== undefined; mode = modes.at(-1)) {
      marks[mode].lastIndex = at;
      const mark = marks[mode].exec(source)?.[0];
      if (mark === undefined) return undefined;
      at = marks[mode].lastIndex;
      const move = mark.length > 2 ? undefined : MOVES[mode][mark];
      if (move === "fails") return undefined;
      if (move === undefined) continue;
      modes.splice(-1, 1, ...move);
      if (move.at(-1) === "code" && depth++ === 0) start = at;
      if (mark === "}" && --depth === 0 && LOADS_A_MODULE.test(source.slice(start, at))) code.push([start, at - 1]);
    }
    return { end: at, code };
  }

  return {
    tokens,
    nested() {
      let falseStarts = 0;
      return (source, opening, after) => {
        if (opening === "`") return scan(source, "template", after) ?? { end: source.length };
        if (opening !== "<") return { end: after };
        const element = falseStarts < MOST_FALSE_STARTS ? scan(source, "tag", after) : undefined;
        if (element === undefined) falseStarts++;
        return element;
      };
    },
  };
}

export const withJsx = lexiconWith(ELEMENT);
export const withoutJsx = lexiconWith();
