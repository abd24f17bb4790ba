import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { LhError } from "../core/errors.js";
import { readText, realPath } from "../core/files.js";
import { readHome } from "./home.js";

export interface Repo {
  /** The top of the worktree that the command stands in: the user's checkout or a lane. */
  root: string;
  /** That worktree's own git folder. */
  gitDir: string;
  /** The top of the main worktree. */
  main: string;
  /** Where lh keeps its records: shared by all worktrees, and safe from `git clean`. */
  state: string;
}

/** Reads the files that gitrepository-layout(5) describes, because a hook has no time to start git. */
export function findRepo(cwd: string): Repo | undefined {
  for (let root = realPath(resolve(cwd)); ; root = dirname(root)) {
    const gitDir = gitDirOf(root);
    if (gitDir !== undefined) {
      const common = realPath(resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? "."));
      const state = join(common, "lh");
      return {
        root,
        gitDir,
        main: basename(common) === ".git" ? dirname(common) : (firstCheckout(state) ?? root),
        state,
      };
    }
    if (dirname(root) === root) return undefined;
  }
}

/** A bare repository has no main worktree, and a lane cannot stand in for one, since it will be removed. */
function firstCheckout(state: string): string | undefined {
  const home = readHome(state);
  return home?.state === state && gitDirOf(home.main) ? home.main : undefined;
}

const OPERATIONS = {
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  BISECT_LOG: "bisect",
  sequencer: "cherry-pick or revert",
};

/** What git is in the middle of there. */
export function operationIn(dir: string): string | undefined {
  const gitDir = gitDirOf(dir);
  return Object.entries(OPERATIONS).find(
    ([name]) => gitDir && statSync(join(gitDir, name), { throwIfNoEntry: false }),
  )?.[1];
}

export function isMerging(dir: string): boolean {
  return existsSync(join(openRepo(dir).gitDir, "MERGE_HEAD"));
}

/** A worktree's own git folder, even one that has gone. */
export function gitDirOf(root: string): string | undefined {
  const dotGit = join(root, ".git");
  const entry = statSync(dotGit, { throwIfNoEntry: false });
  if (entry === undefined) return undefined;
  if (entry.isDirectory()) return statSync(join(dotGit, "HEAD"), { throwIfNoEntry: false }) && dotGit;
  const pointer = /^gitdir: (.+)/.exec(readText(dotGit) ?? "")?.[1];
  return pointer && resolve(root, pointer.trim());
}

export function openRepo(cwd: string): Repo {
  const repo = findRepo(cwd);
  if (repo) return repo;
  throw new LhError("usage", `${cwd} is not in a git repository`, "Go to your project, or start one with git init");
}
