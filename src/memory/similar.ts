// Near-duplicates, by the share of terms that two notes have in common. Nothing is ever merged on this.
import { findTerms } from "../core/bm25.js";
import { addTo } from "../core/groups.js";
import { COUNT_BITS, type TermBag } from "../core/terms.js";
import { bagsOf, type Card } from "./store.js";

const ALIKE = 0.65;
/** These bound the work when thousands of notes follow one template. */
const MOST_MET_BY_TERM = 6;
const MOST_COMPARED = 4;

function termsOf(bag: TermBag): number[] {
  const terms: number[] = [];
  for (let at = 1; at < bag.length; at++) terms.push((bag[at] as number) >>> COUNT_BITS);
  return terms;
}

function likeness(shared: number, size: number, card: Card): number {
  return shared / (size + card.size - shared);
}

/** The most alike first. */
export function similarTo(terms: ReadonlyMap<number, number>, cards: readonly Card[]): Card[] {
  const shared = new Uint32Array(cards.length);
  for (const pairs of findTerms(terms, bagsOf(cards)).places.values())
    for (let at = 0; at < pairs.length; at += 2) (shared[pairs[at] as number] as number)++;
  const found: { card: Card; score: number }[] = [];
  cards.forEach((card, at) => {
    const score = likeness(shared[at] as number, terms.size, card);
    if (score >= ALIKE) found.push({ card, score });
  });
  return found.sort((one, other) => other.score - one.score).map(({ card }) => card);
}

/** Two notes that are alike share one of their rarest terms, so only those are looked up. */
export function groupSimilar(cards: readonly Card[]): Card[][] {
  const holders = new Map<number, number>();
  for (const { terms } of cards) for (const term of termsOf(terms)) holders.set(term, (holders.get(term) ?? 0) + 1);
  const groupsByTerm = new Map<number, Card[][]>();
  const groups: Card[][] = [];
  for (const card of cards) {
    const terms = termsOf(card.terms).sort((a, b) => (holders.get(a) ?? 0) - (holders.get(b) ?? 0) || a - b);
    const own = new Set(terms);
    const rarest = terms.slice(0, terms.length - Math.ceil(ALIKE * terms.length) + 1);
    const meetings = new Map<Card[], number>();
    for (const term of rarest)
      for (const near of groupsByTerm.get(term)?.slice(-MOST_MET_BY_TERM) ?? [])
        meetings.set(near, (meetings.get(near) ?? 0) + 1);
    const likeliest = [...meetings].sort(([, one], [, other]) => other - one).slice(0, MOST_COMPARED);
    const [group] =
      likeliest.find(([[first]]) => {
        const shared = termsOf((first as Card).terms).filter((term) => own.has(term)).length;
        return likeness(shared, own.size, first as Card) >= ALIKE;
      }) ?? [];
    if (group) group.push(card);
    else {
      groups.push([card]);
      for (const term of rarest) addTo(groupsByTerm, term, groups.at(-1) as Card[]);
    }
  }
  return groups.filter(({ length }) => length > 1);
}
