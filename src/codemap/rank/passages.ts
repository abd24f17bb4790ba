// A close reading of one file: which of its definitions speak of the task, and in the task's own phrases.
import { type Matches, type Query, rarity } from "../../core/bm25.js";
import { joinTerms } from "../../core/term-hash.js";
import { LINE_BREAK, termSequence, WHOLE } from "../../core/terms.js";
import type { Definition } from "../read/definitions.js";
import type { Task } from "./task.js";

export interface Passages {
  /** BM25 of each definition's lines, against the title and against the whole task. */
  title: number[];
  body: number[];
  phrases: Set<number>;
  /** Fixes land where decisions are made, more than in tables and declarations. */
  branches: number;
}

const K1 = 1.2;
const USUAL_LINES = 30;
const BRANCH = /\b(?:if|else|for|while|match|switch|return)\b/g;
const FILTER_MASK = 2 ** 16 - 1;

interface Hits {
  /** Each occurrence of one of the task's terms, as its position among them. */
  hits: number[];
  /** For each line, how many come before it. */
  firstHitOn: number[];
  phrases: Set<number>;
}

function findHits(
  sequence: Int32Array,
  positions: ReadonlyMap<number, number>,
  mayBeWanted: Uint8Array,
  wanted: ReadonlySet<number>,
): Hits {
  const [hits, firstHitOn, phrases] = [[] as number[], [0], new Set<number>()];
  let previous = 0;
  for (let at = 0; at < sequence.length; at++) {
    const term = sequence[at] as number;
    const position = mayBeWanted[term & FILTER_MASK] === 0 ? -1 : (positions.get(term & ~WHOLE) ?? -1);
    if (position >= 0) hits.push(position);
    if (term === LINE_BREAK) firstHitOn.push(hits.length);
    if (term === LINE_BREAK || term >= WHOLE) continue;
    if (position >= 0 && previous !== 0 && wanted.has(joinTerms(previous, term)))
      phrases.add(joinTerms(previous, term));
    previous = position >= 0 ? term : 0;
  }
  return { hits, firstHitOn, phrases };
}

/** `inContent` says how rare each of the task's terms is in the repository. */
export function passageReader(
  task: Task,
  inContent: Matches,
): (text: string, definitions: readonly Definition[]) => Passages {
  const terms = [...task.body.keys()];
  const positions = new Map(terms.map((term, at) => [term, at]));
  const mayBeWanted = new Uint8Array(FILTER_MASK + 1);
  for (const term of terms) mayBeWanted[term & FILTER_MASK] = 1;
  const worthIn = (query: Query): number[] => terms.map((term) => (query.get(term) ?? 0) * rarity(inContent, term));
  const [titleWorth, bodyWorth] = [worthIn(task.title), worthIn(task.body)];
  const counts = new Int32Array(terms.length);

  return (text, definitions) => {
    const { hits, firstHitOn, phrases } = findHits(termSequence(text), positions, mayBeWanted, task.phrases);
    const passages: Passages = { title: [], body: [], phrases, branches: text.match(BRANCH)?.length ?? 0 };
    for (const { line, endLine } of definitions) {
      const [from, to] = [firstHitOn[line - 1] ?? 0, firstHitOn[endLine] ?? hits.length];
      const damping = (K1 * (1 + (endLine - line + 1) / USUAL_LINES)) / 2;
      for (let at = from; at < to; at++) counts[hits[at] as number] = (counts[hits[at] as number] as number) + 1;
      let [title, body] = [0, 0];
      for (let at = from; at < to; at++) {
        const position = hits[at] as number;
        const count = counts[position] as number;
        title += ((titleWorth[position] as number) * count) / (count + damping);
        body += ((bodyWorth[position] as number) * count) / (count + damping);
        counts[position] = 0;
      }
      passages.title.push(title);
      passages.body.push(body);
    }
    return passages;
  };
}
