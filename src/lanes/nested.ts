// A tree holds only the commit id of a submodule or a repository inside the lane, so their work needs saving apart.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gitFields, tryGit } from "../git/git.js";
import { findCommit } from "../git/refs.js";
import { openRepo } from "../git/repo.js";
import type { Lane } from "./store.js";

const GITLINK = /^160000 commit (\w+)\t(.*)/s;

/** Those in `tree` with edits, a stash, a side branch, or with a commit that the checkout's copy lacks. */
export function nestedWork(lane: Lane, tree: string): string[] {
  const links = gitFields(lane.path, ["ls-tree", "-r", "-z", tree]).flatMap((entry) => {
    const [, commit, path] = GITLINK.exec(entry) ?? [];
    return commit && path && existsSync(join(lane.path, path, ".git")) ? { commit, path } : [];
  });
  const isEdited = (path: string): boolean =>
    gitFields(join(lane.path, path), ["-c", "core.fsmonitor=false", "status", "--porcelain", "-z"]).length > 0;
  const hasOtherCommits = (path: string): boolean =>
    tryGit(join(lane.path, path), ["rev-list", "-1", "--all", "--not", "--remotes", "--tags", "HEAD"]).stdout.length >
    0;
  const isKnown = (path: string, commit: string): boolean =>
    tryGit(lane.path, ["rev-parse", `${lane.base}:${path}`])
      .stdout.toString()
      .trim() === commit ||
    (existsSync(join(lane.checkout, path, ".git")) && findCommit(join(lane.checkout, path), commit) !== undefined);
  return links
    .filter(({ path, commit }) => !isKnown(path, commit) || isEdited(path) || hasOtherCommits(path))
    .map(({ path }) => path);
}

/** Copies one to `folder` as a repository that stands alone. The checkout's copy gets its commits, which a merge may name. */
export function keepNested(lane: Lane, path: string, folder: string): void {
  const [from, to, theirs] = [lane.path, folder, lane.checkout].map((root) => join(root, path)) as [
    string,
    string,
    string,
  ];
  cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  rmSync(join(to, ".git"), { recursive: true, force: true });
  cpSync(openRepo(from).gitDir, join(to, ".git"), { recursive: true, verbatimSymlinks: true });
  tryGit(folder, ["config", "--file", join(to, ".git", "config"), "--unset", "core.worktree"]);
  if (!existsSync(join(theirs, ".git"))) return;
  tryGit(theirs, [
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-write-fetch-head",
    from,
    `HEAD:refs/lh/saved/${findCommit(from, "HEAD")}`,
  ]);
}
