import { existsSync } from "node:fs";
import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { findCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { removeWorktree } from "../git/worktrees.js";
import { releaseLease } from "../lanes/leases.js";
import { closeWorktree, holdsWork, mendBranch, type Salvage } from "../lanes/salvage.js";
import { type Lane, laneFacts, laneKey, recordLaneFact } from "../lanes/store.js";
import { requirePerson } from "./person.js";
import { flags } from "./steps.js";
import { assertLaneOpen } from "./which.js";

export async function dropLane(repo: Repo, lane: Lane, force: boolean): Promise<Salvage> {
  const dropped = lastFact(laneFacts(repo, lane), "dropped");
  // A drop that was cut short has saved what it had to, and left only the branch.
  if (dropped && lane.branch && !existsSync(lane.path) && findCommit(repo.main, `refs/heads/${lane.branch}`)) {
    await removeWorktree(repo, lane.path, lane.branch);
    return { saved: dropped.saved, kept: dropped.kept };
  }
  assertLaneOpen(repo, lane);
  if (force) requirePerson(repo);
  return withLock(repo.state, `close-${laneKey(lane)}`, () => {
    assertLaneOpen(repo, lane);
    mendBranch(repo, lane);
    const work = holdsWork(repo, lane);
    if (work && !force) {
      const hint = `Merge it, or have a person save it on a branch with lh lane drop ${flags("--id", lane.id, lane.run)} --force`;
      throw new LhError("refused", `Lane ${lane.id} holds work that is not merged`, hint);
    }
    return closeWorktree(repo, lane, work?.unsaved, (salvage) => {
      releaseLease(repo, lane);
      recordLaneFact(repo, lane, { type: "dropped", ...salvage });
    });
  });
}
