// A lane's own worktree: making it ready, and the commit that it is judged from.
import { existsSync } from "node:fs";
import { parseConfig } from "../core/config.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { dependencyStamp, installDependencies, prepareCheckout } from "../git/prepare.js";
import { ask, findCommit, isAncestor } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { ignoredBaseline } from "../git/unseen.js";
import { ensureWorktree } from "../git/worktrees.js";
import { lastBrought } from "./merge.js";
import { laneVariables } from "./slots.js";
import { type Lane, laneFacts, laneKey, recordLaneFact } from "./store.js";
import { targetBeforeRebase } from "./taken-off.js";

/** Also finishes a creation that was cut short, and installs again when the lockfile has changed. */
export async function makeReady(repo: Repo, lane: Lane): Promise<void> {
  const ready = lastFact(laneFacts(repo, lane), "ready");
  if (
    ready &&
    existsSync(lane.path) &&
    (lane.branch === undefined || ready.dependencies === dependencyStamp(lane.path))
  )
    return;
  await withLock(repo.state, `ready-${laneKey(lane)}`, () => prepare(repo, lane));
}

async function prepare(repo: Repo, lane: Lane): Promise<void> {
  const ready = lastFact(laneFacts(repo, lane), "ready");
  const fresh = ready === undefined || !existsSync(lane.path);
  if (lane.branch !== undefined) {
    const lanes = { ...parseConfig(lane.config).lanes, variables: laneVariables(lane) };
    if (fresh) {
      await ensureWorktree(repo, lane.path, lane.branch, lane.base);
      await prepareCheckout(lane.path, lane.checkout, lanes);
    } else if (ready.dependencies === dependencyStamp(lane.path)) return;
    else await installDependencies(lane.path, lanes);
  } else if (!fresh) return;
  // Installing again must not pass off what the agent has written since as part of the set-up.
  const ignored = fresh ? ignoredBaseline(repo, lane.path) : ready.ignored;
  recordLaneFact(repo, lane, { type: "ready", dependencies: dependencyStamp(lane.path), ignored });
}

/** The commit that the lane forked from or, once its target has been brought in, that one. */
export function currentBase(repo: Repo, lane: Lane): string {
  const target = lane.branch && lane.target && findCommit(lane.path, `refs/heads/${lane.target}`);
  const known = lastBrought(repo, lane) ?? lane.base;
  if (!target || target === known) return known;
  const incoming = findCommit(lane.path, "MERGE_HEAD");
  const sides = incoming ? ["HEAD", incoming] : ["HEAD"];
  const fork = ask(lane.path, ["merge-base", target, ...sides]);
  const merged = targetBeforeRebase(repo, lane);
  const shared = fork && merged && isAncestor(lane.path, fork, merged) ? merged : fork;
  if (shared === undefined || shared === known) return known;
  // The target was rewound, and somebody has rebased the lane on it.
  const isLeftBehind = (): boolean => [target, ...sides].every((tip) => !isAncestor(lane.path, known, tip));
  return isAncestor(lane.path, shared, known) && !isLeftBehind() ? known : shared;
}
