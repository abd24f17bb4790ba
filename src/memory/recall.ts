// Puts notes in order: by relevance first, then by age, pinning and whether their files have changed.
import { once } from "../core/once.js";
import { changeFinder } from "./cited.js";
import type { Note } from "./record.js";
import { relevance } from "./relevance.js";
import type { Shard } from "./shard-names.js";
import type { Card, Store } from "./store.js";

export interface Question {
  query?: string;
  shard?: Shard;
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
const CITES_THE_WORK = 0.6;
const WEAK_MATCH = 0.3;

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
export function newestFirst(cards: readonly Card[]): Card[] {
  return cards.toReversed().sort((one, other) => other.field("seconds") - one.field("seconds"));
}

function relevanceOf(cards: readonly Card[], { query, concerns, unasked = false }: Question): Float64Array {
  if (query === undefined && concerns === undefined) return new Float64Array(cards.length).fill(1);
  const bags = cards.map(({ terms }) => terms);
  const scores = relevance(query ?? "", bags, unasked);
  if (!concerns && !unasked) return scores;
  return scores.map((score, at) => {
    const card = cards[at] as Card;
    const cites = concerns && card.is("cites") && Object.keys(card.read().files ?? {}).some(concerns);
    const matched = unasked && score < WEAK_MATCH ? 0 : score;
    return Math.max(matched + (cites ? CITES_THE_WORK : 0), unasked && card.is("pinned") ? CITES_THE_WORK : 0);
  });
}

function ageOf(card: Card, nowSeconds: number): number {
  const seconds = card.is("pinned") ? 0 : Math.max(0, nowSeconds - card.field("seconds"));
  return 1 - MOST_LOST_TO_AGE * (1 - 2 ** (-seconds / HALF_LIFE_SECONDS));
}

export interface Recall {
  total: number;
  /** Best first. A note and its files are read only when its turn may have come. */
  entries(): Generator<Recalled>;
}

export function recall(root: string, shown: readonly Card[], question: Question): Recall {
  const cards = question.shard ? shown.filter(({ shard }) => shard === question.shard) : shown;
  const relevances = relevanceOf(cards, question);
  const now = Date.now() / 1000;
  const scores = new Float64Array(cards.length);
  const wanted: number[] = [];
  for (let at = cards.length - 1; at >= 0; at--) {
    if (relevances[at] === 0) continue;
    const card = cards[at] as Card;
    scores[at] = (relevances[at] as number) * ageOf(card, now) * (card.is("pinned") ? PINNED : 1);
    wanted.push(at);
  }
  const inOrder = once(() => wanted.sort((one, other) => (scores[other] as number) - (scores[one] as number)));
  const entryOf = entryMaker(root);

  function* entries(): Generator<Recalled> {
    const stale: Recalled[] = [];
    let next = 0;
    for (const at of inOrder()) {
      const [card, score] = [cards[at] as Card, scores[at] as number];
      while ((stale[next]?.score ?? 0) > score) yield stale[next++] as Recalled;
      const entry = entryOf(card);
      const parts = {
        relevance: relevances[at] as number,
        age: ageOf(card, now),
        pinned: entry.pinned ? PINNED : 1,
        stale: entry.stale ? STALE : 1,
      };
      const recalled = { ...entry, score: score * parts.stale, parts };
      if (entry.stale) stale.push(recalled);
      else yield recalled;
    }
    yield* stale.slice(next);
  }
  return { total: wanted.length, entries };
}
