// A note's terms are those of the map's text ranking, and some that only a short text can afford.
import { exactTerm } from "../core/term-hash.js";
import { countTerms } from "../core/terms.js";

/** What the map drops and a note may turn on: the 8 of "Node 8", C#, the number in TS2345, a short word set as code. */
const DETAIL = /(?<![\w.])\d(?!\w)|\b[a-z](?:#|\+\+)|(?<=[a-z])\d{3,}|(?<=`)\w{1,5}(?=`)/g;
/** A word of an alphabet or of Korean, whose syllables say as much as two letters each. */
const WORD = /[a-z\u00df-\u1fff]{4,}|[\uac00-\ud7a3]{2,}/g;
/** The openings of words that say nothing. */
const EMPTY = new Set(
  `abou also been bein coul does from have into just shou some such than that thei them then ther thes they this thos
  very were what when wher whic whil will with woul your`.split(/\s+/),
);
const LONGEST_ENDING = 3;

const openingOf = (word: string): string => word.slice(0, word >= "\uac00" ? 2 : 4);

function longWords(text: string): string[] {
  return (text.toLowerCase().match(WORD) ?? []).filter((word) => !EMPTY.has(openingOf(word)));
}

export function countWords(text: string): Map<number, number> {
  const counts = countTerms(text);
  for (const term of (text.toLowerCase().match(DETAIL) ?? []).map(exactTerm)) counts.set(term, counts.get(term) ?? 1);
  return counts;
}

/** The first letters of words join what an English stemmer leaves apart, such as "auth" and "authentication". */
export function countOpenings(text: string): Map<number, number> {
  const counts = new Map<number, number>();
  for (const word of longWords(text)) {
    const term = exactTerm(`^${openingOf(word)}`);
    counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}

export function countNoteTerms(text: string): Map<number, number> {
  const counts = countWords(text);
  for (const [term, count] of countOpenings(text)) counts.set(term, count);
  return counts;
}

/** One word starts another, a long word's ending aside. "config" and "confirm" share an opening and no more. */
export function shareARoot(question: string, text: string): boolean {
  const root = (word: string): string => word.slice(0, Math.max(6, word.length - LONGEST_ENDING));
  const words = longWords(text);
  return longWords(question).some((asked) =>
    words.some((word) => word.startsWith(root(asked)) || asked.startsWith(root(word))),
  );
}
