// Events and chat sessions both come down to activities: something that took time, or tokens, or both.
import type { Usage } from "../hosts/usage/session.js";

export interface Activity extends Usage {
  kind: "agent" | "usage" | "check" | "step" | "note";
  name: string;
  phase: string;
  agent?: string;
  model?: string;
  lane?: string;
  session?: string;
  status?: string;
  operation?: string;
  start: number;
  end: number;
  /** A model may have been at work here, and nothing says what it used. */
  unmeasured?: boolean;
  /** A caller's own account, by lh run event. */
  reported?: boolean;
}

/** The chat's own thread. */
export const MAIN_AGENT = "main";

const PHASES = new Map(
  Object.entries({
    [MAIN_AGENT]: "conduct",
    conductor: "conduct",
    interrogator: "specify",
    architect: "specify",
    splitter: "split",
    scout: "scout",
    builder: "build",
    verifier: "check",
    reviewer: "review",
    integrator: "merge",
    scribe: "write up",
  }),
);

export function phaseOf(agent: string | undefined): string {
  return PHASES.get(agent ?? "") ?? "other";
}
