import { cpSync, existsSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { git } from "../git/git.js";
import { findCommit, treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { replaceFiles, snapshot } from "../git/trees.js";
import { listLeases } from "../lanes/leases.js";
import { freeSlot } from "../lanes/slots.js";
import { type Lane, laneFacts, laneStatus, saveLane } from "../lanes/store.js";
import { makeReady } from "../lanes/worktree.js";
import { assertRoom, leaseLane } from "./create-lane.js";
import { assertOpen, runOf } from "./runs.js";

/** Opens a dropped lane again as it was: its commits, its HEAD, its uncommitted edits and the ignored files it had made. */
export async function restoreLane(repo: Repo, old: Lane): Promise<Lane> {
  const run = runOf(repo, old);
  if (run) assertOpen(repo, run);
  const { saved, kept } = lastFact(laneFacts(repo, old), "dropped") ?? {};
  const work = saved && findCommit(repo.main, `refs/heads/${saved}`);
  // Its parents are the lane's HEAD and, if that was detached, its branch.
  const head = work && findCommit(repo.main, `${work}^1`);
  const tip = work && (findCommit(repo.main, `${work}^2`) ?? head);

  const lane = await withLock(repo.state, "lanes", () => {
    const status = laneStatus(laneFacts(repo, old));
    if (status !== "dropped")
      throw new LhError(
        "usage",
        `Lane ${old.id} is ${status}, not dropped`,
        "To see which are, run lh lane list --status dropped",
      );
    if (saved && !work)
      throw new LhError(
        "broken",
        `Branch ${saved}, which held the work of lane ${old.id}, is gone`,
        "Create the lane anew",
      );
    const reopened = { ...old, slot: old.slot && freeSlot(listLeases(repo)) };
    assertRoom(repo, reopened);
    if (tip) git(repo.main, ["update-ref", `refs/heads/${old.branch}`, tip]);
    saveLane(repo, reopened);
    leaseLane(repo, reopened);
    return reopened;
  });
  await makeReady(repo, lane);
  if (head && head !== tip) git(lane.path, ["checkout", "--quiet", "--force", "--detach", head]);
  if (work) replaceFiles(lane.path, snapshot(lane.path), treeOf(repo.main, work));
  if (kept && existsSync(kept)) {
    // A kept repository takes the place of the submodule that was just filled.
    for (const marker of readdirSync(kept, { recursive: true, encoding: "utf8" }).filter(
      (path) => basename(path) === ".git",
    )) {
      rmSync(join(lane.path, dirname(marker)), { recursive: true, force: true });
    }
    cpSync(kept, lane.path, { recursive: true, verbatimSymlinks: true });
  }
  return lane;
}
