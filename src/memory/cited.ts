// The files that a note cites, and whether they have changed since.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { bestEffort, LhError } from "../core/errors.js";
import { pathWithin, realPath } from "../core/files.js";
import { remembered } from "../core/once.js";
import { findRepo, type Repo } from "../git/repo.js";
import type { Note } from "./record.js";

export const ABSENT = "absent";
const LARGEST_READ_BYTES = 2 ** 24;

/** The same in every clone, whatever its line endings. */
function contentOf(root: string, path: string): string | undefined {
  const place = realPath(join(root, path));
  // A note from elsewhere may name any path.
  if (pathWithin(root, place) === undefined) return undefined;
  const entry = statSync(place);
  if (!entry.isFile()) return "folder";
  if (entry.size > LARGEST_READ_BYTES) return `${entry.size} bytes`;
  const text = readFileSync(place, "latin1").replaceAll("\r\n", "\n");
  // Loaded only now, as most recalls read no file.
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text, "latin1").digest("hex").slice(0, 12);
}

export function digestFile(root: string, path: string): string {
  return bestEffort(() => contentOf(root, path)) ?? ABSENT;
}

/** A path as typed: from `cwd`, else from the top of the repository. It may lie in any of its worktrees. */
function locate(repo: Repo, cwd: string, given: string): { root: string; path: string } {
  const typed = given.replaceAll("\\", "/").replace(/:\d+(?:[-:]\d+)?$|\/\*\*$/, "");
  const place = realPath([resolve(cwd, typed), resolve(repo.root, typed)].find(existsSync) ?? resolve(cwd, typed));
  const holder = existsSync(place) && !statSync(place).isDirectory() ? findRepo(resolve(place, "..")) : undefined;
  const root = holder?.state === repo.state ? holder.root : repo.root;
  const path = pathWithin(root, place);
  if (path) return { root, path };
  throw new LhError("usage", `${given} is not a file in this repository`, "Cite files by their path within it");
}

export function citeFiles(repo: Repo, cwd: string, given: readonly string[]): Record<string, string> {
  const paths = given.flatMap((path) => (existsSync(resolve(cwd, path)) ? path : path.split(/, ?/).filter(Boolean)));
  const places = paths.map((path) => locate(repo, cwd, path));
  return Object.fromEntries(places.map(({ root, path }) => [path, digestFile(root, path)]));
}

/** Makes the function that lists a note's changed files. It reads each file once. */
export function changeFinder(root: string): (note: Note) => string[] {
  const digestNow = remembered((path: string) => digestFile(root, path));
  return ({ files = {} }) => Object.keys(files).filter((path) => digestNow(path) !== files[path]);
}
