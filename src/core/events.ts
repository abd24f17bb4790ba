// Telemetry. Nothing is ever decided from it: the facts that decide are in the ledgers.
import { join } from "node:path";
import { appendRecord, readLog, type Stamped } from "./records.js";

/** OpenTelemetry's GenAI conventions are not yet stable, so their names stand in this one table. */
export const GEN_AI = {
  operation: "gen_ai.operation.name",
  provider: "gen_ai.provider.name",
  workflow: "gen_ai.workflow.name",
  agent: "gen_ai.agent.name",
  tool: "gen_ai.tool.name",
  model: "gen_ai.request.model",
  session: "gen_ai.conversation.id",
  /** With the cached ones. */
  input: "gen_ai.usage.input_tokens",
  output: "gen_ai.usage.output_tokens",
  cacheRead: "gen_ai.usage.cache_read.input_tokens",
  cacheWrite: "gen_ai.usage.cache_write.input_tokens",
} as const;

/** It is logged as it ends: its start is `at` less `duration_ms`. */
export interface Event {
  type: string;
  name: string;
  run?: string;
  lane?: string;
  status?: string;
  duration_ms?: number;
  exit_code?: number;
  [attribute: string]: unknown;
}

export function eventsPath(state: string, run: string | undefined): string {
  return run === undefined ? join(state, "events.ndjson") : join(state, "runs", run, "events.ndjson");
}

/** Gives the keys of `GEN_AI` their full names. */
export function withGenAiNames<T>(fields: Record<string, T>): Record<string, T> {
  const names: Record<string, string> = GEN_AI;
  return Object.fromEntries(Object.entries(fields).map(([key, value]) => [names[key] ?? key, value]));
}

/** The caller masks any text that is not lh's own: most have none, and a hook has no time to load the scanner. */
export function logEvent(state: string, event: Event): void {
  try {
    appendRecord(eventsPath(state, event.run), withGenAiNames(event));
  } catch {
    // A full disk or a read-only repository must not fail the work that is being recorded.
  }
}

export function readEvents(state: string, run: string): Stamped<Event>[] {
  return readLog<Event>(eventsPath(state, run));
}
