// Clears up after a drive that was killed, in the places that are this run's alone.
import { existsSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { listFolder } from "../core/files.js";
import { lastFact } from "../core/ledger.js";
import { mergeLane } from "../flow/merge-lane.js";
import { git } from "../git/git.js";
import { findCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { laneFacts, laneStatus, listLanes } from "../lanes/store.js";
import type { DrivenRun } from "./drive.js";

/** A git that is still alive needs less than this to let go. */
const STALE_AFTER_MS = 2000;
const REFTABLE_LOCK = join("reftable", "tables.list.lock");

function gitLocksOf(repo: Repo, run: DrivenRun): string[] {
  const common = dirname(repo.state);
  const within = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));
  const ours = (folder: string): string[] =>
    within(join(common, folder)).filter((path) => basename(path).startsWith(run.id));
  const refs = ["refs/heads/lh", "refs/heads/lh/lane", "refs/heads/lh/saved"].flatMap(ours);
  const worktrees = ours("worktrees").flatMap((folder) => [...within(folder), join(folder, REFTABLE_LOCK)]);
  // Writing a lane's branch takes one of these, which are everybody's, but never for long.
  const all = [...worktrees, ...refs, join(common, "packed-refs.lock"), join(common, REFTABLE_LOCK)];
  return all.filter((path) => path.endsWith(".lock"));
}

export async function clearStaleLocks(repo: Repo, run: DrivenRun): Promise<void> {
  for (const path of gitLocksOf(repo, run)) {
    const age = (): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
    while (Math.abs(age()) < STALE_AFTER_MS) await sleep(50);
    rmSync(path, { force: true });
  }
}

/** Finishes the merges that were under way: a target that was half moved, and lanes that were half removed. */
export async function finishMerges(repo: Repo, run: DrivenRun): Promise<void> {
  for (const lane of listLanes(repo, run.id)) {
    const ledger = laneFacts(repo, lane);
    const last = ledger.at(-1);
    const isHalfMoved =
      run.kind === "planned" &&
      last?.type === "merging" &&
      findCommit(run.path, `${last.commit}^`) === findCommit(run.path, "HEAD");
    if (isHalfMoved) git(run.path, ["reset", "--quiet", "--hard", last.commit]);
    const isLeft = (): boolean =>
      existsSync(lane.path) || findCommit(repo.main, `refs/heads/${lane.branch}`) !== undefined;
    if (laneStatus(ledger) === "merged" && lastFact(ledger, "merging") && lane.branch && isLeft())
      await mergeLane(repo, lane);
  }
}
