// A worker's events. Its start is logged too, so that the report can find what it used while it works, or was killed.
import { logEvent } from "../core/events.js";
import { groupBy } from "../core/groups.js";
import type { Repo } from "../git/repo.js";
import { readSession, type SessionPlace } from "../hosts/usage/read.js";
import { type Call, type Checkpoint, sumUsage, type Usage } from "../hosts/usage/session.js";

export interface ShiftSubject {
  run: string;
  lane?: string;
  agent: string;
  model?: string;
  /** Pairs a start with its end. */
  shift: string;
}

export function logShiftStart(repo: Repo, subject: ShiftSubject, place: SessionPlace | undefined): void {
  logEvent(repo.state, { type: "agent-start", name: subject.agent, ...subject, ...place });
}

function callsOf(place: SessionPlace | undefined, totals: Checkpoint["models"] | undefined): Call[] {
  try {
    return place ? readSession(place, totals).calls : [];
  } catch {
    // What it used is then unknown, and the work goes on.
    return [];
  }
}

export function logShiftEnd(
  repo: Repo,
  subject: ShiftSubject,
  place: SessionPlace | undefined,
  {
    totals,
    ...ending
  }: { totals?: Checkpoint["models"]; status: string; duration_ms: number; exit_code: number; log: string },
): Usage {
  const calls = callsOf(place, totals);
  const known = { ...subject, session: place?.session, host: place?.host };
  for (const [model, own] of groupBy(calls, (call) => call.model))
    logEvent(repo.state, { type: "usage", name: model, ...known, operation: "chat", model, ...sumUsage(own) });
  const model = calls.find(({ thread }) => thread === undefined)?.model ?? subject.model;
  logEvent(repo.state, { type: "agent", name: subject.agent, ...known, operation: "invoke_agent", model, ...ending });
  return sumUsage(calls);
}
