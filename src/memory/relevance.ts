// How well each note answers a question: the map's BM25, with what short texts need on top.
import { bm25, damped, findTerms, type Matches, type Query } from "../core/bm25.js";
import { COUNT_BITS, countTerms, type TermBag } from "../core/terms.js";
import { countOpenings } from "./words.js";

/** A note is short, so a repeated word says little, and a longer note is rarely a vaguer one. */
const SHORT_TEXTS = { k1: 0.9, b: 0.2 };
const OPENING_WEIGHT = 0.4;
const FEEDBACK = { leaders: 3, followers: 200, weight: 0.3 };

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

/** The positions of the highest scores above 0, best first. */
function best(scores: Float64Array, most: number): number[] {
  const least = Math.max(scores.toSorted().at(-most) ?? 0, Number.MIN_VALUE);
  const positions: number[] = [];
  for (let at = scores.length - 1; at >= 0; at--) if ((scores[at] as number) >= least) positions.push(at);
  return positions.sort((one, other) => (scores[other] as number) - (scores[one] as number)).slice(0, most);
}

/** The best notes' other words say what the question is about, and lift the notes that share them. */
function addFeedback(scores: Float64Array, query: Query, notes: readonly TermBag[]): void {
  const followers = best(scores, FEEDBACK.followers);
  const top = scores[followers[0] ?? 0] ?? 0;
  const topic = new Map<number, number>();
  for (const leader of followers.slice(0, FEEDBACK.leaders)) {
    for (const entry of (notes[leader] as TermBag).subarray(1)) {
      const term = entry >>> COUNT_BITS;
      if (!query.has(term)) topic.set(term, (topic.get(term) ?? 0) + (scores[leader] as number));
    }
  }
  const bags = followers.map((at) => notes[at] as TermBag);
  // The leaders hold their own words, and would be put in order of length if each had its own score.
  const echoes = bm25(topic, findTerms(topic, bags), SHORT_TEXTS);
  const loudest = Math.max(Number.MIN_VALUE, ...echoes);
  followers.forEach((at, rank) => {
    (scores[at] as number) +=
      FEEDBACK.weight * top * (rank < FEEDBACK.leaders ? 1 : (echoes[rank] as number) / loudest);
  });
}

/** From 0 to 1, which the best note has. With `strict`, a note must share a whole word with the question. */
export function relevance(question: string, notes: readonly TermBag[], strict: boolean): Float64Array {
  const words = damped(countTerms(question));
  const openings = Array.from(countOpenings(question).keys(), (term): [number, number] => [term, OPENING_WEIGHT]);
  const query = new Map([...words, ...openings]);
  const matches = findTerms(query, notes);
  const scores = bm25(query, matches, SHORT_TEXTS);
  const shares = coverage(query, matches);
  const exact = strict ? coverage(words, matches) : shares;
  for (let at = 0; at < scores.length; at++) (scores[at] as number) *= exact[at] ? Math.sqrt(shares[at] as number) : 0;
  addFeedback(scores, query, notes);
  let top = Number.MIN_VALUE;
  for (const score of scores) if (score > top) top = score;
  return scores.map((score) => score / top);
}
