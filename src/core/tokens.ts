// js-tiktoken takes half a second to load its vocabulary, so the build turns that into a table and this counts with it.
import { readFileSync } from "node:fs";
import { once } from "./once.js";
import { packagePath } from "./package.js";
import { decodeTokenTable, TOKEN_TABLE_FILE, type TokenTable } from "./token-table.js";

const REMEMBERED_PIECES = 50_000;
const IN_ASCII: Record<string, string> = { L: "A-Za-z", Lu: "A-Z", Ll: "a-z", N: "\\d" };
const BEYOND_ASCII = /[^\t\n -~…→]/;

const counted = new Map<string, number>();
const table = once(() => decodeTokenTable(readFileSync(packagePath("dist", TOKEN_TABLE_FILE))));
const anyPieces = once(() => new RegExp(table().pattern, "gu"));
// Unicode's classes take longer to compile than a map takes to count.
const plainPieces = once(
  () =>
    new RegExp(
      table().pattern.replace(/\\p\{(\w+)\}/g, (_, name) => IN_ASCII[name] ?? ""),
      "g",
    ),
);

/** The exact number of o200k tokens in `text`. Markers such as `<|endoftext|>` count as ordinary text. */
export function countTokens(text: string): number {
  if (counted.size > REMEMBERED_PIECES) counted.clear();
  let total = 0;
  for (const piece of text.match(BEYOND_ASCII.test(text) ? anyPieces() : plainPieces()) ?? []) {
    let count = counted.get(piece);
    if (count === undefined) {
      count = countPiece(table(), Buffer.from(piece));
      counted.set(piece, count);
    }
    total += count;
  }
  return total;
}

/** Byte-pair encoding: keeps joining the two neighbours that spell the lowest-ranked token, leftmost first. */
function countPiece({ rankOf }: TokenTable, bytes: Uint8Array): number {
  if (rankOf(bytes, 0, bytes.length) < Number.POSITIVE_INFINITY) return 1;
  const bounds = [0, 1];
  const ranks: number[] = [];
  for (let end = 2; end <= bytes.length; end++) {
    bounds.push(end);
    ranks.push(rankOf(bytes, end - 2, end));
  }
  const pairRank = (part: number): number => rankOf(bytes, bounds[part] as number, bounds[part + 2] as number);
  for (;;) {
    let best = 0;
    for (let part = 1; part < ranks.length; part++) {
      if ((ranks[part] as number) < (ranks[best] as number)) best = part;
    }
    if (!Number.isFinite(ranks[best])) return bounds.length - 1;
    bounds.splice(best + 1, 1);
    ranks.splice(best, 1);
    if (best < ranks.length) ranks[best] = pairRank(best);
    if (best > 0) ranks[best - 1] = pairRank(best - 1);
  }
}
