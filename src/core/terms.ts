// Turns prose or code into numbers, one for each stemmed word. It makes a string only of a word that it has not seen.
import { stem } from "porter2";
import { exactTerm, joinTerms, TERM_BITS } from "./term-hash.js";

/** The terms of one text as 32-bit words: their total, then each distinct term with its count in the low bits. */
export type TermBag = Uint32Array;

export const COUNT_BITS = 32 - TERM_BITS;
export const MOST_COUNTED = 2 ** COUNT_BITS - 1;
/** In a sequence, marks a term that stands for a whole identifier and follows those of its parts. */
export const WHOLE = 2 ** TERM_BITS;
export const LINE_BREAK = 0;

/** Anything longer is a hash or encoded data. */
const LONGEST_PART = 40;
const STOP_WORDS = new Set(
  `about also am an and any are as at be been being but by can could did do does for from had has have he her here him
  his how if in into is it its just me my no not of on or our she should so some such than that the their them then
  there these they this those to too us very was we were what when where which while who why will with would you your`.split(
    /\s+/,
  ),
);

const [OTHER, JOINER, IDEOGRAPH, UPPER, LOWER, DIGIT] = [0, 1, 2, 3, 4, 5];
/** Of each UTF-16 unit. Beyond ASCII, by block: letters, punctuation and symbols, and the scripts that use no spaces. */
const KINDS = new Uint8Array(2 ** 16)
  .fill(DIGIT, 48, 58)
  .fill(UPPER, 65, 91)
  .fill(JOINER, 95, 96)
  .fill(LOWER, 97, 123)
  .fill(LOWER, 0xc0, 0x2000)
  .fill(IDEOGRAPH, 0x3040, 0xac00)
  .fill(LOWER, 0xac00, 0xd800);

/** The terms of the parts last seen, each after the hash of its letters. Negative for one that says nothing alone. */
const KNOWN_SLOTS = 2 ** 16;
const known = new Int32Array(2 * KNOWN_SLOTS);
let sequence = new Int32Array(0);

function termOfPart(part: string): number {
  const word = part.toLowerCase();
  const isEmpty = STOP_WORDS.has(word) || (word.length === 1 && KINDS[word.charCodeAt(0)] !== IDEOGRAPH);
  return isEmpty ? -exactTerm(word) : exactTerm(stem(word));
}

/**
 * The terms in the order of the text, with its line breaks. They last until the next call.
 * `parseHeaders`, `parse_headers` and `PARSE_HEADERS` all give their two parts and the same whole.
 */
export function termSequence(text: string): Int32Array {
  if (sequence.length < 2 * text.length + 2) sequence = new Int32Array(4 * text.length + 4096);
  // The spaces end the last word, and spare every step a test for the end.
  return sequence.subarray(0, fillSequence(`${text}  `, sequence));
}

function fillSequence(text: string, found: Int32Array): number {
  const length = text.length - 1;
  let count = 0;
  let whole = 0;
  let parts = 0;
  for (let at = 0; at < length; ) {
    const start = at++;
    const first = text.charCodeAt(start);
    let kind = KINDS[first] as number;
    if (kind === JOINER) continue;
    if (kind === OTHER) {
      if (parts > 1) found[count++] = whole | WHOLE;
      if (first === 10) found[count++] = LINE_BREAK;
      parts = 0;
      continue;
    }
    let hash = first;
    for (; kind !== IDEOGRAPH; at++) {
      const char = text.charCodeAt(at);
      const next = KINDS[char] as number;
      // A capital starts a part after a small letter or a digit, and before a small letter: `XMLParser` has two.
      if (next < UPPER || (next === UPPER && (kind !== UPPER || KINDS[text.charCodeAt(at + 1)] === LOWER))) break;
      hash = Math.imul(hash, 0x01000193) ^ char;
      kind = next;
    }
    if (at - start > LONGEST_PART) continue;
    const slot = (Math.imul(hash, 0x9e3779b1) >>> 16) << 1;
    if (known[slot] !== hash) known.set([hash, termOfPart(text.slice(start, at))], slot);
    const term = known[slot + 1] as number;
    if (term > 0) found[count++] = term;
    whole = parts++ === 0 ? Math.abs(term) : joinTerms(whole, Math.abs(term));
  }
  return count;
}

export function countTerms(text: string): Map<number, number> {
  const counts = new Map<number, number>();
  for (const entry of termSequence(text)) {
    const term = entry & ~WHOLE;
    if (term !== LINE_BREAK) counts.set(term, (counts.get(term) ?? 0) + 1);
  }
  return counts;
}

export function bagOf(counts: ReadonlyMap<number, number>): TermBag {
  const bag = new Uint32Array(1 + counts.size);
  let at = 1;
  let total = 0;
  counts.forEach((count, term) => {
    bag[at++] = (term << COUNT_BITS) | Math.min(count, MOST_COUNTED);
    total += count;
  });
  bag[0] = total;
  return bag;
}

export function termBag(text: string): TermBag {
  return bagOf(countTerms(text));
}
