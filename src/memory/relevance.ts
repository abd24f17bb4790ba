// How well notes answer a question: the map's BM25 picks candidates, and what short texts need puts those in order.
import { type Bags, bm25, damped, findTerms, type Matches, type Query } from "../core/bm25.js";
import { COUNT_BITS, type TermBag } from "../core/terms.js";
import { countOpenings, countWords } from "./words.js";

export interface Candidate {
  position: number;
  /** Up to 1, which the best note has. */
  relevance: number;
  /** It shares a whole word with the question, and not only the start of one. */
  exact: boolean;
}

/** A note is short, so a repeated word says little, and a longer note is rarely a vaguer one. */
const SHORT_TEXTS = { k1: 0.9, b: 0.2 };
const OPENING_WEIGHT = 0.4;
const FEEDBACK = { leaders: 3, weight: 0.3 };

/** The positions of the highest scores above 0, and how many are above 0. Of two that tie, the later wins. */
export function best(scores: Float64Array, most: number): { positions: number[]; total: number } {
  const sorted = scores.toSorted();
  const least = Math.max(sorted.at(-most) ?? 0, Number.MIN_VALUE);
  const positions: number[] = [];
  for (let at = scores.length - 1; at >= 0; at--) if ((scores[at] as number) >= least) positions.push(at);
  positions.sort((one, other) => (scores[other] as number) - (scores[one] as number));
  return { positions: positions.slice(0, most), total: scores.length - sorted.lastIndexOf(0) - 1 };
}

/** For each note, the share of the query's weight that it holds at all. */
function coverage(query: Query, { sizes, places }: Matches): Float64Array {
  const shares = new Float64Array(sizes.length);
  const total = [...query.values()].reduce((sum, weight) => sum + weight, 0);
  for (const [term, weight] of query) {
    const pairs = places.get(term) ?? [];
    for (let at = 0; at < pairs.length; at += 2) (shares[pairs[at] as number] as number) += weight / total;
  }
  return shares;
}

/** The best notes' other words say what the question is about, and lift the notes that share them. */
function withFeedback(scores: Float64Array, query: Query, notes: readonly TermBag[]): Float64Array {
  const leaders = best(scores, FEEDBACK.leaders).positions;
  const topic = new Map<number, number>();
  for (const leader of leaders) {
    for (const entry of (notes[leader] as TermBag).subarray(1)) {
      const term = entry >>> COUNT_BITS;
      if (!query.has(term)) topic.set(term, (topic.get(term) ?? 0) + (scores[leader] as number));
    }
  }
  const echoes = bm25(topic, findTerms(topic, notes), SHORT_TEXTS);
  const loudest = echoes.reduce((most, echo) => Math.max(most, echo), Number.MIN_VALUE);
  const top = scores[leaders[0] ?? 0] ?? 0;
  return scores.map((score, at) => {
    // The leaders gain alike: each holds all its own words, so the longest would otherwise win.
    const echo = score >= (scores[leaders.at(-1) ?? 0] as number) ? 1 : (echoes[at] as number) / loudest;
    return (score / top + FEEDBACK.weight * echo) / (1 + FEEDBACK.weight);
  });
}

export function findRelevant(question: string, notes: Bags, most: number): { found: Candidate[]; total: number } {
  const words = damped(countWords(question));
  // A question of nothing but stop words, such as "any", asks for them as code.
  if (words.size === 0) for (const term of countWords(question.replace(/\w+/g, "`$&`")).keys()) words.set(term, 1);
  const openings = Array.from(countOpenings(question).keys(), (term): [number, number] => [term, OPENING_WEIGHT]);
  const query = new Map([...words, ...openings]);
  const plain = bm25(query, findTerms(query, notes), SHORT_TEXTS);
  const { positions, total } = best(plain, most);

  const bags = positions.map((position) => notes.at(position) as TermBag);
  const matches = findTerms(query, bags);
  // Holding more of the question counts for more than repeating a part of it.
  const weighed = coverage(query, matches).map(
    (share, at) => Math.sqrt(share) * (plain[positions[at] as number] as number),
  );
  const [scores, exact] = [withFeedback(weighed, query, bags), coverage(words, matches)];
  const found = positions.map((position, at) => ({
    position,
    relevance: scores[at] as number,
    exact: exact[at] !== 0,
  }));
  return { found, total };
}
