import { COUNT_BITS, LINE_BREAK, MOST_COUNTED, type TermBag, termSequence, WHOLE } from "./terms.js";

/** How much each term of a question counts. */
export type Query = ReadonlyMap<number, number>;

export interface Bm25Options {
  /** How slowly repeats of a term in a document stop counting. */
  k1?: number;
  /** How much a long document is discounted, from 0 to 1. */
  b?: number;
}

/** Where some terms occur in a set of documents. */
export interface Matches {
  /** The number of terms in each document. */
  sizes: Float64Array;
  total: number;
  /** For each term, pairs of a document's position and the count there. */
  places: Map<number, number[]>;
}

/** An array, or anything that makes each bag when it is asked for. */
export type Bags = Pick<readonly TermBag[], "length" | "at">;

const FILTER_MASK = 2 ** 16 - 1;

/** Apart, because the engine optimises a small function long before a search is over. */
function nextCandidate(bag: TermBag, from: number, mayBeWanted: Uint8Array): number {
  let at = from;
  while (at < bag.length && mayBeWanted[((bag[at] as number) >>> COUNT_BITS) & FILTER_MASK] === 0) at++;
  return at;
}

/** One pass over the documents. It serves any query whose terms are among those of this one. */
export function findTerms(query: Query, documents: Bags): Matches {
  const places = new Map<number, number[]>();
  const mayBeWanted = new Uint8Array(FILTER_MASK + 1);
  for (const term of query.keys()) {
    places.set(term, []);
    mayBeWanted[term & FILTER_MASK] = 1;
  }
  const sizes = new Float64Array(documents.length);
  let total = 0;
  for (let position = 0; position < documents.length; position++) {
    const bag = documents.at(position) as TermBag;
    sizes[position] = bag[0] ?? 0;
    total += bag[0] ?? 0;
    for (let at = nextCandidate(bag, 1, mayBeWanted); at < bag.length; at = nextCandidate(bag, at + 1, mayBeWanted)) {
      const entry = bag[at] as number;
      places.get(entry >>> COUNT_BITS)?.push(position, entry & MOST_COUNTED);
    }
  }
  return { sizes, total, places };
}

/** The same for many short documents that are not worth storing, given as the lines of one text. */
export function findTermsInLines(query: Query, lines: readonly string[]): Matches {
  const places = new Map(Array.from(query.keys(), (term): [number, number[]] => [term, []]));
  const sizes = new Float64Array(lines.length);
  const sequence = termSequence(lines.map((line) => line.replaceAll("\n", " ")).join("\n"));
  for (let at = 0, position = 0; at < sequence.length; at++) {
    const term = (sequence[at] as number) & ~WHOLE;
    if (term === LINE_BREAK) {
      position++;
      continue;
    }
    sizes[position] = (sizes[position] as number) + 1;
    const pairs = places.get(term);
    if (pairs?.at(-2) === position) pairs.push((pairs.pop() as number) + 1);
    else pairs?.push(position, 1);
  }
  return { sizes, total: sizes.reduce((sum, size) => sum + size, 0), places };
}

export function rarity({ sizes, places }: Matches, term: number): number {
  const holders = (places.get(term)?.length ?? 0) / 2;
  return Math.log(1 + (sizes.length - holders + 0.5) / (holders + 0.5));
}

/** The Okapi BM25 score of each document, 0 where no term matches. */
export function bm25(query: Query, matches: Matches, { k1 = 1.2, b = 0.75 }: Bm25Options = {}): Float64Array {
  const { sizes } = matches;
  const averageSize = matches.total / sizes.length;
  const scores = new Float64Array(sizes.length);
  for (const [term, weight] of query) {
    const places = matches.places.get(term) ?? [];
    const worth = weight * rarity(matches, term) * (k1 + 1);
    for (let at = 0; at < places.length; at += 2) {
      const position = places[at] as number;
      const count = places[at + 1] as number;
      const length = 1 - b + (b * (sizes[position] as number)) / averageSize;
      scores[position] = (scores[position] as number) + (worth * count) / (count + k1 * length);
    }
  }
  return scores;
}

/** Repeats in a question count for less and less. */
export function damped(counts: ReadonlyMap<number, number>): Map<number, number> {
  return new Map(Array.from(counts, ([term, count]) => [term, 1 + Math.log(count)]));
}
