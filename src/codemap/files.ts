// One state of the repository, as the map and the graph read it: the working tree, or a tree in git.
import { closeSync, fstatSync, lstatSync, openSync, readSync } from "node:fs";
import { errorCode } from "../core/errors.js";
import { once } from "../core/once.js";
import { gitBytes, hashOf } from "../git/git.js";
import type { ReadFile } from "../git/trees.js";
import { fingerprint } from "./cache.js";

export interface Content {
  /** Undefined for a binary, oversized or unreadable file. */
  text?: string;
  /** False when the file may have changed since it was listed: what it says must not be stored under its id. */
  asListed: boolean;
}

export interface Files {
  /** The git blob id of each file, by its path from the top of the worktree. */
  ids(): ReadonlyMap<string, string>;
  read(path: string): Content;
  /** Where reading many files at once is cheaper. */
  preload?(paths: readonly string[]): void;
}

/** Enough for another thread to read the same files. */
export interface Disk {
  root: string;
  listedAt: number;
}

export interface Worktree extends Files, Disk {
  /** Differs whenever the content does. */
  key: string;
}

/** Larger files are data, not something that a person edits. */
const LARGEST_SOURCE = 1024 * 1024;
const UNREADABLE = ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "ELOOP", "ENAMETOOLONG", "EISDIR"];
/** The coarsest file systems keep time in steps of this. */
const CLOCK_STEP_MS = 2000;
const LISTING = ["ls-files", "-z", "-v", "--stage", "--cached", "--modified", "--others", "--exclude-standard"];
// An entry is "<tag> <mode> <id> <stage>\t<path>", or "? <path>". An edited file comes a second time, with another tag.
const NOT_A_CLEAN_FILE = /\0(?!H 100)(?:\? |[^\t]*\t)([^\0]+)/g;

function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (UNREADABLE.includes(errorCode(error) ?? "")) return undefined;
    throw error;
  }
}

/** Undefined for anything but a regular file, so that links are never followed and pipes never opened. */
export function sizeOf(root: string, path: string): number | undefined {
  const entry = unlessUnreadable(() => lstatSync(`${root}/${path}`));
  return entry?.isFile() ? entry.size : undefined;
}

const scratch = once(() => Buffer.allocUnsafeSlow(LARGEST_SOURCE + 1));

/** `bytes` last until the next call. */
function readSmallFile(root: string, path: string): { bytes?: Buffer; changedAt: number } | undefined {
  return unlessUnreadable(() => {
    const file = openSync(`${root}/${path}`, "r");
    try {
      const length = readSync(file, scratch());
      return {
        bytes: length > LARGEST_SOURCE ? undefined : scratch().subarray(0, length),
        changedAt: fstatSync(file).ctimeMs,
      };
    } finally {
      closeSync(file);
    }
  });
}

/** Git's own hash, so that committing an edit does not make it look new. */
function idOf(bytes: Buffer | undefined, anyId = ""): string {
  // Loaded late, as a clean tree has no need of it.
  const hash = process.getBuiltinModule("node:crypto").createHash(hashOf(anyId));
  return bytes ? hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex") : "unread";
}

function unlessBinary(text: string | undefined): string | undefined {
  return text === undefined || text.length > LARGEST_SOURCE || text.slice(0, 8000).includes("\0") ? undefined : text;
}

const decoder = once(() => new TextDecoder());

export function readFromDisk({ root, listedAt }: Disk, path: string, id: string | undefined): Content {
  const { bytes, changedAt = Number.POSITIVE_INFINITY } = readSmallFile(root, path) ?? {};
  // The hash alone would not do: git may have converted the line ends.
  const asListed = changedAt < listedAt - CLOCK_STEP_MS || idOf(bytes, id) === id;
  return { text: unlessBinary(bytes && decoder().decode(bytes)), asListed };
}

/** Tracked and untracked files as they stand, sorted. Reads only those that git cannot vouch for. */
export function listWorktree(root: string): Worktree {
  const disk = { root, listedAt: Date.now() };
  const output = gitBytes(root, LISTING);
  const listing = `\0${output}`;
  const anyId = /\0H \d+ (\w+)/.exec(listing)?.[1];
  const edited = new Map<string, string | undefined>();
  for (const [, path = ""] of listing.matchAll(NOT_A_CLEAN_FILE)) {
    // A name that is not UTF-8 cannot be opened by its text, and is still counted.
    const isFile = sizeOf(root, path) !== undefined || path.includes("\ufffd");
    edited.set(path, isFile ? idOf(readSmallFile(root, path)?.bytes, anyId) : undefined);
  }
  const ids = once(() => {
    const entries: [string, string][] = [];
    for (const entry of listing.split("\0")) {
      const tab = entry.indexOf("\t");
      const path = entry.slice(tab + 1);
      if (entry.startsWith("H 100") && !edited.has(path)) entries.push([path, entry.slice(9, tab - 2)]);
    }
    for (const [path, id] of edited) if (id !== undefined) entries.push([path, id]);
    return new Map(entries.sort((one, other) => (one[0] < other[0] ? -1 : 1)));
  });
  const key = fingerprint(listing + [...edited.values()].join());
  return { ...disk, key, ids, read: (path) => readFromDisk(disk, path, ids().get(path)) };
}

export function filesOfTree(tree: ReadFile): Files {
  return {
    ids: () => tree.ids?.() ?? new Map(),
    read: (path) => ({ text: unlessBinary(tree(path)), asListed: true }),
    preload: tree.preload,
  };
}
