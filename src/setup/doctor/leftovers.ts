// What a killed lh or git may leave behind.
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { listFolder } from "../../core/files.js";
import { isAlive } from "../../core/holder.js";
import { isLocked } from "../../core/lock.js";
import { count, listSome } from "../../core/text.js";
import { wasKilled } from "../../drive/containment.js";
import { allRuns, endOf } from "../../flow/runs.js";
import { flags } from "../../flow/steps.js";
import { findCommit } from "../../git/refs.js";
import type { Repo } from "../../git/repo.js";
import { listLeases, releaseLease } from "../../lanes/leases.js";
import { mendBranch } from "../../lanes/salvage.js";
import { type Lane, laneFacts, laneKey, laneStatus, listLanes, readLane } from "../../lanes/store.js";
import { type Diagnosis, fail, ok, warn } from "./diagnosis.js";

/** git holds a lock for moments, except while an editor is open on a commit. */
const STALE_MS = 60_000;

function filesBelow(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path))
    : [];
}

function removal(paths: readonly string[]): () => void {
  return () => {
    for (const path of paths) rmSync(path, { force: true });
  };
}

function gitLocks(repo: Repo): Diagnosis[] {
  const common = dirname(repo.state);
  const worktrees = listFolder(join(common, "worktrees")).map((name) => join(common, "worktrees", name));
  const files = [common, ...worktrees]
    .flatMap((folder) => [folder, join(folder, "reftable")])
    .flatMap((folder) => listFolder(folder).map((name) => join(folder, name)));
  const age = (path: string): number => Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now());
  const stale = [...files, ...filesBelow(join(common, "refs"))].filter(
    (path) => path.endsWith(".lock") && age(path) > STALE_MS,
  );
  // Only the person knows whether a git of theirs is still at work.
  const isLhs = (path: string): boolean => path.startsWith(join(common, "refs", "heads", "lh") + sep);
  return stale.map((path) =>
    fail(`git left ${path}`, "If no git is running, delete it", isLhs(path) ? removal([path]) : undefined),
  );
}

function drafts(repo: Repo): Diagnosis[] {
  const dead = filesBelow(repo.state).filter((path) => {
    const pid = /\.(\d+)\.tmp$/.exec(path)?.[1];
    return pid !== undefined && !path.startsWith(join(repo.state, "kept")) && !isAlive(Number(pid));
  });
  return dead.length > 0
    ? [warn(`${count(dead.length, "half-written file")}: ${listSome(dead, 2)}`, "They can be deleted", removal(dead))]
    : [];
}

function diagnoseLane(repo: Repo, lane: Lane): Diagnosis[] {
  const status = laneStatus(laneFacts(repo, lane));
  if (status !== "open")
    return [
      warn(`lane ${lane.id} is ${status} and still holds its scope`, "Its lease can be deleted", () =>
        releaseLease(repo, lane),
      ),
    ];
  if (lane.branch === undefined) return [];
  if (existsSync(lane.path))
    return findCommit(repo.main, `refs/heads/${lane.branch}`)
      ? []
      : [warn(`${lane.branch} was deleted under its lane`, "It can be made again", () => mendBranch(repo, lane))];
  const which = flags("--id", lane.id, lane.run);
  return [
    warn(`the folder of lane ${lane.id} has gone`, `To make it again from its branch, run lh lane create ${which}`),
  ];
}

export function diagnoseLeftovers(repo: Repo): Diagnosis[] {
  // Those that have ended too: a damaged one stops whatever lists them all.
  listLanes(repo);
  const runs = allRuns(repo).filter((run) => !endOf(repo, run));
  const driven = runs.filter(({ id }) => isLocked(repo.state, `drive-${id}`)).map(({ id }) => id);
  const lanes = listLeases(repo).flatMap(
    (lease) => (!driven.includes(lease.run ?? "") && readLane(repo, laneKey(lease))) || [],
  );
  const killed = runs.filter((run) => !driven.includes(run.id) && wasKilled(repo, run));
  const found = [
    ...gitLocks(repo),
    ...drafts(repo),
    ...lanes.flatMap((lane) => diagnoseLane(repo, lane)),
    ...listLeases(repo)
      .filter((lease) => !readLane(repo, laneKey(lease)))
      .map((lease) =>
        warn(`lane ${lease.id} has lost its record; its files are in ${lease.path}`, "Its lease can be deleted", () =>
          releaseLease(repo, lease),
        ),
      ),
    ...killed.map(({ id }) => warn(`the drive of run ${id} was killed`, `To go on, run lh drive --run ${id}`)),
  ];
  return found.length > 0 ? found : [ok("none")];
}
