// One file for each kind of result, replaced by rename. Keys name content, so racing writers can lose an entry but
// never store a wrong one, and no lock is needed.
import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { errorCode } from "../core/errors.js";
import { listFolder, writeAtomic } from "../core/files.js";
import { BUILD } from "../core/version.js";
import type { Repo } from "../git/repo.js";

const CHECKSUM_SEED = crc32(BUILD);
const HEADER_BYTES = 8;
const ABANDONED_AFTER_MS = 600_000;

/** Room for entries that the current tree does not need: those of other worktrees, branches and options. */
const SPARE_BYTES = { answers: 2 ** 19, standings: 2 ** 21, ties: 2 ** 22, outlines: 2 ** 23, terms: 2 ** 23 };

export type CacheName = keyof typeof SPARE_BYTES;

export interface Cache {
  has(key: string): boolean;
  /** It starts on a word for as long as all values are whole words. */
  get(key: string): Uint8Array | undefined;
  /** An entry that does not `last` serves this process alone. */
  set(key: string, value: ArrayBufferView | string, lasts?: boolean): void;
  /** Writes what was set, what is `needed`, and the most recent of the rest. Does nothing if nothing is new. */
  save(needed?: () => Iterable<string>): void;
}

/** A key of 64 bits, which is quicker to make than a cryptographic library is to load. */
export function fingerprint(text: string): string {
  const bytes = Buffer.from(text);
  return `${crc32(bytes)}-${crc32(bytes.reverse())}`;
}

export function fromJson<T>(stored: Uint8Array): T {
  return JSON.parse(Buffer.from(stored.buffer, stored.byteOffset, stored.length).toString()) as T;
}

export function openCache(repo: Repo, name: CacheName, { force = false } = {}): Cache {
  const folder = join(repo.state, "cache", "codemap");
  const stored = decode(force ? undefined : bestEffort(() => readFileSync(join(folder, name))));
  const fresh = new Map<string, Uint8Array>();
  const lasting = new Map<string, Uint8Array>();
  let saved = 0;
  return {
    has: (key) => fresh.has(key) || stored.positions.has(key),
    get: (key) => fresh.get(key) ?? stored.valueOf(key),
    set(key, value, lasts = true) {
      const bytes =
        typeof value === "string"
          ? Buffer.from(value)
          : new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
      fresh.set(key, bytes);
      if (lasts) lasting.set(key, bytes);
    },
    save(needed = () => []) {
      if (lasting.size === saved) return;
      saved = lasting.size;
      const kept = new Map(lasting);
      const keep = (key: string): number => {
        const value = kept.has(key) ? undefined : stored.valueOf(key);
        if (value !== undefined) kept.set(key, value);
        return value === undefined ? 0 : key.length + value.length;
      };
      for (const key of needed()) keep(key);
      let room = SPARE_BYTES[name];
      for (const key of stored.positions.keys()) {
        room -= keep(key);
        if (room >= 0) continue;
        kept.delete(key);
        break;
      }
      bestEffort(() => writeAtomic(join(folder, name), encode(kept)));
      bestEffort(() => sweep(folder));
    },
  };
}

/** A sandbox may make git's folder read-only. That costs time, and must not cost the answer. */
function bestEffort<T>(access: () => T): T | undefined {
  try {
    return access();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}

/** Removes the drafts of writers that were killed. */
function sweep(folder: string): void {
  for (const name of listFolder(folder).filter((entry) => !(entry in SPARE_BYTES))) {
    if (Date.now() - statSync(join(folder, name)).mtimeMs > ABANDONED_AFTER_MS) rmSync(join(folder, name));
  }
}

/** A checksum, the length of the directory, the directory as JSON, then the values end to end from a word boundary. */
function encode(entries: ReadonlyMap<string, Uint8Array>): Buffer {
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
  return file;
}

/** A file that is damaged, or from another build of lh, fails the checksum and reads as empty. */
function decode(file: Buffer | undefined): {
  positions: Map<string, number>;
  valueOf(key: string): Uint8Array | undefined;
} {
  const positions = new Map<string, number>();
  if (!file || file.length < HEADER_BYTES || file.readUInt32LE(0) !== crc32(file.subarray(4), CHECKSUM_SEED)) {
    return { positions, valueOf: () => undefined };
  }
  const start = HEADER_BYTES + file.readUInt32LE(4);
  const [keys, ends] = JSON.parse(file.toString("utf8", HEADER_BYTES, start)) as [string[], number[]];
  const [buffer, values] = [file.buffer, file.byteOffset + start];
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
