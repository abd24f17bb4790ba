// Copilot's events.jsonl, which holds a session with its subagents. It gives no cost in money.
import { join } from "node:path";
import { agentName, type Call, laneIn, type RawSession, rowsOf, type Thread, type Usage } from "./session.js";

interface Counts {
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
}

interface Row {
  type?: string;
  id?: string;
  timestamp?: string;
  agentId?: string;
  data?: {
    content?: string;
    agentName?: string;
    usage?: Counts & { model?: string };
    modelMetrics?: Record<string, { usage?: Counts }>;
  };
}

const WANTED = ["session.usage_record", "session.shutdown", "user.message", "subagent."];

function usageOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Counts = {}): Usage {
  return { input: inputTokens, output: outputTokens, cacheRead: cacheReadTokens, cacheWrite: cacheWriteTokens };
}

export function copilotTranscript(home: string, session: string): string {
  return join(home, "session-state", session, "events.jsonl");
}

export function readCopilot(transcript: string): RawSession {
  const calls = new Map<string, Call>();
  const threads = new Map<string, Thread>();
  const session: Pick<RawSession, "prompts" | "checkpoints"> = { prompts: [], checkpoints: [] };
  const isWanted = (line: Buffer): boolean => WANTED.some((type) => line.includes(`"${type}`));
  for (const { type, id = String(calls.size), timestamp, agentId, data = {} } of rowsOf<Row>(transcript, isWanted)) {
    const at = Date.parse(timestamp ?? "") || 0;
    if (agentId) {
      const known = threads.get(agentId) ?? {
        id: agentId,
        agent: agentName(data.agentName),
        start: at,
        lane: undefined,
      };
      threads.set(agentId, { ...known, lane: known.lane ?? laneIn(data.content ?? ""), end: at });
    } else if (type === "user.message") session.prompts.push(at);
    if (type === "session.usage_record" && data.usage)
      calls.set(id, { id, at, model: data.usage.model ?? "unknown", thread: agentId, ...usageOf(data.usage) });
    if (type === "session.shutdown") {
      const models = Object.entries(data.modelMetrics ?? {}).map(([model, { usage }]) => [model, usageOf(usage)]);
      session.checkpoints.push({ until: at + 1, models: Object.fromEntries(models) });
    }
  }
  return { ...session, calls: [...calls.values()], threads: [...threads.values()] };
}
