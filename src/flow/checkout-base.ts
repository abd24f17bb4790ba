// What work in the user's checkout is judged from.
import { changeOfBranch, hasOnlyCommitted, sharedWith, untouched, writtenIn } from "../git/arrivals.js";
import { git, tryGit } from "../git/git.js";
import { movesSince } from "../git/reflog.js";
import { commitTree, headCommit, isAncestor, layOver, mainlines, mergeTrees, OWN_IDENTITY } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { changesBetween, overlay, snapshot } from "../git/trees.js";
import { allRuns, endOf, type FastRun, hasSession, sessionsOf } from "./runs.js";

export interface FollowedBase {
  base: string;
  /** Some commits of other people's could not be taken into it. */
  isStale: boolean;
}

/** What a fast-track run had changed when it was given up: from a commit, to a tree. */
export interface Leavings {
  left: string;
  leftFrom: string;
}

/** Where no session's id tells, whoever starts this soon after a run was given up is taken to be going on with it. */
const SAME_SITTING_MS = 60 * 60_000;

/** The working tree as a commit, so that the user's own edits are never blamed on the agent. */
export function snapshotCommit(checkout: string, tree = snapshot(checkout)): string {
  return commitTree(checkout, tree, [headCommit(checkout)], "The working tree before lh began");
}

/** The same commit every time, since a receipt names it. */
function baseCommit({ checkout, startedAt }: FastRun, tree: string, parents: readonly string[]): string {
  const env = { ...OWN_IDENTITY, GIT_AUTHOR_DATE: startedAt, GIT_COMMITTER_DATE: startedAt };
  return git(checkout, ["commit-tree", tree, ...parents.flatMap((id) => ["-p", id]), "-m", "A run's base"], { env });
}

/** The user's uncommitted edits go along to another branch, where they fit. */
function baseOnBranch(run: FastRun, head: string, tip: string): string {
  const { tree, conflicts } = layOver(run.checkout, head, run.base, tip);
  return conflicts.length > 0 ? tip : baseCommit(run, tree, [tip]);
}

/** The run's base, with what a change of branch, a pull or a rebase has brought, and nothing that the run committed. */
export function followedBase(run: FastRun): FollowedBase {
  const { checkout, head, mark } = run;
  if (head === undefined || mark === undefined) return { base: run.base, isStale: false };
  const moves = movesSince(checkout, mark);
  if (hasOnlyCommitted(checkout, moves)) return { base: run.base, isStale: false };

  const written = writtenIn(moves);
  const landing = changeOfBranch(moves);
  const [tip = head] = untouched(checkout, landing ? [landing] : [], head, written);
  let base = tip === head ? run.base : baseOnBranch(run, head, tip);

  const shared = sharedWith(checkout, mainlines(checkout));
  const arrivals = untouched(checkout, shared, head, written);
  let isStale = shared.some((commit) => !written.has(commit) && !arrivals.includes(commit));
  for (const commit of arrivals.reverse()) {
    if (isAncestor(checkout, commit, base)) continue;
    const { tree, conflicts } = mergeTrees(checkout, base, commit);
    if (conflicts.length > 0) isStale = true;
    else base = baseCommit(run, tree, [base, commit]);
  }
  return { base, isStale };
}

export function leavingsOf(run: FastRun): Leavings | undefined {
  try {
    const { base, isStale } = followedBase(run);
    return { left: snapshot(run.checkout), leftFrom: isStale ? headCommit(run.checkout) : base };
  } catch {
    // A checkout that is broken or gone must not keep its run open.
    return undefined;
  }
}

function isGoingOn(repo: Repo, run: FastRun, endedAt: string, session: string | undefined): boolean {
  if (session !== undefined && sessionsOf(repo, run).length > 0) return hasSession(repo, run, session);
  return Date.now() - Date.parse(endedAt) < SAME_SITTING_MS;
}

/** The working tree without what this session changed and gave up on, which must not become an old failure. */
export function baseAfterGivingUp(repo: Repo, head: string, session: string | undefined): string | undefined {
  const { root } = repo;
  const last = allRuns(repo).findLast((run): run is FastRun => run.kind === "fast" && run.checkout === root);
  const { left, leftFrom = last?.base, at = "" } = (last && endOf(repo, last)) ?? {};
  if (!last || !left || !leftFrom || !isGoingOn(repo, last, at, session)) return undefined;
  if ([leftFrom, left].some((id) => tryGit(root, ["cat-file", "-e", id]).status !== 0)) return undefined;
  const now = snapshot(root);
  const pathsBetween = (from: string, to: string): Set<string> =>
    new Set(changesBetween(root, from, to).map(({ path }) => path));
  const [editedSince, uncommitted] = [pathsBetween(left, now), pathsBetween(head, now)];
  // Once edited and committed, a file may have come with a pull, or have been taken over by the user.
  const own = changesBetween(root, leftFrom, left).filter(
    ({ path }) => uncommitted.has(path) || !editedSince.has(path),
  );
  return snapshotCommit(root, overlay(root, now, own, "before"));
}
