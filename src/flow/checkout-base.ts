import { tryGit } from "../git/git.js";
import { hasJumped } from "../git/reflog.js";
import { commitTree, headCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { changesBetween, overlay, snapshot } from "../git/trees.js";
import { allRuns, endOf, type FastRun, hasSession } from "./runs.js";

/** The working tree as a commit, so that the user's own edits are never blamed on the agent. */
export function snapshotCommit(checkout: string, tree = snapshot(checkout)): string {
  return commitTree(checkout, tree, [headCommit(checkout)], "The working tree before lh began");
}

/** The working tree without what this session changed and gave up on, which must not become an old failure. */
export function baseAfterGivingUp(repo: Repo, head: string, session: string | undefined): string | undefined {
  if (session === undefined) return undefined;
  const { root } = repo;
  const last = allRuns(repo).findLast((run): run is FastRun => run.kind === "fast" && run.checkout === root);
  const left = last && hasSession(repo, last, session) && endOf(repo, last)?.left;
  if (!last?.head || !left || [last.base, left].some((id) => tryGit(root, ["cat-file", "-e", id]).status !== 0))
    return undefined;
  const now = snapshot(root);
  const pathsBetween = (from: string, to: string): Set<string> =>
    new Set(changesBetween(root, from, to).map(({ path }) => path));
  const [editedSince, uncommitted] = [pathsBetween(left, now), pathsBetween(head, now)];
  // Once committed, a file may have come with a pull, or have been taken over by the user.
  const jumped = hasJumped(root, last.head);
  const own = changesBetween(root, last.base, left).filter(
    ({ path }) => uncommitted.has(path) || !(jumped || editedSince.has(path)),
  );
  return snapshotCommit(root, overlay(root, now, own, "before"));
}
