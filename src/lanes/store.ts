import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../core/files.js";
import { factsOf, factsSince, lastFact } from "../core/ledger.js";
import { appendRecord, readLog, readRecord, type Stamped, writeRecord } from "../core/records.js";
import { noteHome } from "../git/home.js";
import type { Repo } from "../git/repo.js";
import type { IgnoredBaseline } from "../git/unseen.js";

export const LANE_ID = /^[a-z0-9][\w-]{0,39}$/i;

export interface Lane {
  id: string;
  run?: string;
  title: string;
  kind: "read" | "write";
  /** As it was at creation. A lane that comes from a plan follows the plan. */
  scope: string[];
  dependsOn: string[];
  fromPlan: boolean;
  path: string;
  /** Left out when the lane works in a folder that it does not own. */
  branch?: string;
  /** The branch that it merges into. */
  target?: string;
  /** The commit that it forked from. */
  base: string;
  /** Of a base that was named, the part that the target had. The merge is meant to bring the rest. */
  sharedBase?: string;
  /** Its own among the open lanes that have a worktree. */
  slot?: number;
  /** The user's checkout. */
  checkout: string;
  /** The config's text when the lane began, out of the agent's reach. */
  config?: string;
}

/** Work that ended without getting the lane further. */
export interface Attempt {
  type: "attempt";
  tree: string;
  /** Equal for attempts that failed in the same way. */
  signature: string;
  summary: string;
  receipt?: string;
  /** The check that failed, and the files that it blamed. */
  command?: string;
  files?: string[];
  /** The agent said that it cannot go on. */
  gaveUp?: boolean;
}

export interface Claim {
  owner: string;
  expires: string;
}

export type LaneFact =
  | Attempt
  | { type: "ready"; dependencies: string; ignored: IgnoredBaseline }
  | ({ type: "claim" } & Claim)
  /** `tree` is what an editing worker found there. */
  | { type: "started"; agent: string; tree?: string }
  | {
      type: "worked";
      agent: string;
      ok: boolean;
      ms: number;
      note: string;
      session?: string;
      tokens?: number;
      dollars?: number;
    }
  /** One that is `carried` is an earlier opinion, of the same patch on a newer base. */
  | { type: "review"; patch: string; approved: boolean; met: string[]; note: string; carried?: boolean }
  /** The target is being brought into the lane, which stood at `commit`, until one of the next three follows. */
  | { type: "bringing"; commit: string; tip: string }
  | { type: "brought" }
  | { type: "aborted" }
  | { type: "conflict"; files: string[]; tree: string }
  | { type: "refused-stop" }
  | { type: "retry" }
  | {
      type: "merging";
      commit: string;
      head?: string;
      patch: string;
      receipt: string;
      verified: boolean;
      caveats: string[];
    }
  | { type: "merged"; note: string }
  | { type: "dropped"; saved?: string; kept?: string };

export type LaneStatus = "open" | "merged" | "dropped";

type LaneName = Pick<Lane, "id" | "run">;

/** Two runs may each have a lane "api". Neither kind of id has a dot in it. */
export function laneKey({ id, run }: LaneName): string {
  return run === undefined ? id : `${run}.${id}`;
}

function folderOf(repo: Repo, key: string): string {
  return join(repo.state, "lanes", key);
}

export function readLane(repo: Repo, key: string): Lane | undefined {
  return readRecord<Lane>(join(folderOf(repo, key), "lane.json"), [
    "id",
    "title",
    "kind",
    "scope",
    "dependsOn",
    "path",
    "base",
    "checkout",
  ]);
}

export function listLanes(repo: Repo, run?: string): Lane[] {
  const keys = listFolder(join(repo.state, "lanes")).filter((key) => !key.includes("~"));
  return keys
    .filter((key) => run === undefined || key.startsWith(`${run}.`))
    .flatMap((key) => readLane(repo, key) ?? []);
}

/** An id may be used again once its lane has closed. The old record is set aside, never overwritten. */
export function saveLane(repo: Repo, lane: Lane): void {
  const folder = folderOf(repo, laneKey(lane));
  if (existsSync(folder)) renameSync(folder, `${folder}~${Date.now()}`);
  noteHome(repo);
  rewriteLane(repo, lane);
}

export function rewriteLane(repo: Repo, lane: Lane): void {
  writeRecord(join(folderOf(repo, laneKey(lane)), "lane.json"), lane);
}

export function laneFacts(repo: Repo, lane: LaneName): Stamped<LaneFact>[] {
  return readLog<LaneFact>(join(folderOf(repo, laneKey(lane)), "ledger.ndjson"));
}

export function recordLaneFact(repo: Repo, lane: LaneName, fact: LaneFact): void {
  appendRecord(join(folderOf(repo, laneKey(lane)), "ledger.ndjson"), fact);
}

export function laneStatus(facts: readonly LaneFact[]): LaneStatus {
  const closing = facts.find(({ type }) => type === "merged" || type === "dropped");
  return (closing?.type as LaneStatus | undefined) ?? "open";
}

/** What its workers have used since the last retry. */
export function spentBy(facts: readonly LaneFact[]): { workedMs: number; tokens: number; dollars: number } {
  const shifts = factsOf(factsSince(facts, "retry"), "worked");
  const sum = (key: "ms" | "tokens" | "dollars"): number =>
    shifts.reduce((total, shift) => total + (shift[key] ?? 0), 0);
  return { workedMs: sum("ms"), tokens: sum("tokens"), dollars: sum("dollars") };
}

/** The conflict that the lane was last handed, unless that merge has been called off. */
export function conflictIn(facts: readonly LaneFact[]): Extract<LaneFact, { type: "conflict" }> | undefined {
  return lastFact(factsSince(facts, "aborted"), "conflict");
}

/** Set when lh died while bringing the target in. */
export function halfBrought(facts: readonly LaneFact[]): Extract<LaneFact, { type: "bringing" }> | undefined {
  const last = facts.findLast(({ type }) => ["bringing", "brought", "aborted", "conflict"].includes(type));
  return last?.type === "bringing" ? last : undefined;
}
