// Claude Code's transcripts: one file for the session, and one for each subagent.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { listFolder } from "../../core/files.js";
import { agentName, type Call, laneIn, type RawSession, rowsOf, type Thread, type Usage } from "./session.js";

type Counts = Record<string, number | undefined>;

interface Row {
  type?: string;
  timestamp?: string;
  agentId?: string;
  attributionAgent?: string;
  isMeta?: boolean;
  isCompactSummary?: boolean;
  message?: { id?: string; model?: string; usage?: Counts; content?: string | { text?: string }[] };
  modelUsage?: Record<string, Counts>;
}

/** Anthropic counts cached tokens apart from the rest of the input. */
function usageOf(fresh = 0, output = 0, cacheRead = 0, cacheWrite = 0): Usage {
  return { input: fresh + cacheRead + cacheWrite, output, cacheRead, cacheWrite };
}

export function claudeTotals(modelUsage: Record<string, Counts>): Record<string, Usage> {
  const entries = Object.entries(modelUsage).map(([model, used]) => [
    model,
    {
      ...usageOf(used.inputTokens, used.outputTokens, used.cacheReadInputTokens, used.cacheCreationInputTokens),
      // For a model whose price it does not know, the host says 0.
      dollars: used.costUSD || undefined,
    },
  ]);
  return Object.fromEntries(entries);
}

export function findClaudeTranscript(home: string, session: string): string | undefined {
  const projects = join(home, "projects");
  return listFolder(projects)
    .map((project) => join(projects, project, `${session}.jsonl`))
    .find(existsSync);
}

export function claudeFiles(transcript: string): string[] {
  const below = (folder: string): string[] =>
    listFolder(folder).flatMap((name) =>
      name.endsWith(".jsonl") ? join(folder, name) : name.includes(".") ? [] : below(join(folder, name)),
    );
  return [transcript, ...below(join(transcript.replace(/\.jsonl$/, ""), "subagents"))];
}

function isWanted(line: Buffer): boolean {
  if (line.includes('"tool_use_id"')) return line.includes('"assistant"');
  return line.includes('"usage"') || line.includes('"user"') || line.includes('"cost-state"');
}

function textOf({ message }: Row): string {
  const content = message?.content ?? "";
  return typeof content === "string" ? content : content.map(({ text }) => text ?? "").join("\n");
}

export function readClaude(transcript: string): RawSession {
  // Each content block of a reply is a row that repeats the reply's usage, and the last has the final count.
  const calls = new Map<string, Call>();
  const threads = new Map<string, Thread>();
  const session: Pick<RawSession, "prompts" | "checkpoints"> = { prompts: [], checkpoints: [] };
  for (const path of claudeFiles(transcript)) {
    const own = path === transcript ? undefined : basename(path, ".jsonl").replace(/^agent-/, "");
    const [meta] = own ? rowsOf<{ agentType?: string }>(path.replace(/\.jsonl$/, ".meta.json"), () => true) : [];
    let at = 0;
    for (const row of rowsOf<Row>(path, isWanted)) {
      if (row.type === "cost-state" && !own)
        session.checkpoints.push({ until: Number.POSITIVE_INFINITY, models: claudeTotals(row.modelUsage ?? {}) });
      if (row.type !== "user" && row.type !== "assistant") continue;
      at = Date.parse(row.timestamp ?? "") || at;
      // The totals bear no time of their own.
      for (const checkpoint of own ? [] : session.checkpoints)
        if (!Number.isFinite(checkpoint.until)) checkpoint.until = at;

      const thread = row.agentId ?? own;
      if (thread) {
        const known = threads.get(thread) ?? { id: thread, lane: laneIn(textOf(row)), start: at, agent: undefined };
        const name = meta?.agentType ?? row.attributionAgent;
        threads.set(thread, { ...known, agent: agentName(name ?? known.agent), end: at });
      } else if (
        row.type === "user" &&
        !row.isMeta &&
        !row.isCompactSummary &&
        !textOf(row).startsWith("<task-notification")
      )
        session.prompts.push(at);

      const { id = `${path} ${calls.size}`, model = "unknown", usage } = row.message ?? {};
      // A synthetic message is the host's own error text.
      if (row.type !== "assistant" || !usage || model === "<synthetic>") continue;
      const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage;
      const used = usageOf(input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens);
      if ((used.output ?? 0) >= (calls.get(id)?.output ?? 0)) calls.set(id, { id, at, model, thread, ...used });
    }
  }
  return { ...session, calls: [...calls.values()], threads: [...threads.values()] };
}
