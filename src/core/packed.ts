// The file format of a cache: named values behind a checksum. A cache that cannot be read or written costs only time.
import { readFileSync } from "node:fs";
import { crc32 } from "node:zlib";
import { bestEffort } from "./errors.js";
import { writeAtomic } from "./files.js";
import { BUILD } from "./version.js";

const CHECKSUM_SEED = crc32(BUILD);
const HEADER_BYTES = 8;

export interface Packed {
  positions: Map<string, number>;
  /** It starts on a word for as long as all values before it are whole words. */
  valueOf(key: string): Uint8Array | undefined;
}

export const NOTHING_PACKED: Packed = { positions: new Map(), valueOf: () => undefined };

export function toBytes(value: ArrayBufferView | string): Uint8Array {
  return typeof value === "string"
    ? Buffer.from(value)
    : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

export function fromJson<T>(stored: Uint8Array): T {
  return JSON.parse(Buffer.from(stored.buffer, stored.byteOffset, stored.length).toString()) as T;
}

/** A checksum, the length of the directory, the directory as JSON, then the values end to end from a word boundary. */
export function writePacked(path: string, entries: ReadonlyMap<string, Uint8Array>): void {
  const values = [...entries.values()];
  let end = 0;
  const ends = values.map(({ length }) => {
    end += length;
    return end;
  });
  const json = JSON.stringify([[...entries.keys()], ends]);
  const directory = Buffer.from(json + " ".repeat(-Buffer.byteLength(json) & 3));
  const file = Buffer.concat([Buffer.alloc(HEADER_BYTES), directory, ...values]);
  file.writeUInt32LE(directory.length, 4);
  file.writeUInt32LE(crc32(file.subarray(4), CHECKSUM_SEED), 0);
  bestEffort(() => writeAtomic(path, file));
}

/** A file that is damaged, or from another build of lh, fails the checksum and reads as empty. */
export function readPacked(path: string): Packed {
  const file = bestEffort(() => readFileSync(path));
  if (!file || file.length < HEADER_BYTES || file.readUInt32LE(0) !== crc32(file.subarray(4), CHECKSUM_SEED))
    return NOTHING_PACKED;
  const start = HEADER_BYTES + file.readUInt32LE(4);
  const [keys, ends] = JSON.parse(file.toString("utf8", HEADER_BYTES, start)) as [string[], number[]];
  const [buffer, values] = [file.buffer, file.byteOffset + start];
  const positions = new Map<string, number>();
  for (let at = 0; at < keys.length; at++) positions.set(keys[at] as string, at);
  return {
    positions,
    valueOf(key) {
      const at = positions.get(key);
      if (at === undefined) return undefined;
      const from = ends[at - 1] ?? 0;
      return new Uint8Array(buffer, values + from, (ends[at] as number) - from);
    },
  };
}
