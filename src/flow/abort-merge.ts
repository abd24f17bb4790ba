import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { findCommit, mergeTrees } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { rewindMerge } from "../lanes/rewind.js";
import { conflictIn, halfBrought, type Lane, laneFacts, laneKey, recordLaneFact } from "../lanes/store.js";
import { flags } from "./steps.js";
import { assertLaneOpen } from "./which.js";

/** Takes the lane back to before its target was brought in. Returns the branch with what had been edited since. */
export function undoBringing(repo: Repo, lane: Lane): string | undefined {
  const ledger = laneFacts(repo, lane);
  const { commit = "HEAD", tip = "HEAD" } = lastFact(ledger, "bringing") ?? {};
  const madeByGit = [mergeTrees(lane.path, commit, tip).tree, conflictIn(ledger)?.tree ?? ""];
  const saved = rewindMerge(repo, lane, commit, madeByGit);
  recordLaneFact(repo, lane, { type: "aborted" });
  return saved;
}

export function isMidMerge(repo: Repo, lane: Lane): boolean {
  return (
    lane.branch !== undefined &&
    (halfBrought(laneFacts(repo, lane)) ?? findCommit(lane.path, "MERGE_HEAD")) !== undefined
  );
}

export function abortMerge(repo: Repo, lane: Lane): Promise<string | undefined> {
  return withLock(repo.state, `close-${laneKey(lane)}`, () => {
    assertLaneOpen(repo, lane);
    if (isMidMerge(repo, lane)) return undoBringing(repo, lane);
    throw new LhError(
      "usage",
      `No merge is under way in lane ${lane.id}`,
      `To see where it stands, run lh lane status ${flags("--id", lane.id, lane.run)}`,
    );
  });
}
