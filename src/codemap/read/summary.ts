// What ranking needs to know of every file, as numbers that are used where they lie. The definitions follow as JSON,
// and are decoded only for the files that are shown.
import { crc32 } from "node:zlib";
import { fromJson } from "../../core/packed.js";
import { exactTerm } from "../../core/term-hash.js";
import type { Ties } from "../languages/language.js";
import type { Definition } from "./definitions.js";
import type { Outline } from "./outline.js";

/** Names are given as their exact terms. */
export interface Summary {
  derived: boolean;
  symbols: number;
  /** The same for as long as the file uses the same things, wherever in it they move. */
  usage: number;
  /** The top-level names that other files can use. */
  exposed: Uint32Array;
  references: Uint32Array;
  imported: Uint32Array;
}

const HEADER_WORDS = 6;

export function encodeOutline(
  { definitions, exposed, references, derived }: Outline,
  ties: Ties,
  tiesJson: string,
): Buffer {
  const words = [Number(derived), definitions.length, 0, 0, 0, 0];
  for (const name of exposed) words.push(exactTerm(name));
  words[3] = words.length;
  const referenced = Uint32Array.from(references, exactTerm).sort();
  for (const term of referenced) words.push(term);
  words[4] = words.length;
  for (const { names } of ties.imports) for (const name of names) words.push(exactTerm(name));
  words[5] = words.length;
  words[2] = crc32(referenced, crc32(tiesJson.replace(/"line":\d+/g, "")));

  const json = JSON.stringify(definitions);
  // Padded, so that the numbers of the next entry start on a word.
  const stored = Buffer.alloc((4 * words.length + Buffer.byteLength(json) + 3) & ~3, " ");
  new Uint32Array(stored.buffer, 0, words.length).set(words);
  stored.write(json, 4 * words.length);
  return stored;
}

export function decodeSummary(stored: Uint8Array): Summary {
  const words = new Uint32Array(stored.buffer, stored.byteOffset, stored.length >>> 2);
  return {
    derived: words[0] === 1,
    symbols: words[1] as number,
    usage: words[2] as number,
    exposed: words.subarray(HEADER_WORDS, words[3]),
    references: words.subarray(words[3], words[4]),
    imported: words.subarray(words[4], words[5]),
  };
}

export function decodeDefinitions(stored: Uint8Array): Definition[] {
  const [end = 0] = new Uint32Array(stored.buffer, stored.byteOffset + 4 * (HEADER_WORDS - 1), 1);
  return fromJson(stored.subarray(4 * end));
}
