// What hosts call. It runs on every edit and shell call, so nothing on this path starts git or loads a library that
// it does not need. It always exits 0 and decides through JSON: any other exit makes Copilot deny the tool.
import { readFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { settleEngine } from "../core/engine.js";
import { bestEffort, errorMessage } from "../core/errors.js";
import { logEvent } from "../core/events.js";
import { isKnownChat, noteTranscript, recordChatFact } from "../flow/chats.js";
import { sessionRunIds } from "../flow/runs.js";
import { findRepo, type Repo } from "../git/repo.js";
import {
  agentOf,
  closesSession,
  type HookPayload,
  type HookReply,
  sessionOf,
  shellCommandOf,
  writtenPaths,
} from "../hosts/hook-protocol.js";
import { laneOfAgent, WRITERS } from "./agents.js";
import { entryContext, sessionContext, subagentContext } from "./context.js";
import { guardShell, putLhOnPath } from "./shell-guard.js";
import { guardWrites } from "./write-guard.js";

async function guardStop(event: string, repo: Repo, payload: HookPayload): Promise<HookReply> {
  if (event === "SubagentStop") {
    const lease = WRITERS.includes(agentOf(payload) ?? "") ? laneOfAgent(repo, payload) : undefined;
    return lease && (await import("./stop.js")).guardLaneStop(repo, lease, payload);
  }
  // Copilot sends Stop for each subagent too, and Claude Code sends it while subagents work in the background.
  const waiting = payload.background_tasks?.some(({ type, status }) => type === "subagent" && status === "running");
  const runs = payload.agent_id || waiting ? [] : sessionRunIds(repo, sessionOf(payload));
  return runs.length > 0 ? (await import("./stop.js")).guardSessionStop(repo, runs, payload) : undefined;
}

/** Only for a session that has worked on a run. Its transcript may be large, so it is read once, at the end. */
async function noteSession(event: string, repo: Repo, payload: HookPayload): Promise<void> {
  const session = sessionOf(payload);
  if (!session || payload.agent_id || !isKnownChat(repo, session)) return;
  if (event === "SessionStart") return recordChatFact(repo, session, { type: "resumed" });
  const transcript = payload.transcript_path;
  if (transcript) bestEffort(() => noteTranscript(repo, session, transcript));
  if (event !== "SessionEnd") return;
  if (closesSession(payload)) recordChatFact(repo, session, { type: "closed" });
  (await import("./session-end.js")).chatUsage(repo, session);
}

async function respond(
  event: string,
  repo: Repo | undefined,
  payload: HookPayload,
  paths: string[],
): Promise<HookReply> {
  const command = shellCommandOf(payload);
  if (event === "UserPromptSubmit") return entryContext(payload);
  if (event === "ShellPath") return command === undefined ? undefined : putLhOnPath(command, payload);
  if (repo === undefined) return undefined;
  if (event === "PreToolUse")
    return command === undefined ? guardWrites(repo, paths, payload) : guardShell(repo, command, payload);
  if (["SessionStart", "Stop", "SessionEnd"].includes(event)) await noteSession(event, repo, payload);
  if (event === "SessionStart") return sessionContext(repo);
  if (event === "SubagentStart") return subagentContext(repo, payload);
  return event === "Stop" || event === "SubagentStop" ? guardStop(event, repo, payload) : undefined;
}

async function main(event: string): Promise<void> {
  const payload: HookPayload = JSON.parse(readFileSync(0, "utf8"));
  const cwd = payload.cwd ?? process.env.CLAUDE_PROJECT_DIR ?? process.cwd();
  const paths = writtenPaths(payload, cwd);
  const repo = findRepo(cwd) ?? (paths[0] === undefined ? undefined : findRepo(dirname(paths[0])));
  const reply = await respond(event, repo, payload, paths);
  if (reply === undefined) return;
  writeSync(1, `${JSON.stringify(reply)}\n`);
  const { decision, permissionDecision } = reply as Record<string, string | undefined>;
  if (repo === undefined || (shellCommandOf(payload) !== undefined && !permissionDecision)) return;
  const session = sessionOf(payload);
  const run = sessionRunIds(repo, session).at(-1);
  logEvent(repo.state, {
    type: "hook",
    name: event,
    status: decision ?? permissionDecision ?? "context",
    run,
    session,
    agent: agentOf(payload),
  });
}

// Every gate holds without hooks, so one that breaks must not take the session with it.
main(process.argv[3] ?? "")
  .catch((error: unknown) => writeSync(2, `lh hook: ${errorMessage(error)}\n`))
  .finally(settleEngine);
