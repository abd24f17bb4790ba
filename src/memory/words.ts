// A note's terms are those of the map's text ranking, and the first letters of its words.
import { exactTerm } from "../core/term-hash.js";
import { countTerms } from "../core/terms.js";

/** They join what a stemmer leaves apart, such as "auth" and "authentication". */
const OPENING = /(?<![a-z])[a-z]{4}/g;
/** Words of four letters or more that say nothing, by their openings. */
const EMPTY = new Set(
  "abou also been bein coul does from have into just shou some such than that thei them then ther thes they this thos very were what when wher whic whil will with woul your".split(
    " ",
  ),
);

export function countOpenings(text: string): Map<number, number> {
  const counts = new Map<number, number>();
  for (const opening of text.toLowerCase().match(OPENING) ?? []) {
    if (EMPTY.has(opening)) continue;
    const term = exactTerm(`^${opening}`);
    counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}

export function countNoteTerms(text: string): Map<number, number> {
  const counts = countTerms(text);
  for (const [term, count] of countOpenings(text)) counts.set(term, count);
  return counts;
}
