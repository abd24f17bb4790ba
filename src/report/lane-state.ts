// Where a lane stands, from its ledger alone: a board that is redrawn every second cannot afford to ask git.
import { parseConfig } from "../core/config.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { limitReached } from "../flow/decide.js";
import { effort } from "../flow/effort.js";
import { type LaneFact, laneStatus } from "../lanes/store.js";
import type { Activity } from "./activity.js";
import type { LaneRecord } from "./gather.js";

export interface LaneState {
  status: string;
  /** The failed ones, and the one that is under way or succeeded. */
  attempts: number;
  failedAttempts: number;
  elapsedMs: number;
}

function statusOf({ lane, ledger }: LaneRecord, own: readonly Activity[]): string {
  const status = laneStatus(ledger);
  if (status !== "open") return status;
  const agent = own.findLast(({ kind }) => kind === "agent");
  if (agent?.status === "working" || agent?.status === "cut off") return `${agent.name} ${agent.status}`;
  const last: LaneFact | undefined = ledger.findLast(({ type }) =>
    ["attempt", "review", "conflict", "retry"].includes(type),
  );
  const check = own.findLast(({ kind }) => kind === "check");
  if (check?.name === "pass" && check.end > Date.parse(ledger.findLast((fact) => fact === last)?.at ?? "1970"))
    return "passed";
  if (last?.type === "attempt")
    return limitReached(effort(ledger, ""), parseConfig(lane.config).limits) ? "escalated" : "failed";
  return check?.name === "held"
    ? "held"
    : last?.type === "conflict"
      ? "conflict"
      : last?.type === "review"
        ? "reviewed"
        : "open";
}

export function laneState(record: LaneRecord, activities: readonly Activity[], end: number): LaneState {
  const { lane, ledger } = record;
  const status = statusOf(
    record,
    activities.filter((activity) => activity.lane === lane.id),
  );
  const closed = lastFact(ledger, "merged") ?? lastFact(ledger, "dropped");
  const failedAttempts = factsOf(ledger, "attempt").length;
  const isSpent = ["failed", "escalated", "dropped"].includes(status);
  return {
    status,
    attempts: failedAttempts + (isSpent ? 0 : 1),
    failedAttempts,
    elapsedMs: Math.max(0, (closed ? Date.parse(closed.at) : end) - Date.parse(ledger[0]?.at ?? "") || 0),
  };
}
