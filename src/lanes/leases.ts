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

export function listLeases(repo: Repo): Lease[] {
  const folder = join(repo.state, "leases");
  return listFolder(folder).flatMap((name) => (name.endsWith(".json") && readCached<Lease>(join(folder, name))) || []);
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

export function releaseLease(repo: Repo, lane: Lane): void {
  rmSync(leasePath(repo, lane), { force: true });
}

/** The lane whose own worktree the command stands in. */
export function leaseHere(repo: Repo): Lease | undefined {
  return listLeases(repo).find(({ path, branch }) => branch !== undefined && path === repo.root);
}
