// The `lh lane` commands: each returns its JSON and its text.

import { randomHex } from "../core/hash.js";
import { factsOf, factsSince } from "../core/ledger.js";
import { count, lines, oneLine } from "../core/text.js";
import { abortMerge } from "../flow/abort-merge.js";
import { createLane, type LaneRequest, leaseLane } from "../flow/create-lane.js";
import { dropLane } from "../flow/drop-lane.js";
import { type MergeOptions, mergeLane } from "../flow/merge-lane.js";
import { refuseInWorker } from "../flow/person.js";
import { restoreLane } from "../flow/restore-lane.js";
import { joinRun, readRun, runOf } from "../flow/runs.js";
import { describeNext, describeStep, flags, nextLaneStep } from "../flow/steps.js";
import { assertLaneOpen, whichLane } from "../flow/which.js";
import { assignmentOf } from "../flow/work.js";
import type { Repo } from "../git/repo.js";
import { hostShell, workerRole } from "../hosts/detect.js";
import { claimLane, claimOn } from "../lanes/claims.js";
import { describeSalvage } from "../lanes/salvage.js";
import { portOf } from "../lanes/slots.js";
import {
  type Claim,
  type Lane,
  type LaneStatus,
  laneFacts,
  laneStatus,
  listLanes,
  recordLaneFact,
} from "../lanes/store.js";
import { makeReady } from "../lanes/worktree.js";
import type { Output } from "./context.js";

const MOST_CLOSED = 10;

interface Named {
  id: string;
  run?: string;
}

function subject({ id, run }: Lane): Pick<Output, "lane" | "run"> {
  return { lane: id, run };
}

function summarise(
  repo: Repo,
  lane: Lane,
): Omit<Lane, "config"> & Partial<Claim> & { status: LaneStatus; port?: number } {
  const { config: _, ...shown } = lane;
  const ledger = laneFacts(repo, lane);
  return { ...shown, ...claimOn(ledger), port: portOf(lane), status: laneStatus(ledger) };
}

export async function create(repo: Repo, request: LaneRequest): Promise<Output> {
  refuseInWorker("create a lane");
  const lane = await createLane(repo, request);
  const run = runOf(repo, lane);
  if (run) joinRun(repo, run, hostShell()?.session);
  return {
    ...subject(lane),
    data: summarise(repo, lane),
    text: lines(`Lane ${lane.id} is ready in ${lane.path}`, describeNext(repo, run, lane)),
  };
}

export function list(repo: Repo, { run, status }: { run?: string; status?: LaneStatus }): Output {
  const all = listLanes(repo, run && readRun(repo, run).id).map((lane) => summarise(repo, lane));
  const lanes = all.filter((lane) => status === undefined || lane.status === status);
  const older = new Set(lanes.filter((lane) => lane.status !== "open" && !run && !status).slice(0, -MOST_CLOSED));
  const rows = lanes
    .filter((lane) => !older.has(lane))
    .map(
      (lane) =>
        `${lane.id}  ${lane.status}${lane.run ? `  run ${lane.run}` : ""}${lane.status === "open" ? `  ${lane.path}` : ""}`,
    );
  return {
    data: { lanes },
    text: lines(rows, older.size > 0 && `And ${older.size} more that are closed: --json lists them`) || "No lanes",
  };
}

export function status(repo: Repo, { id, run }: Named): Output {
  const lane = whichLane(repo, id, run);
  const summary = summarise(repo, assignmentOf(repo, lane).lane);
  const attempts = factsOf(factsSince(laneFacts(repo, lane), "retry"), "attempt");
  const next = summary.status === "open" ? nextLaneStep(repo, lane, runOf(repo, lane), hostShell()?.name) : undefined;
  const escalation =
    next?.action === "escalate" &&
    `It needs a person: ${next.why}. Mend it in its folder, or run lh lane retry ${flags("--id", id, lane.run)}`;
  return {
    ...subject(lane),
    data: { ...summary, attempts: attempts.length, next },
    text: lines(
      `Lane ${id} is ${summary.status}: ${oneLine(summary.title)}`,
      next && [
        `Folder: ${lane.path}`,
        summary.owner ? `Owner: ${summary.owner}, until ${summary.expires}` : "",
        attempts.length > 0 ? `${count(attempts.length, "failed attempt")}; the last: ${attempts.at(-1)?.summary}` : "",
      ],
      next && (escalation || `next: ${describeStep(next)}`),
    ),
  };
}

export async function brief(repo: Repo, { id, run, review }: Named & { review?: boolean }): Promise<Output> {
  const lane = whichLane(repo, id, run);
  assertLaneOpen(repo, lane);
  await makeReady(repo, lane);
  leaseLane(repo, lane);
  const { laneBrief, reviewBrief } = await import("../flow/briefs.js");
  const text = review ? reviewBrief(repo, lane) : await laneBrief(repo, lane, workerRole() !== undefined);
  return { ...subject(lane), data: { ...summarise(repo, assignmentOf(repo, lane).lane), brief: text }, text };
}

export async function claim(
  repo: Repo,
  { id, run, owner, hours }: Named & { owner?: string; hours: number },
): Promise<Output> {
  refuseInWorker("claim a lane");
  const lane = whichLane(repo, id, run);
  assertLaneOpen(repo, lane);
  // With no name and no session, nothing shows two callers to be the same.
  const name = oneLine(owner ?? "", 80) || hostShell()?.session || `owner-${randomHex(3)}`;
  const claimed = await claimLane(repo, lane, name, hours);
  const text = hours === 0 ? `Lane ${id} has no owner` : `Lane ${id} belongs to ${name} until ${claimed.expires}`;
  return { ...subject(lane), data: { id, ...claimed }, text };
}

export async function restore(repo: Repo, { id, run }: Named): Promise<Output> {
  refuseInWorker("restore a lane");
  const lane = await restoreLane(repo, whichLane(repo, id, run));
  return { ...subject(lane), data: summarise(repo, lane), text: `Lane ${id} is back in ${lane.path}` };
}

export async function merge(
  repo: Repo,
  { id, run, abort, ...options }: Named & MergeOptions & { abort?: boolean },
): Promise<Output> {
  refuseInWorker("merge a lane");
  const lane = whichLane(repo, id, run);
  if (abort) {
    const saved = await abortMerge(repo, lane);
    const text = lines(
      `Lane ${id} is as it was before the merge`,
      saved && `What was edited since is on branch ${saved}`,
    );
    return { ...subject(lane), data: { id, status: "open", saved }, text };
  }
  const merged = await mergeLane(repo, lane, options);
  const text = lines(
    lane.kind === "read"
      ? `Lane ${id} is closed`
      : `Lane ${id} is in ${lane.target}${merged.verified ? "" : ", unverified: there were no checks to run"}`,
    describeSalvage(merged),
    describeNext(repo, runOf(repo, lane)),
  );
  return { ...subject(lane), data: { ...merged, status: "merged" }, text };
}

export async function drop(repo: Repo, { id, run, force = false }: Named & { force?: boolean }): Promise<Output> {
  refuseInWorker("drop a lane");
  const lane = whichLane(repo, id, run);
  const salvage = await dropLane(repo, lane, force);
  return {
    ...subject(lane),
    data: { id, status: "dropped", ...salvage },
    text: lines(
      `Lane ${id} is dropped`,
      describeSalvage(salvage),
      (salvage.saved ?? salvage.kept) && `To bring it back, run lh lane restore ${flags("--id", id, lane.run)}`,
    ),
  };
}

export function retry(repo: Repo, { id, run }: Named): Output {
  refuseInWorker("lift its own limits");
  const lane = whichLane(repo, id, run);
  assertLaneOpen(repo, lane);
  recordLaneFact(repo, lane, { type: "retry" });
  return { ...subject(lane), data: { id }, text: `Lane ${id} has fresh attempts` };
}
