// How well every file matches a task, from its stored words alone.
import { bm25, findTerms, findTermsInLines, type Matches } from "../../core/bm25.js";
import type { Standing } from "../standing.js";
import { addWeighted, discounted, scaled } from "./scores.js";
import { pathMentions, type Task } from "./task.js";
import { FIRST_LOOK, IMPORTANCE_AT_FIRST_LOOK, NAMED_IN_TITLE, RELEVANCE_BY_ROLE } from "./weights.js";
import { TOP_LEVEL, type Words } from "./words.js";

export interface Candidate extends Standing {
  focused: boolean;
  /** From 0 to 1. */
  importance: number;
}

/** Each list is in the order of the files. */
export interface FirstLook {
  signals: Record<keyof typeof FIRST_LOOK, Float64Array>;
  /** Extra for a file that the title names. */
  named: Float64Array;
  /** 0 where nothing matches. */
  match: Float64Array;
  scores: Float64Array;
  inText: Matches;
}

const NO_WORDS = new Uint32Array(1);
/** A long file defines many names, and is no less likely to be meant for that. */
const NAMES_BM25 = { b: 0.3 };

/** Each identifier in the task is shared among the files that define it. */
function sharedAmongDefiners({ sizes, places }: Matches, least: number): Float64Array {
  const scores = new Float64Array(sizes.length);
  for (const pairs of places.values()) {
    const definers = pairs.filter((_, at) => at % 2 === 0 && (pairs[at + 1] as number) >= least);
    for (const at of definers) scores[at] = (scores[at] as number) + 1 / definers.length;
  }
  return scores.map(Math.tanh);
}

export function takeFirstLook(task: Task, files: readonly Candidate[], words: readonly Words[]): FirstLook {
  const { title, body, prose, identifiers } = task;
  const paths = files.map(({ path }) => path);
  const factors = files.map(({ role }) => RELEVANCE_BY_ROLE[role]);
  // The names of tests are sentences about other files' code.
  const defined = (field: "names" | "symbols"): Uint32Array[] =>
    words.map((one, at) => (files[at]?.role === "test" ? NO_WORDS : one[field]));
  const contents = words.map(({ content }) => content);
  const stems = paths.map((path) => path.replace(/\.\w+$/, ""));
  const inText = findTerms(body, contents);
  const inNames = findTerms(body, defined("names"));
  const inSymbols = findTerms(identifiers, defined("symbols"));
  const sizes = inText.sizes.map((size) => Math.log1p(size / 100));
  const signals: FirstLook["signals"] = {
    titleInText: scaled(bm25(title, inText), factors),
    bodyInText: scaled(bm25(body, inText), factors),
    titleInNames: scaled(bm25(title, inNames, NAMES_BM25), factors),
    bodyInNames: scaled(bm25(body, inNames), factors),
    proseInPath: scaled(bm25(prose, findTermsInLines(prose, stems)), factors),
    definesName: discounted(sharedAmongDefiners(inSymbols, 1), factors),
    definesTopName: discounted(sharedAmongDefiners(inSymbols, TOP_LEVEL), factors),
    pathNamed: discounted(pathMentions(task.paths, paths), factors),
    size: scaled(sizes, factors),
  };

  const named = pathMentions(task.pathsInTitle, paths).map((share) => NAMED_IN_TITLE * share);
  const match = named.slice();
  const { size, ...matching } = signals;
  for (const [name, scores] of Object.entries(matching))
    addWeighted(match, FIRST_LOOK[name as keyof typeof matching], scores);
  // Size makes a file that matches likelier, and says nothing for one that does not.
  const scores = match.map((score, at) => (score > 0 ? score + FIRST_LOOK.size * (size[at] as number) : 0));
  const importance = files.map((file) => file.importance);
  addWeighted(scores, IMPORTANCE_AT_FIRST_LOOK, importance);
  return { signals, named, match, scores, inText };
}
