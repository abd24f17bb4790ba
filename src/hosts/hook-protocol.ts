// What the hosts send to a hook, and what they read back. Each ignores the other's shape, so a reply carries both.
import { resolve } from "node:path";

export interface HookPayload {
  cwd?: string;
  session_id?: string;
  sessionId?: string;
  agent_id?: string;
  agent_type?: string;
  parent_agent_id?: string;
  prompt?: string;
  transcript_path?: string;
  timestamp?: string | number;
  tool_name?: string;
  tool_input?: string | { command?: string; file_path?: string; notebook_path?: string; path?: string };
  last_assistant_message?: string;
  /** The last stop was refused. */
  stop_hook_active?: boolean;
  /** Why a session ended. */
  reason?: string;
  background_tasks?: { type?: string; status?: string }[];
}

export type HookReply = object | undefined;

/** Inside a Copilot subagent, session_id is the subagent's own. */
export function sessionOf(payload: HookPayload): string | undefined {
  return payload.parent_agent_id ?? payload.session_id ?? payload.sessionId;
}

/** The name of one of this plugin's agents, whether it was installed or copied in. */
export function agentOf(payload: HookPayload): string | undefined {
  return payload.agent_type?.replace(/^lh:/, "");
}

/** Only Copilot stamps its payloads. */
export function isCopilot(payload: HookPayload): boolean {
  return payload.timestamp !== undefined;
}

/** Copilot also sends SessionEnd, as "complete" or "error", between the turns of a session that goes on. */
export function closesSession({ reason }: HookPayload): boolean {
  return reason !== "complete" && reason !== "error";
}

export function shellCommandOf({ tool_name, tool_input }: HookPayload): string | undefined {
  return /^(?:bash|powershell)$/i.test(tool_name ?? "") && typeof tool_input === "object"
    ? tool_input?.command
    : undefined;
}

export function writtenPaths({ tool_name = "", tool_input = {} }: HookPayload, cwd: string): string[] {
  if (!/Edit|Write/.test(tool_name)) return [];
  // Copilot's apply_patch is one string that may name several files.
  const paths =
    typeof tool_input === "string"
      ? [...tool_input.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm)].map((match) =>
          match[1]?.trim(),
        )
      : [tool_input.file_path ?? tool_input.notebook_path ?? tool_input.path];
  return paths.flatMap((path) => (path ? resolve(cwd, path) : []));
}

function inBothShapes(hookEventName: string, fields: object): object {
  return { ...fields, hookSpecificOutput: { hookEventName, ...fields } };
}

export function addContext(event: string, additionalContext: string): HookReply {
  return inBothShapes(event, { additionalContext });
}

export function decideTool(permissionDecision: "deny" | "ask", permissionDecisionReason: string): HookReply {
  return inBothShapes("PreToolUse", { permissionDecision, permissionDecisionReason });
}

export function rewriteTool(updatedInput: object): HookReply {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } };
}

export function refuseStop(reason: string): HookReply {
  return { decision: "block", reason };
}

export function tellPerson(systemMessage: string): HookReply {
  return { systemMessage };
}
