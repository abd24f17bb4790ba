// What recall needs of a log without parsing it. The stored catalog covers the start of the log, and the few lines
// after that are read each time, so a writer only ever appends.
import { crc32 } from "node:zlib";
import { fromJson, readPacked, toBytes, writePacked } from "../core/packed.js";
import { bagOf } from "../core/terms.js";
import type { Log } from "./log.js";
import { hiddenBy, type MemoryRecord, readLine, wordsOf } from "./record.js";
import { SHARD_NAMES } from "./shard-names.js";
import { countNoteTerms } from "./words.js";

/** The words of a row. `traits` holds the shard's number, below the bits of `TRAITS`. */
export const ROW = { start: 0, end: 1, seconds: 2, traits: 3, terms: 4, size: 5 } as const;
export const TRAITS = { shard: 7, pinned: 8, episode: 16, cites: 32, forget: 64 } as const;

const LONGEST_TAIL_BYTES = 16_384;
const CHECKED_BYTES = 2 ** 19;
const NEWLINE = 10;

export interface Catalog {
  ids: string[];
  /** One row for each id. */
  rows: Uint32Array;
  /** Each row's bag of terms, end to end. */
  terms: Uint32Array;
  hides: string[];
  faults: { line: number; cause: string }[];
  /** The line breaks in the log up to the end of this part. */
  lines: number;
}

type Head = Omit<Catalog, "rows" | "terms"> & { covered: number; checksum: string };

function traitsOf(record: MemoryRecord): number {
  if (record.type === "forget") return TRAITS.forget;
  const { shard, pinned, by, files } = record;
  return (
    SHARD_NAMES.indexOf(shard) |
    (pinned ? TRAITS.pinned : 0) |
    (by === "lh" ? TRAITS.episode : 0) |
    (files ? TRAITS.cites : 0)
  );
}

function joined(parts: readonly Uint32Array[]): Uint32Array {
  const whole = new Uint32Array(parts.reduce((sum, { length }) => sum + length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

/** `offset` is where these bytes lie in their log. */
function readPart(bytes: Buffer, offset: number, before: Catalog | undefined): Catalog {
  let lines = before?.lines ?? 0;
  const { ids, hides, faults }: Pick<Catalog, "ids" | "hides" | "faults"> = { ids: [], hides: [], faults: [] };
  const rows: number[] = [];
  const bags: Uint32Array[] = [];
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    end = bytes.indexOf(NEWLINE, start);
    if (end < 0) end = bytes.length;
    const line = bytes.toString("utf8", start, end).trim();
    lines++;
    if (line === "") continue;
    const record = readLine(line);
    if (typeof record === "string") {
      faults.push({ line: lines, cause: record });
      continue;
    }
    const bag = bagOf(countNoteTerms(record.type === "note" ? wordsOf(record) : ""));
    const hidden = hiddenBy(record);
    if (hidden) hides.push(hidden);
    ids.push(record.id);
    rows.push(offset + start, offset + end, Math.max(0, Date.parse(record.at) / 1000), traitsOf(record), bag.length);
    bags.push(bag);
  }
  return { ids, rows: Uint32Array.from(rows), terms: joined(bags), hides, faults, lines };
}

function wordsIn(bytes: Uint8Array): Uint32Array {
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

/** Tells a log that was edited from one that was only added to. An edit further back shifts these bytes. */
function checksumOf(log: Log, covered: number): string {
  return `${log.identity} ${crc32(log.slice(Math.max(0, covered - CHECKED_BYTES), covered))}`;
}

function load(log: Log, cache: string): (Catalog & Head) | undefined {
  const [rows, terms, head] = ["rows", "terms", "head"].map(readPacked(cache).valueOf);
  if (!rows || !terms || !head) return undefined;
  const stored = { ...fromJson<Head>(head), rows: wordsIn(rows), terms: wordsIn(terms) };
  return stored.covered <= log.size && checksumOf(log, stored.covered) === stored.checksum ? stored : undefined;
}

function save(log: Log, cache: string, parts: readonly Catalog[], covered: number): void {
  const head: Head = {
    ids: parts.flatMap(({ ids }) => ids),
    hides: parts.flatMap(({ hides }) => hides),
    faults: parts.flatMap(({ faults }) => faults),
    lines: parts.at(-1)?.lines ?? 0,
    covered,
    checksum: checksumOf(log, covered),
  };
  const values = {
    rows: joined(parts.map(({ rows }) => rows)),
    terms: joined(parts.map(({ terms }) => terms)),
    head: JSON.stringify(head),
  };
  writePacked(cache, new Map(Object.entries(values).map(([name, value]) => [name, toBytes(value)])));
}

/** The parts that cover the log, in order. */
export function catalogOf(log: Log, cache: string): Catalog[] {
  const stored = log.size > LONGEST_TAIL_BYTES ? load(log, cache) : undefined;
  const from = stored?.covered ?? 0;
  const tail = log.slice(from, log.size);
  // The last line may still be being written.
  const whole = tail.lastIndexOf(NEWLINE) + 1;
  const parts = [...(stored ? [stored] : []), readPart(tail.subarray(0, whole), from, stored)];
  if (whole > LONGEST_TAIL_BYTES) save(log, cache, parts, from + whole);
  return [...parts, readPart(tail.subarray(whole), from + whole, parts.at(-1))];
}
