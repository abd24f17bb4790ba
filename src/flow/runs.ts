import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LhError } from "../core/errors.js";
import { listFolder, writeAtomic } from "../core/files.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { appendRecord, readLog, readRecord, type Stamped, writeRecord } from "../core/records.js";
import { noteHome } from "../git/home.js";
import type { Repo } from "../git/repo.js";
import type { IgnoredBaseline } from "../git/unseen.js";
import type { HostName } from "../hosts/detect.js";
import type { Attempt, Lane } from "../lanes/store.js";

export interface RunBasics {
  id: string;
  objective: string;
  startedAt: string;
  checkout: string;
  base: string;
  /** The user's branch at the time. */
  from?: string;
  fixes: string[];
  /** Globs that limit a run without a spec. Empty means anywhere. */
  scope: string[];
  /** The config's text when the run began, out of the agent's reach. */
  config?: string;
}

/** In the user's checkout. */
export interface FastRun extends RunBasics {
  kind: "fast";
  ignored: IgnoredBaseline;
  /** The commit that was checked out, and where HEAD's log stood. */
  head?: string;
  mark?: string;
  /** When the work began, if an earlier run gave it up. */
  since?: string;
}

/** One lane and no plan, delivered on a branch. */
export interface TaskRun extends RunBasics {
  kind: "task";
  branch: string;
  mustTurnGreen: boolean;
  /** Of a factory's run, whose objective is in a stranger's words. */
  ticket?: number;
}

export interface PlannedRun extends RunBasics {
  kind: "planned";
  spec: string;
  branch: string;
  path: string;
}

export type Run = FastRun | TaskRun | PlannedRun;

export const TASK_LANE = "task";

/** Set by lh from the evidence, whatever the caller claims. */
export type Outcome = "done" | "unverified" | "not-done";

export type Crew = { host: HostName } | { worker: string; reviewer?: string };

export type RunFact =
  | Attempt
  | { type: "session"; session: string }
  | { type: "crew"; crew: Crew }
  | { type: "approval"; hash: string; by: string }
  /** The checkout's copies of the spec's files, as they were when the run last took them over. */
  | { type: "adopted"; files: Record<string, string | undefined> }
  | { type: "scribed"; merges: number }
  | { type: "journaled"; merges: number }
  | { type: "shipped"; pull: number }
  | { type: "ready"; dependencies: string }
  | { type: "refused-stop"; merges: number }
  /** `files` are those that a fast-track run had changed when it was given up. */
  | {
      type: "end";
      outcome: Outcome;
      summary?: string;
      commit?: string;
      receipt?: string;
      unchanged?: boolean;
      files?: string[];
    };

export function saveRun(repo: Repo, run: Run): void {
  noteHome(repo);
  writeRecord(join(repo.state, "runs", run.id, "run.json"), run);
  // Hooks list this folder, so their cost does not grow with the runs that have ended.
  writeAtomic(join(repo.state, "open", run.id), "");
}

export function findRun(repo: Repo, id: string): Run | undefined {
  return /^[\w-]+$/.test(id)
    ? readRecord<Run>(join(repo.state, "runs", id, "run.json"), [
        "id",
        "kind",
        "objective",
        "startedAt",
        "checkout",
        "base",
        "fixes",
        "scope",
      ])
    : undefined;
}

export function readRun(repo: Repo, id: string): Run {
  const run = findRun(repo, id);
  if (run) return run;
  throw new LhError("usage", `No run is called ${id}`, "To see them, run lh run list");
}

export function runOf(repo: Repo, lane: Pick<Lane, "run">): Run | undefined {
  return lane.run === undefined ? undefined : readRun(repo, lane.run);
}

function runsCalled(repo: Repo, ids: readonly string[]): Run[] {
  const runs = ids.flatMap((id) => findRun(repo, id) ?? []);
  return runs.sort((one, other) => one.startedAt.localeCompare(other.startedAt));
}

export function allRuns(repo: Repo): Run[] {
  return runsCalled(repo, listFolder(join(repo.state, "runs")));
}

function openIds(repo: Repo): string[] {
  return listFolder(join(repo.state, "open")).filter(
    (id) => existsSync(join(repo.state, "runs", id, "run.json")) && endOf(repo, { id }) === undefined,
  );
}

export function openRuns(repo: Repo): Run[] {
  return runsCalled(repo, openIds(repo));
}

export function fastRunsHere(repo: Repo): Run[] {
  return openRuns(repo).filter(({ kind, checkout }) => kind === "fast" && checkout === repo.root);
}

export function runFacts(repo: Repo, { id }: Pick<Run, "id">): Stamped<RunFact>[] {
  return readLog<RunFact>(join(repo.state, "runs", id, "ledger.ndjson"));
}

export function recordRunFact(repo: Repo, { id }: Run, fact: RunFact): void {
  appendRecord(join(repo.state, "runs", id, "ledger.ndjson"), fact);
  if (fact.type === "end") rmSync(join(repo.state, "open", id), { force: true });
}

export function endOf(repo: Repo, run: Pick<Run, "id">): Stamped<Extract<RunFact, { type: "end" }>> | undefined {
  return lastFact(runFacts(repo, run), "end");
}

export function assertOpen(repo: Repo, run: Run): void {
  if (endOf(repo, run))
    throw new LhError("usage", `Run ${run.id} has ended`, `To see how, run lh run show --run ${run.id}`);
}

export function sessionsOf(repo: Repo, run: Pick<Run, "id">): string[] {
  return factsOf(runFacts(repo, run), "session").map(({ session }) => session);
}

export function hasSession(repo: Repo, run: Pick<Run, "id">, session: string | undefined): boolean {
  return session !== undefined && sessionsOf(repo, run).includes(session);
}

/** A session that takes a run forward answers for it when it stops. */
export function joinRun(repo: Repo, run: Run, session: string | undefined): void {
  if (session && !hasSession(repo, run, session)) recordRunFact(repo, run, { type: "session", session });
}

export function sessionRunIds(repo: Repo, session: string | undefined): string[] {
  return session ? openIds(repo).filter((id) => hasSession(repo, { id }, session)) : [];
}

export function sessionRuns(repo: Repo, session: string | undefined): Run[] {
  return runsCalled(repo, sessionRunIds(repo, session));
}
