// One file for each kind of result, replaced by rename. Keys name content, so racing writers can lose an entry but
// never store a wrong one, and no lock is needed.
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { bestEffort } from "../core/errors.js";
import { listFolder } from "../core/files.js";
import { NOTHING_PACKED, readPacked, toBytes, writePacked } from "../core/packed.js";
import type { Repo } from "../git/repo.js";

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

export function openCache(repo: Repo, name: CacheName, { force = false } = {}): Cache {
  const folder = join(repo.state, "cache", "codemap");
  const stored = force ? NOTHING_PACKED : readPacked(join(folder, name));
  const fresh = new Map<string, Uint8Array>();
  const lasting = new Map<string, Uint8Array>();
  let saved = 0;
  return {
    has: (key) => fresh.has(key) || stored.positions.has(key),
    get: (key) => fresh.get(key) ?? stored.valueOf(key),
    set(key, value, lasts = true) {
      const bytes = toBytes(value);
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
      writePacked(join(folder, name), kept);
      bestEffort(() => sweep(folder));
    },
  };
}

/** Removes the drafts of writers that were killed. */
function sweep(folder: string): void {
  for (const name of listFolder(folder).filter((entry) => !(entry in SPARE_BYTES))) {
    if (Date.now() - statSync(join(folder, name)).mtimeMs > ABANDONED_AFTER_MS) rmSync(join(folder, name));
  }
}
