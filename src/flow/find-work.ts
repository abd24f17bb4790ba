// Which work a command means, made ready to be judged.
import { parseConfig } from "../core/config.js";
import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { dependencyStamp, prepareCheckout } from "../git/prepare.js";
import type { Repo } from "../git/repo.js";
import { leaseHere, leasesOf } from "../lanes/leases.js";
import type { Lane } from "../lanes/store.js";
import { makeReady } from "../lanes/worktree.js";
import { writeJournal } from "./journal.js";
import { readPapers } from "./papers.js";
import { assertOpen, fastRunsHere, type PlannedRun, recordRunFact, runFacts, TASK_LANE } from "./runs.js";
import { assertLaneOpen, impliedRun, onlyOne, whichLane } from "./which.js";
import { assignmentOf, branchWork, fastWork, laneWork, looseWork, type Work } from "./work.js";

export interface Target {
  lane?: string;
  run?: string;
  base?: string;
}

export async function readyLaneWork(repo: Repo, lane: Lane): Promise<Work> {
  assertLaneOpen(repo, lane);
  if (lane.kind === "read")
    throw new LhError(
      "usage",
      `Lane ${lane.id} only reads, so there is nothing to judge`,
      "To see what it needs, run lh next",
    );
  await makeReady(repo, lane);
  return laneWork(repo, assignmentOf(repo, lane));
}

async function readyBranchWork(repo: Repo, run: PlannedRun): Promise<Work> {
  const dependencies = dependencyStamp(run.path);
  if (lastFact(runFacts(repo, run), "ready")?.dependencies !== dependencies) {
    await prepareCheckout(run.path, run.checkout, parseConfig(run.config).lanes);
    recordRunFact(repo, run, { type: "ready", dependencies });
  }
  const papers = readPapers(repo, run);
  if (leasesOf(repo, run.id).length === 0) writeJournal(repo, run, papers);
  return branchWork(repo, run, papers);
}

/** The work that `lh check` and `lh approve --held` mean. */
export async function findWork(repo: Repo, target: Target): Promise<Work> {
  if (target.base !== undefined) return looseWork(repo, target.base);
  const laneId = target.lane ?? (target.run === undefined ? leaseHere(repo)?.id : undefined);
  if (laneId !== undefined) return readyLaneWork(repo, whichLane(repo, laneId, target.run));

  // A run that works elsewhere is never assumed: a verdict on it would be taken for one on this folder.
  const run = impliedRun(repo, target.run) ?? onlyOne(fastRunsHere(repo));
  if (run === undefined) return looseWork(repo, undefined);
  assertOpen(repo, run);
  if (run.kind === "fast") return fastWork(repo, run);
  const inCheckout = leasesOf(repo, run.id).find((lease) => lease.kind === "write" && lease.path === run.checkout);
  if (run.kind === "planned" && inCheckout === undefined) return readyBranchWork(repo, run);
  return readyLaneWork(repo, whichLane(repo, inCheckout?.id ?? TASK_LANE, run.id));
}
