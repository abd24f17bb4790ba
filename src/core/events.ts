// Telemetry. Nothing is ever decided from it: the facts that decide are in the ledgers.
import { join } from "node:path";
import { appendRecord, readLog, type Stamped } from "./records.js";

export interface Event {
  type: string;
  name: string;
  run?: string;
  lane?: string;
  [attribute: string]: unknown;
}

function eventsPath(state: string, run: string | undefined): string {
  return run === undefined ? join(state, "events.ndjson") : join(state, "runs", run, "events.ndjson");
}

/** The caller masks any text that is not lh's own: most have none, and a hook has no time to load the scanner. */
export function logEvent(state: string, event: Event): void {
  try {
    appendRecord(eventsPath(state, event.run), event);
  } catch {
    // A full disk or a read-only repository must not fail the work that is being recorded.
  }
}

export function readEvents(state: string, run: string): Stamped<Event>[] {
  return readLog<Event>(eventsPath(state, run));
}
