// One small file for each open lane, with its scope compiled: all that a hook needs to judge a write.
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { CompiledGlobs } from "../core/compiled-globs.js";
import { listFolder } from "../core/files.js";
import { readCached, writeRecord } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import { type Lane, laneKey } from "./store.js";

export interface Lease extends Pick<Lane, "id" | "run" | "path" | "branch" | "target" | "kind" | "scope" | "slot"> {
  /** A path must match every one of these. */
  scopes: CompiledGlobs[];
}

function leasePath(repo: Repo, lane: Pick<Lane, "id" | "run">): string {
  return join(repo.state, "leases", `${laneKey(lane)}.json`);
}

/** Of the lanes that have one, whatever state the file is in. */
export function leasedKeys(repo: Repo): string[] {
  return listFolder(join(repo.state, "leases")).flatMap((name) => (name.endsWith(".json") ? name.slice(0, -5) : []));
}

export function listLeases(repo: Repo): Lease[] {
  return leasedKeys(repo).flatMap(
    (key) => readCached<Lease>(join(repo.state, "leases", `${key}.json`), ["id", "path", "scopes"]) ?? [],
  );
}

/** Of a run's open lanes. */
export function leasesOf(repo: Repo, run: string): Lease[] {
  return listLeases(repo).filter((lease) => lease.run === run);
}

export function writeLease(
  repo: Repo,
  { id, run, path, branch, target, kind, scope, slot }: Lane,
  scopes: CompiledGlobs[],
): void {
  writeRecord(leasePath(repo, { id, run }), {
    id,
    run,
    path,
    branch,
    target,
    kind,
    scope,
    slot,
    scopes,
  } satisfies Lease);
}

export function releaseLease(repo: Repo, lane: Pick<Lane, "id" | "run">): void {
  rmSync(leasePath(repo, lane), { force: true });
}

/** The lane whose own worktree the command stands in. */
export function leaseHere(repo: Repo): Lease | undefined {
  return listLeases(repo).find(({ path, branch }) => branch !== undefined && path === repo.root);
}
