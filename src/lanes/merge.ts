// The git side of merging a lane. Whether it may merge is decided in flow/.
import { gitFailure, gitFields, tryGit } from "../git/git.js";
import { commitTree, identity, mergeTrees, treeOf } from "../git/refs.js";
import type { Lane } from "./store.js";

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
    "--no-verify-signatures",
    ...(FAVOURS[strategy] ? [FAVOURS[strategy]] : []),
    target,
  ];
  const result = tryGit(lane.path, args, { env: identity(lane.path) });
  const conflicts = gitFields(lane.path, ["diff", "--name-only", "--diff-filter=U", "-z"]);
  if (result.status !== 0 && conflicts.length === 0) throw gitFailure(lane.path, args, result);
  return conflicts;
}

/** Lays the lane's commits on a target that has lost their `base`. If they conflict, the lane stays as it was. */
export function replayOnto(lane: Lane, base: string, target: string): boolean {
  const options = { env: identity(lane.path) };
  const flags = ["--quiet", "--no-autostash", "--no-update-refs", "--no-gpg-sign"];
  if (tryGit(lane.path, ["rebase", ...flags, "--onto", target, base], options).status === 0) return true;
  tryGit(lane.path, ["rebase", "--abort"], options);
  return false;
}

/** For a lane that worked in the user's checkout: its own patch, and none of their edits, laid on the target. */
export function transplant(lane: Lane, tree: string, target: string): { tree: string; conflicts: string[] } {
  // Giving both sides the lane's base as their parent makes it the merge base, which git 2.38 cannot be told.
  const side = (content: string): string => commitTree(lane.path, content, [lane.base], "One side of a merge");
  return mergeTrees(lane.path, side(treeOf(lane.path, target)), side(tree));
}
