// What work in the user's checkout starts from.
import { existsSync } from "node:fs";
import { hasMark } from "../git/reflog.js";
import { commitTree, findCommit, headCommit } from "../git/refs.js";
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

/** The files that a run has changed, for when it is given up. */
export function filesLeftBy(run: FastRun): string[] | undefined {
  try {
    return changesBetween(run.checkout, followedBase(run).base, snapshot(run.checkout)).map(({ path }) => path);
  } catch {
    // A checkout that is broken or gone must not keep its run open.
    return undefined;
  }
}

function isGoingOn(repo: Repo, run: FastRun, session: string | undefined): boolean {
  if (session !== undefined && sessionsOf(repo, run).length > 0) return hasSession(repo, run, session);
  return Date.now() - Date.parse(endOf(repo, run)?.at ?? "") < SAME_SITTING_MS;
}

/** A checkout that was moved is known by its log. */
function workedIn({ checkout, mark }: FastRun, root: string): boolean {
  return checkout === root || (mark !== undefined && !existsSync(checkout) && hasMark(root, mark));
}

/** The working tree without what this session changed and gave up on, which must not become an old failure. */
export function startAfterGivingUp(
  repo: Repo,
  session: string | undefined,
): Pick<FastRun, "base" | "since"> | undefined {
  const { root } = repo;
  const last = allRuns(repo).findLast(
    (run): run is FastRun => run.kind === "fast" && isGoingOn(repo, run, session) && workedIn(run, root),
  );
  const own = new Set(last && endOf(repo, last)?.files);
  // No ref holds an ended run's base, so git may have collected it.
  const base = own.size > 0 && [last?.base, last?.head].find((id) => id && findCommit(root, id));
  if (!last || !base) return undefined;
  const [before, now] = [followedBase({ ...last, checkout: root, base }).base, snapshot(root)];
  const unproven = changesBetween(root, before, now).filter(({ path }) => own.has(path));
  return { base: snapshotCommit(root, overlay(root, now, unproven, "before")), since: last.since ?? last.startedAt };
}
