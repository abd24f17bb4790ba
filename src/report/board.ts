// What is in flight: each lane with its attempts and time, and how fast tokens and money are going.
import { count, lines, oneLine } from "../core/text.js";
import type { Run } from "../flow/runs.js";
import type { Repo } from "../git/repo.js";
import { listLeases } from "../lanes/leases.js";
import { laneFacts, readLane } from "../lanes/store.js";
import { describeStuck, duration, figure, grouped, money, table } from "./format.js";
import { gatherRecord, type RunRecord } from "./gather.js";
import { type LaneState, laneState } from "./lane-state.js";
import { buildReport, NO_LANE, type Report } from "./report.js";
import { tallyAll } from "./tally.js";

/** Null is unknown. */
interface Burn {
  tokensPerMinute: number | null;
  dollarsPerHour: number | null;
}

export type RunBoard = Pick<
  Report,
  "run" | "objective" | "status" | "elapsedMs" | "failedAttempts" | "totals" | "lanes"
> & { burn: Burn };

export interface Board {
  runs: RunBoard[];
  /** Open lanes that belong to no run. */
  lanes: (LaneState & { name: string })[];
}

const BURN_WINDOW_MS = 10 * 60_000;

/** Over the last ten minutes of an open run, and over the whole of one that has ended. */
function burnOf({ activities, start, end }: RunRecord, { status, totals }: Report): Burn {
  const from = status === "open" && end - start > BURN_WINDOW_MS ? end - BURN_WINDOW_MS : undefined;
  const recent = from === undefined ? totals : tallyAll(activities.filter((activity) => activity.end >= from));
  const minutes = Math.max(1000, end - (from ?? start)) / 60_000;
  return {
    tokensPerMinute: totals.tokens === null ? null : (recent.tokens ?? 0) / minutes,
    dollarsPerHour: totals.dollars === null ? null : (60 * (recent.dollars ?? 0)) / minutes,
  };
}

export function runBoard(record: RunRecord): RunBoard {
  const report = buildReport(record);
  const { run, objective, status, elapsedMs, failedAttempts, totals, lanes } = report;
  return {
    run,
    objective,
    status,
    elapsedMs,
    failedAttempts,
    totals,
    burn: burnOf(record, report),
    lanes: lanes.filter(({ name }) => name !== NO_LANE),
  };
}

export function readBoard(repo: Repo, runs: readonly Run[], withLooseLanes: boolean): Board {
  const loose = (withLooseLanes ? listLeases(repo) : []).flatMap(({ id, run }) => (!run && readLane(repo, id)) || []);
  return {
    runs: runs.map((run) => runBoard(gatherRecord(repo, run))),
    lanes: loose.map((lane) => ({
      name: lane.id,
      ...laneState({ lane, ledger: laneFacts(repo, lane) }, [], Date.now()),
    })),
  };
}

const HEAD = ["Lane", "State", "Attempt", "Elapsed"];

function cells({ name, status = "-", attempts, elapsedMs }: Partial<LaneState> & { name: string }): string[] {
  return [name, status, String(attempts ?? "-"), elapsedMs === undefined ? "-" : duration(elapsedMs)];
}

function describeRun({ run, objective, status, elapsedMs, failedAttempts, totals, burn, lanes }: RunBoard): string {
  const perMinute = burn.tokensPerMinute === null ? "" : ` (${grouped(burn.tokensPerMinute)} a minute)`;
  const perHour = burn.dollarsPerHour === null ? "" : ` (${money(burn.dollarsPerHour)} an hour)`;
  const rows = lanes.map((lane) => [...cells(lane), figure(lane, "tokens"), figure(lane, "dollars")]);
  return lines(
    `Run ${run}, ${status}: ${oneLine(objective, 100)}`,
    `Elapsed: ${duration(elapsedMs)}, with ${count(failedAttempts, "failed attempt")}`,
    `Burn: tokens ${figure(totals, "tokens")}${perMinute}, cost ${figure(totals, "dollars")}${perHour}`,
    rows.length > 0 && table([[...HEAD, "Tokens", "Cost"], ...rows], 2),
    describeStuck(run, status, lanes),
  );
}

export function describeBoard({ runs, lanes }: Board): string {
  const loose = lanes.length > 0 ? [lines("Outside any run", table([HEAD, ...lanes.map(cells)], 2))] : [];
  return [...runs.map(describeRun), ...loose].join("\n\n") || "Nothing is in flight";
}
