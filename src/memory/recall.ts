// Puts notes in order: by relevance first, then by age, pinning and whether their files have changed.
import { changeFinder } from "./cited.js";
import { type Note, wordsOf } from "./record.js";
import { best, findRelevant } from "./relevance.js";
import type { Shard } from "./shard-names.js";
import { bagsOf, type Card, type Store } from "./store.js";
import { shareARoot } from "./words.js";

export interface Question {
  query?: string;
  shard?: Shard;
  /** The most notes that the caller may read. */
  most: number;
  /** Notes that cite such a file are wanted too. */
  concerns?: (path: string) => boolean;
  /** Nobody asked: a weak match is left out, and a pinned note is always wanted. */
  unasked?: boolean;
}

/** The score is their product. */
export interface Parts {
  relevance: number;
  age: number;
  pinned: number;
  stale: number;
}

export interface Entry extends Omit<Note, "v" | "type" | "files" | "tags"> {
  tags: string[];
  files: string[];
  store: Store;
  stale: boolean;
  /** The cited files that have changed or gone. */
  changed: string[];
}

export type Recalled = Entry & { score: number; parts: Parts };

const HALF_LIFE_SECONDS = 90 * 86_400;
const MOST_LOST_TO_AGE = 0.15;
const PINNED = 1.2;
const STALE = 0.6;
const CONCERNS_THE_WORK = 0.6;
const WEAK_MATCH = 0.3;
const SPARE_CANDIDATES = 150;

export function entryMaker(root: string): (card: Card) => Entry {
  const changedIn = changeFinder(root);
  return (card) => {
    const note = card.read();
    const { v: _, type: __, tags = [], files = {}, ...rest } = note;
    const changed = changedIn(note);
    return { ...rest, tags, files: Object.keys(files), store: card.store, stale: changed.length > 0, changed };
  };
}

/** Among notes of one second, the later line is the newer. */
export function newest(cards: readonly Card[], most: number): Card[] {
  const times = new Float64Array(cards.length);
  for (let at = 0; at < cards.length; at++) times[at] = (cards[at] as Card).seconds + 1;
  return best(times, most).positions.map((position) => cards[position] as Card);
}

/** The relevance of the notes that are worth a closer look, and how many others there are that match. */
function candidates(cards: readonly Card[], question: Question): { relevances: Map<Card, number>; others: number } {
  const { query, concerns, unasked } = question;
  const most = question.most + SPARE_CANDIDATES;
  const pinned = (): Card[] => cards.filter((card) => card.is("pinned")).reverse();
  if (query === undefined && concerns === undefined) {
    const relevances = new Map([...pinned(), ...newest(cards, most)].map((card) => [card, 1]));
    return { relevances, others: cards.length - relevances.size };
  }
  const { found, total } = findRelevant(query ?? "", bagsOf(cards), most);
  const strong = found.filter(({ position, exact, relevance }) =>
    unasked
      ? exact && relevance >= WEAK_MATCH
      : exact || shareARoot(query ?? "", wordsOf((cards[position] as Card).read())),
  );
  const relevances = new Map(strong.map(({ position, relevance }) => [cards[position] as Card, relevance]));
  const citing = concerns
    ? cards.filter((card) => card.is("cites") && Object.keys(card.read().files ?? {}).some(concerns))
    : [];
  for (const card of new Set([...(unasked ? pinned() : []), ...citing.reverse()]))
    relevances.set(card, (relevances.get(card) ?? 0) + CONCERNS_THE_WORK);
  return { relevances, others: unasked ? 0 : total - found.length };
}

function ageFactor(seconds: number): number {
  return 1 - MOST_LOST_TO_AGE * (1 - 2 ** (-Math.max(0, seconds) / HALF_LIFE_SECONDS));
}

export interface Recall {
  total: number;
  /** Best first. A note and its files are read only when its turn may have come. */
  entries(): Generator<Recalled>;
}

export function recall(root: string, shown: readonly Card[], question: Question): Recall {
  const cards = question.shard ? shown.filter(({ shard }) => shard === question.shard) : shown;
  const { relevances, others } = candidates(cards, question);
  const now = Math.floor(Date.now() / 1000);
  const ranked = Array.from(relevances, ([card, relevance]) => {
    const [age, pinned] = card.is("pinned") ? [1, PINNED] : [ageFactor(now - card.seconds), 1];
    return { card, score: relevance * age * pinned, parts: { relevance, age, pinned } };
  }).sort((one, other) => other.score - one.score);
  const entryOf = entryMaker(root);

  function* entries(): Generator<Recalled> {
    const stale: Recalled[] = [];
    let next = 0;
    for (const { card, score, parts } of ranked) {
      while ((stale[next]?.score ?? 0) > score) yield stale[next++] as Recalled;
      const entry = entryOf(card);
      if (entry.stale) stale.push({ ...entry, score: score * STALE, parts: { ...parts, stale: STALE } });
      else yield { ...entry, score, parts: { ...parts, stale: 1 } };
    }
    yield* stale.slice(next);
  }
  return { total: ranked.length + others, entries };
}
