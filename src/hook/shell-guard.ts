import { quote } from "shell-quote";
import { packagePath } from "../core/package.js";
import { oneLine } from "../core/text.js";
import { forgetAsk, noteAsk } from "../flow/asks.js";
import type { Repo } from "../git/repo.js";
import { workerRole } from "../hosts/detect.js";
import {
  agentOf,
  decideTool,
  type HookPayload,
  type HookReply,
  isCopilot,
  rewriteTool,
  sessionOf,
} from "../hosts/hook-protocol.js";
import { bindAgent, findLease, WRITERS } from "./agents.js";
import { lhCalls } from "./lh-calls.js";

function hasFlag(args: readonly string[], flag: string): boolean {
  return args.some((arg) => arg === flag || arg.startsWith(`${flag}=`));
}

function flagValue(args: readonly string[], flag: string): string | undefined {
  const words = args.flatMap((arg) => arg.split("="));
  return words.includes(flag) ? words[words.indexOf(flag) + 1] : undefined;
}

/** Allowing `lh` must never amount to allowing an approval, or any command at all. */
function needsPerson(args: readonly string[]): boolean {
  const [command, subcommand] = args.filter((arg) => !arg.startsWith("-"));
  if (command === "drive") return hasFlag(args, "--worker") || hasFlag(args, "--reviewer");
  if (command === "lane") return subcommand === "drop" && hasFlag(args, "--force");
  if (command === "memory") return subcommand === "sync" || subcommand === "promote";
  if (command === "report") return hasFlag(args, "--otlp");
  if (command === "init") return hasFlag(args, "--grant") || hasFlag(args, "--context7");
  return ["approve", "ship", "factory", "install", "uninstall"].includes(command ?? "");
}

export function guardShell(repo: Repo, script: string, payload: HookPayload): HookReply {
  const session = sessionOf(payload);
  forgetAsk(repo, session);
  const calls = lhCalls(script);
  const isWriter = WRITERS.includes(agentOf(payload) ?? "");
  for (const args of calls) {
    const [command, subcommand] = args.filter((arg) => !arg.startsWith("-"));
    if (command === "hook") return decideTool("deny", "lh: only the host calls lh hook.");
    if (isWriter && command === "review")
      return decideTool("deny", "lh: a lane is reviewed by the reviewer, never by its author.");
    const id = payload.agent_id && isWriter && subcommand === "brief" && flagValue(args, "--id");
    const lease = id && findLease(repo, { id, run: flagValue(args, "--run") });
    if (lease) bindAgent(repo, payload, lease);
  }

  const asked = calls.filter(needsPerson);
  // A Copilot subagent's shell does not know its session, also where lh is on PATH already.
  const needsSession =
    isCopilot(payload) &&
    payload.parent_agent_id &&
    !script.includes("LH_SESSION=") &&
    /bash/i.test(payload.tool_name ?? "");
  if (asked.length === 0) return needsSession ? putLhOnPath(script, payload) : undefined;
  if (workerRole() !== undefined)
    return decideTool("deny", "lh: only a person may do this, and nobody is watching a worker.");
  noteAsk(repo, session, asked);
  const question = asked.map((args) => `lh ${oneLine(args.join(" "), 300)}`).join("; ");
  return decideTool("ask", `Only a person may allow: ${question}`);
}

/** Copilot does not put a plugin's bin folder on PATH, and an export there lasts for one call. */
export function putLhOnPath(command: string, payload: HookPayload): HookReply {
  if (lhCalls(command).length === 0) return undefined;
  const prefix = `export PATH="$PATH":${quote([packagePath("bin")])} LH_SESSION=${quote([sessionOf(payload) ?? ""])}; `;
  return rewriteTool({ ...(payload.tool_input as object), command: prefix + command });
}
