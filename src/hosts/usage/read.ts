import { statSync } from "node:fs";
import type { HostName } from "../detect.js";
import { claudeFiles, findClaudeTranscript, readClaude } from "./claude.js";
import { copilotTranscript, readCopilot } from "./copilot.js";
import { reconcile } from "./reconcile.js";
import type { Checkpoint, RawSession, Session } from "./session.js";

export interface SessionPlace {
  host: HostName;
  session: string;
  home: string;
  /** As a hook was told it. */
  transcript?: string;
}

const NOTHING: RawSession = { calls: [], threads: [], prompts: [], checkpoints: [] };

function transcriptOf({ host, session, home, transcript }: SessionPlace): string | undefined {
  const path = transcript ?? (host === "claude" ? findClaudeTranscript : copilotTranscript)(home, session);
  return path && statSync(path, { throwIfNoEntry: false })?.isFile() ? path : undefined;
}

/** Differs whenever the host has written more. Undefined when it has no record of the session. */
export function versionOf(place: SessionPlace): string | undefined {
  const path = transcriptOf(place);
  return path && (place.host === "claude" ? claudeFiles(path) : [path]).map((file) => statSync(file).size).join();
}

/** `totals` are those that a headless host printed as it ended. */
export function readSession(place: SessionPlace, totals?: Checkpoint["models"]): Session {
  const path = transcriptOf(place);
  const { checkpoints, ...session } = path ? (place.host === "claude" ? readClaude : readCopilot)(path) : NOTHING;
  const stated = totals ? [{ until: Number.POSITIVE_INFINITY, models: totals }] : checkpoints;
  return { ...session, calls: reconcile(session.calls, stated, Date.now()) };
}
