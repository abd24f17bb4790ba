import { LhError } from "../core/errors.js";
import { withLock } from "../core/lock.js";
import type { Repo } from "../git/repo.js";
import { releaseLease } from "../lanes/leases.js";
import { type Lane, laneKey, recordLaneFact } from "../lanes/store.js";
import { closeWorktree, holdsWork, type Salvage } from "../lanes/worktree.js";
import { requirePerson } from "./person.js";
import { flags } from "./steps.js";
import { assertLaneOpen } from "./which.js";

export async function dropLane(repo: Repo, lane: Lane, force: boolean): Promise<Salvage> {
  assertLaneOpen(repo, lane);
  if (force) requirePerson(repo);
  return withLock(repo.state, `close-${laneKey(lane)}`, () => {
    assertLaneOpen(repo, lane);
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
