// What work in the user's checkout starts from.
import { tryGit } from "../git/git.js";
import { commitTree, headCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { changesBetween, overlay, snapshot } from "../git/trees.js";
import { followedBase } from "./followed-base.js";
import { allRuns, endOf, type FastRun, hasSession, sessionsOf } from "./runs.js";

/** Where no session's id tells, whoever starts this soon after a run has ended is taken to be going on with it. */
const SAME_SITTING_MS = 60 * 60_000;

/** The working tree as a commit, so that the user's own edits are never blamed on the agent. */
export function snapshotCommit(checkout: string, tree = snapshot(checkout)): string {
  return commitTree(checkout, tree, [headCommit(checkout)], "The working tree before lh began");
}

/** What a run that is given up has changed: from a commit, to a tree. */
export function leavingsOf(run: FastRun): { leftFrom: string; left: string } | undefined {
  try {
    return { leftFrom: followedBase(run).base, left: snapshot(run.checkout) };
  } catch {
    // A checkout that is broken or gone must not keep its run open.
    return undefined;
  }
}

function isGoingOn(repo: Repo, run: FastRun, session: string | undefined): boolean {
  if (session !== undefined && sessionsOf(repo, run).length > 0) return hasSession(repo, run, session);
  return Date.now() - Date.parse(endOf(repo, run)?.at ?? "") < SAME_SITTING_MS;
}

/** The working tree without what this session changed and gave up on, which must not become an old failure. */
export function startAfterGivingUp(
  repo: Repo,
  session: string | undefined,
): Pick<FastRun, "base" | "since"> | undefined {
  const { root } = repo;
  const last = allRuns(repo).findLast(
    (run): run is FastRun => run.kind === "fast" && run.checkout === root && isGoingOn(repo, run, session),
  );
  const { left, leftFrom = last?.base } = (last && endOf(repo, last)) ?? {};
  if (!last || !left || !leftFrom) return undefined;
  // git collects them after some weeks.
  if ([last.base, leftFrom, left].some((id) => tryGit(root, ["cat-file", "-e", id]).status !== 0)) return undefined;
  const own = new Set(changesBetween(root, leftFrom, left).map(({ path }) => path));
  const now = snapshot(root);
  const unproven = changesBetween(root, followedBase(last).base, now).filter(({ path }) => own.has(path));
  return { base: snapshotCommit(root, overlay(root, now, unproven, "before")), since: last.since ?? last.startedAt };
}
