// Words are compared as numbers. A term is never 0.
export const TERM_BITS = 26;

const mix = (hash: number, value: number): number => Math.imul(hash ^ value, 0x01000193);
const asTerm = (hash: number): number => (hash ^ (hash >>> 15)) & (2 ** TERM_BITS - 1) || 1;

/** For a word that is matched exactly as it is spelled. */
export function exactTerm(word: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < word.length; at++) hash = mix(hash, word.charCodeAt(at));
  return asTerm(hash);
}

/** The term of an identifier that is made of two others, as `parseHeaders` is of `parse` and `headers`. */
export function joinTerms(first: number, second: number): number {
  return asTerm(mix(mix(0x9e3779b9, first), second));
}
