// Proof is bound to content, so everything here works on git trees and never stages anything in the user's index.
import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync, utimesSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LhError } from "../core/errors.js";
import { readText, writeAtomic } from "../core/files.js";
import { digest } from "../core/hash.js";
import { once } from "../core/once.js";
import { git, gitBytes, gitFields, tryGit } from "./git.js";
import { findRepo } from "./repo.js";

export interface Change {
  path: string;
  status: "added" | "deleted" | "modified";
  /** Mode and object id on each side, as `git update-index --index-info` reads them. */
  before: string;
  after: string;
}

/** Reads one file of a tree; undefined when it has none. */
export interface ReadFile {
  (path: string): string | undefined;
  /** Every file's path, where the reader knows them. */
  list?(): readonly string[];
  /** The object id at each of those paths. */
  ids?(): ReadonlyMap<string, string>;
  /** Reads many files with one process, ahead of their being asked for. */
  preload?(paths: readonly string[]): void;
}

export function withScratchIndex<T>(work: (env: { GIT_INDEX_FILE: string }) => T): T {
  const folder = mkdtempSync(join(tmpdir(), "lh-index-"));
  try {
    return work({ GIT_INDEX_FILE: join(folder, "index") });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** The tree of a worktree as it stands: committed or not, untracked files included, ignored ones not. */
export function snapshot(dir: string): string {
  const repo = findRepo(dir);
  if (repo?.root !== dir)
    throw new LhError("broken", `${dir} is no longer a git worktree`, "To see what is open, run lh lane list");
  return withScratchIndex((env) => {
    const index = join(repo.gitDir, "index");
    if (existsSync(index)) {
      if (repo.root !== repo.main) settleIndex(dir, index);
      // The copy spares hashing every file. It keeps its time, by which git spots an edit made in the same instant.
      const { atime, mtime } = statSync(index);
      copyFileSync(index, env.GIT_INDEX_FILE);
      utimesSync(env.GIT_INDEX_FILE, atime, mtime);
      revealHiddenEdits(dir, env);
    }
    const add = [...snapshotSettings(dir), "add", "--all", "--sparse"];
    if (tryGit(dir, add, { env }).status !== 0) {
      linkUnbornRepositories(dir, env);
      git(dir, add, { env });
    }
    return git(dir, ["write-tree"], { env });
  });
}

/** git will not add a nested repository that has no commit. A made-up id lets it be judged and saved like any other. */
function linkUnbornRepositories(dir: string, env: Record<string, string>): void {
  const nested = gitFields(dir, ["ls-files", "-z", "--others", "--exclude-standard"], { env }).filter((path) =>
    path.endsWith("/"),
  );
  const id = git(dir, ["hash-object", "--stdin"], { input: "" });
  const input = nested.map((path) => `160000 ${id}\t${path.slice(0, -1)}\0`).join("");
  git(dir, ["update-index", "-z", "--index-info"], { env, input });
}

/** git rehashes every file that is as new as the index, which in a fresh worktree is all of them, until a refresh. */
export function settleIndex(dir: string, index: string): void {
  const marker = `${index}.lh-settled`;
  const written = statSync(index).mtimeMs;
  if (Date.now() - written < 1000 || readText(marker) === String(written)) return;
  if (tryGit(dir, ["update-index", "-q", "--refresh"]).status === 0)
    writeAtomic(marker, String(statSync(index).mtimeMs));
}

export function snapshotSettings(dir: string): string[] {
  return ["-c", "core.fsmonitor=false", "-c", "core.safecrlf=false", ...modeSetting(dir)];
}

/** In a linked worktree a changed mode counts whatever core.fileMode says, wherever the file system keeps modes. */
function modeSetting(dir: string): string[] {
  const marker = statSync(join(dir, ".git"));
  const keepsModes = process.platform !== "win32" && marker.isFile() && (marker.mode & 0o100) === 0;
  return keepsModes ? ["-c", "core.fileMode=true"] : [];
}

/** git does not look at a file marked assume-unchanged or skip-worktree. One that a sparse checkout omits stays so. */
function revealHiddenEdits(dir: string, env: Record<string, string>): void {
  const hidden = gitFields(dir, ["ls-files", "-z", "-v"], { env })
    .filter((entry) => /^[a-z]/.test(entry) || (entry.startsWith("S") && existsSync(join(dir, entry.slice(2)))))
    .map((entry) => `${entry.slice(2)}\0`);
  if (hidden.length === 0) return;
  for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"]) {
    git(dir, ["update-index", flag, "-z", "--stdin"], { env, input: hidden.join("") });
  }
}

/** A rename is a deletion and an addition, so that both its ends are judged. */
export function changesBetween(cwd: string, from: string, to: string): Change[] {
  const fields = gitFields(cwd, ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", from, to]);
  const changes: Change[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, newMode, oldId, newId, letter] = (fields[at] ?? "").slice(1).split(" ");
    const status = letter === "A" ? "added" : letter === "D" ? "deleted" : "modified";
    changes.push({ path: fields[at + 1] ?? "", status, before: `${oldMode} ${oldId}`, after: `${newMode} ${newId}` });
  }
  return changes;
}

function pairsBetween(cwd: string, from: string, to: string, options: readonly string[]): [was: string, is: string][] {
  const fields = gitFields(cwd, ["diff-tree", "-r", "-z", "--name-status", "--diff-filter=RC", ...options, from, to]);
  return fields.flatMap((_, at) => (at % 3 === 0 ? [[fields[at + 1] ?? "", fields[at + 2] ?? ""]] : []));
}

/** The new path of each file that was moved, by its old one. */
export function renamesBetween(cwd: string, from: string, to: string): Map<string, string> {
  return new Map(pairsBetween(cwd, from, to, ["--find-renames"]));
}

/** The old path of each file that was moved, or split off from one that changed, by its new one. */
export function originsBetween(cwd: string, from: string, to: string): Map<string, string> {
  return new Map(pairsBetween(cwd, from, to, ["--find-copies=30%"]).map(([was, is]) => [is, was]));
}

export function patchId(changes: readonly Change[]): string {
  return digest(changes);
}

/** A tree with one side of some changes laid over it. */
export function overlay(cwd: string, tree: string, changes: readonly Change[], side: "before" | "after"): string {
  return withScratchIndex((env) => {
    git(cwd, ["read-tree", tree], { env });
    const input = changes.map((change) => `${change[side]}\t${change.path}\0`).join("");
    git(cwd, ["update-index", "-z", "--index-info"], { env, input });
    return git(cwd, ["write-tree"], { env });
  });
}

/** Turns a folder's files from one tree, which is how they stand, into another. Its index and HEAD are left alone. */
export function replaceFiles(dir: string, from: string, to: string): void {
  withScratchIndex((env) => {
    git(dir, ["read-tree", from], { env });
    git(dir, ["read-tree", "--reset", "-u", to], { env });
  });
}

export function blobTexts(cwd: string, ids: readonly string[]): [id: string, text: string][] {
  const output = gitBytes(cwd, ["cat-file", "--batch"], { input: `${ids.join("\n")}\n` });
  let at = 0;
  return ids.map((id) => {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new LhError("broken", `git cannot read object ${id}`, "To see why, run git fsck");
    at = start + size + 1;
    return [id, new TextDecoder().decode(output.subarray(start, start + size))];
  });
}

type Listing = () => Map<string, string>;

export function listBlobs(cwd: string, tree: string): Map<string, string> {
  const blobs = new Map<string, string>();
  for (const entry of gitFields(cwd, ["ls-tree", "-r", "-z", "--full-tree", tree])) {
    const tab = entry.indexOf("\t");
    if (entry.startsWith("blob", 7)) blobs.set(entry.slice(tab + 1), entry.slice(12, tab));
  }
  return blobs;
}

/** Lists the tree once, so that asking for a file that is not there starts no process. */
export function treeReader(cwd: string, tree: string): ReadFile {
  return blobReader(
    cwd,
    once(() => listBlobs(cwd, tree)),
    new Map(),
  );
}

function blobReader(cwd: string, blobs: Listing, texts: Map<string, string>): ReadFile {
  const preload = (paths: readonly string[]): void => {
    const ids = paths.flatMap((path) => blobs().get(path) ?? []).filter((id) => !texts.has(id));
    if (ids.length > 0) for (const [id, text] of blobTexts(cwd, ids)) texts.set(id, text);
  };
  const read = (path: string): string | undefined => {
    preload([path]);
    return texts.get(blobs().get(path) ?? "");
  };
  return Object.assign(read, { list: () => [...blobs().keys()], ids: blobs, preload });
}

export interface Sides {
  before: ReadFile;
  after: ReadFile;
  changes: readonly Change[];
}

export function sidesBetween(cwd: string, from: string, to: string): Sides {
  const changes = changesBetween(cwd, from, to);
  const before = once(() => listBlobs(cwd, from));
  const after = once(() => {
    const blobs = new Map(before());
    for (const { path, after: entry } of changes) {
      if (/^1[02]0/.test(entry)) blobs.set(path, entry.slice("100644 ".length));
      else blobs.delete(path);
    }
    return blobs;
  });
  // Most files are the same on both sides.
  const texts = new Map<string, string>();
  return { before: blobReader(cwd, before, texts), after: blobReader(cwd, after, texts), changes };
}

export function diffText(cwd: string, from: string, to: string): string {
  return git(cwd, ["diff-tree", "-r", "-p", "--find-renames", "--no-ext-diff", from, to]);
}
