// One number, the detail, decides how much of every file is shown. Fitting a budget is a search for its largest value.
import { remembered } from "../core/once.js";
import { countTokens } from "../core/tokens.js";
import type { Definition } from "./read/definitions.js";
import { describeFile, type Excerpt, omittedLine, renderFile, type ShownFile } from "./render.js";

export interface RankedFile {
  path: string;
  focused: boolean;
  symbols: number;
}

/** Asked only of files that may be shown. `best` holds positions in `definitions`, best first. */
export type DefinitionsAt = (rank: number) => { definitions: readonly Definition[]; best: readonly number[] };

export interface FittedMap {
  /** With no final line break. */
  text: string;
  /** Exactly what `text` shows, best first. */
  files: ShownFile[];
  /** Of `text` and the line break that printing adds. */
  tokens: number;
  /** A file, a symbol or a signature was left out. */
  truncated: boolean;
}

/** A file with an allowance of n shows its n best symbols: by name below this, as signatures from it on. */
const ALLOWANCE_FOR_SIGNATURES = 4;
/** The larger this is, the more evenly detail is spread over the first files. */
const EVENNESS = 3;
const FOCUS_ADVANTAGE = 25;
const BUDGET_PER_AREA = 200;
const MOST_AREAS = 8;
/** A first guess. */
const TOKENS_PER_DETAIL = 32;
const BISECTIONS = 8;

interface Draft {
  excerpts: Excerpt[];
  text: string;
  tokens: number;
}

export function fitMap(files: readonly RankedFile[], definitionsAt: DefinitionsAt, budget: number): FittedMap {
  const draftAt = drafter(files, definitionsAt, budget);
  // Every line costs a token, so a large repository need not be drafted in full to know that it won't fit.
  const lines = files.reduce((sum, { symbols }) => sum + 1 + symbols, 0);
  const whole = lines <= budget ? draftAt(Number.POSITIVE_INFINITY) : undefined;
  if (whole) return finish(whole, false);

  let best = draftAt(0) ?? { excerpts: [], text: "", tokens: countTokens("\n") };
  const fits = (detail: number): boolean => {
    const draft = draftAt(detail);
    best = draft ?? best;
    return draft !== undefined;
  };
  let [low, high] = [0, budget / TOKENS_PER_DETAIL];
  while (fits(high)) [low, high] = [high, high * 2];
  for (let step = 0; step < BISECTIONS || (low === 0 && step < 2 * BISECTIONS); step++) {
    const middle = (low + high) / 2;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return finish(best, true);
}

function finish({ excerpts, text, tokens }: Draft, truncated: boolean): FittedMap {
  return { text, files: excerpts.map(describeFile), tokens, truncated };
}

/** A draft that is over the budget is given up as soon as that shows. */
function drafter(
  files: readonly RankedFile[],
  definitionsAt: DefinitionsAt,
  budget: number,
): (detail: number) => Draft | undefined {
  const omitted = omittedLine(
    files.map(({ path }) => path),
    Math.min(MOST_AREAS, Math.floor(budget / BUDGET_PER_AREA)),
  );
  // No token spans a line break and the start of the next line, which is never blank, so lines count apart.
  const tokensOfLine = remembered((line: string) => countTokens(`${line}\n`));
  return (detail) => {
    const excerpts: Excerpt[] = [];
    const lines: string[] = [];
    let tokens = 0;
    const add = (line: string): void => {
      lines.push(line);
      tokens += tokensOfLine(line);
    };
    for (const [rank, { path, focused }] of files.entries()) {
      const allowance = (detail * (focused ? FOCUS_ADVANTAGE : 1)) / (rank + EVENNESS);
      // Just under one symbol's worth still buys the path and a count.
      if (allowance < 0.9) break;
      const { definitions, best } = definitionsAt(rank);
      const shown = best.slice(0, Math.floor(allowance)).sort((a, b) => a - b);
      const excerpt = {
        path,
        definitions: shown.map((at) => definitions[at] as Definition),
        omitted: definitions.length - shown.length,
        signatures: allowance >= ALLOWANCE_FOR_SIGNATURES,
      };
      excerpts.push(excerpt);
      for (const line of renderFile(excerpt)) add(line);
      if (tokens > budget) return undefined;
    }
    if (excerpts.length < files.length || lines.length === 0) add(omitted(excerpts.length));
    return tokens > budget ? undefined : { excerpts, text: lines.join("\n"), tokens };
  };
}
