// Set-up changes files only through here. Each change is recorded before it is made, so that undo.ts can take it back.
import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { errorMessage, LhError } from "../core/errors.js";
import { pathWithin, readBytes, realPath, writeAtomic } from "../core/files.js";
import { digest } from "../core/hash.js";
import { hasEntry, isJsonObject, type JsonEntry, withEntry } from "../core/json-edit.js";
import { appendRecord } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import type { HostName } from "../hosts/detect.js";

/** What a change belongs to. A host's part is its grant. */
export type Part = "config" | "layer" | "hook" | "context7" | HostName;

/** What lh put into a file that is not only its own: some text, or entries of JSON. */
type Addition = string | JsonEntry[];

/** Paths in the checkout are kept from its top, so that the record survives a move. */
export type Change = { part: Part; path: string } & (
  | { type: "folder" }
  | { type: "moved"; to: string }
  /** `before` is in base64, and left out where there was no file. */
  | { type: "written"; before?: string; after: string; added?: Addition }
);

export interface Edit {
  part: Part;
  file: string;
  /** Undefined removes the file. */
  content: Buffer | undefined;
  added?: Addition;
  /** For a new file. */
  mode?: number;
}

/** A repository, or a folder that keeps the record for several. */
export type Keeper = Pick<Repo, "state">;

export function changesPath(repo: Keeper): string {
  return join(repo.state, "setup", "changes.ndjson");
}

export function shownPath(repo: Repo, file: string): string {
  return pathWithin(repo.root, file) ?? file;
}

/** git may turn a file's line ends, and that is nobody's edit. */
export function contentDigest(content: Buffer | undefined): string {
  return digest(content?.toString("latin1").replaceAll("\r\n", "\n"));
}

function storedPath(repo: Repo, file: string): string {
  return pathWithin(repo.main, file) ?? file;
}

export function record(repo: Keeper, change: Change): void {
  // It holds copies of settings, which may be private.
  mkdirSync(repo.state, { recursive: true });
  mkdirSync(dirname(changesPath(repo)), { recursive: true, mode: 0o700 });
  appendRecord(changesPath(repo), change);
}

/** Through a link, and keeping the file's mode. */
export function putContent(file: string, content: Buffer | undefined, mode?: number): void {
  if (content === undefined) rmSync(file, { force: true });
  else writeAtomic(realPath(file), content, statSync(file, { throwIfNoEntry: false })?.mode ?? mode);
}

export function writeFile(repo: Repo, { part, file, content, added, mode }: Edit): void {
  const missing = (folder: string): string[] => (existsSync(folder) ? [] : [...missing(dirname(folder)), folder]);
  for (const folder of missing(dirname(file))) record(repo, { type: "folder", part, path: storedPath(repo, folder) });
  const before = readBytes(file)?.toString("base64");
  record(repo, { type: "written", part, path: storedPath(repo, file), before, after: contentDigest(content), added });
  putContent(file, content, mode);
}

export function moveFile(repo: Repo, part: Part, from: string, to: string): void {
  record(repo, { type: "moved", part, path: storedPath(repo, from), to: storedPath(repo, to) });
  renameSync(from, to);
}

/** Undefined when the file has them all. */
export function planJsonEdit(part: Part, file: string, entries: readonly JsonEntry[]): Edit | undefined {
  const present = readBytes(file)?.toString() ?? "";
  const text = present.trim() ? present : "{}\n";
  const leftAlone = (why: string): LhError =>
    new LhError("usage", `${file} ${why}, so it was left alone`, "Correct that file, then run the command again");
  if (!isJsonObject(text)) throw leftAlone("is not a valid JSON object");
  const added = entries.filter((entry) => !hasEntry(text, entry));
  if (added.length === 0) return undefined;
  try {
    return { part, file, content: Buffer.from(added.reduce(withEntry, text)), added };
  } catch (error) {
    throw leftAlone(`has an unexpected shape (${errorMessage(error)})`);
  }
}
