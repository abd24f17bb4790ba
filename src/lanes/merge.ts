// The git side of merging a lane. Whether it may merge is decided in flow/.

import { factsOf } from "../core/ledger.js";
import { gitFailure, gitFields, tryGit } from "../git/git.js";
import { commitTree, identity, isAncestor, treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { type Lane, laneFacts } from "./store.js";

export type MergeStrategy = "merge" | "squash" | "ours" | "theirs";

/** The names are git's for merging the lane into its target. Here the merge runs the other way. */
const FAVOURS: Partial<Record<MergeStrategy, string>> = { ours: "-Xtheirs", theirs: "-Xours" };

/** Brings the target into a lane whose work is committed. Returns the files that conflict, left marked. */
export function bringIn(lane: Lane, target: string, strategy: MergeStrategy): string[] {
  const args = [
    "merge",
    "--quiet",
    "--no-ff",
    "--no-commit",
    "--no-autostash",
    ...(FAVOURS[strategy] ? [FAVOURS[strategy]] : []),
    target,
  ];
  const result = tryGit(lane.path, args, { env: identity(lane.path) });
  const conflicts = gitFields(lane.path, ["diff", "--name-only", "--diff-filter=U", "-z"]);
  if (result.status !== 0 && conflicts.length === 0) throw gitFailure(lane.path, args, result);
  return conflicts;
}

/** The newest commit of its target that lh has brought into the lane, and that is still there. */
export function lastBrought(repo: Repo, lane: Lane): string | undefined {
  const isIn = (commit: string): boolean =>
    ["HEAD", "MERGE_HEAD"].some(
      (side) => tryGit(lane.path, ["merge-base", "--is-ancestor", commit, side]).status === 0,
    );
  return factsOf(laneFacts(repo, lane), "bringing").findLast(({ tip }) => isIn(tip))?.tip;
}

/**
 * Undefined unless the target was amended, rebased or reset since the lane last had it. Then, a commit with the
 * target's files that follows what the lane had: merging it takes out of the lane what was taken off the target.
 */
export function standInFor(repo: Repo, lane: Lane, head: string, tip: string): string | undefined {
  const had = lastBrought(repo, lane) ?? lane.sharedBase ?? lane.base;
  if (had === tip || isAncestor(lane.path, had, tip) || !isAncestor(lane.path, had, head)) return undefined;
  return commitTree(lane.path, treeOf(lane.path, tip), [had, tip], `${lane.target}, rewritten`);
}
