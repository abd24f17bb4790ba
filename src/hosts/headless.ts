// How each host is started unattended, and how its real outcome is read: both exit 0 on many failures.
import { mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { realPath } from "../core/files.js";
import { packagePath } from "../core/package.js";
import type { Needs } from "../core/sandbox/containment.js";
import type { HostName } from "./detect.js";
import { hostHome } from "./homes.js";
import type { Agent } from "./models.js";
import { claudeTotals } from "./usage/claude.js";
import type { Usage } from "./usage/session.js";

export interface Outage {
  message: string;
  /** A quota, an overload or a lost connection, which time will mend. */
  passes: boolean;
}

export interface Transcript {
  reply?: string;
  session?: string;
  /** The model could not be reached, which is no fault of the work. */
  outage?: Outage;
  /** The host saw its turn through to the end. */
  finished?: boolean;
  totals?: Record<string, Usage>;
}

type Counts = Record<string, number | undefined>;

interface HostEvent {
  type?: string;
  // Claude Code
  result?: string;
  session_id?: string;
  is_error?: boolean;
  terminal_reason?: string;
  api_error_status?: number | null;
  modelUsage?: Record<string, Counts>;
  // Copilot
  agentId?: string;
  sessionId?: string;
  data?: { content?: string; message?: string; statusCode?: number };
}

export interface Launch {
  agent: Agent;
  /** Chosen beforehand, so that its record can be found while it works. */
  session: string;
  model?: string;
  dir: string;
  /** In a sandbox it gets a shell. Otherwise it has file tools in its folder, and can run nothing but lh. */
  sandboxed: boolean;
  dollars?: number;
}

export interface Started {
  /** Its brief goes on stdin. */
  command: string[];
  /** Its login, and the folder for this one session. Its other settings and sessions stay hidden. */
  needs: Needs;
}

interface Headless {
  start(launch: Launch): Started;
  read(event: HostEvent): Transcript;
  resume(session: string): string;
}

const plugin = (): string => realPath(packagePath());
const PASSES = /limit|quota|overload|time[d ]*out|connect|network|empty|unavailable/i;

function outage(message = "API error", status?: number | null): Outage {
  return { message, passes: status ? status === 408 || status === 429 || status >= 500 : PASSES.test(message) };
}

function made(folder: string): string {
  mkdirSync(folder, { recursive: true });
  return folder;
}

const HEADLESS: Record<HostName, Headless> = {
  claude: {
    start({ agent, session, dir, sandboxed, dollars }) {
      const home = hostHome("claude");
      const sessions = sandboxed ? [made(join(home, "projects", dir.replace(/[^A-Za-z0-9]/g, "-")))] : [];
      return {
        command: [
          ...["claude", "--print", "--output-format", "stream-json", "--verbose", "--plugin-dir", plugin()],
          ...(dollars === undefined ? [] : [`--max-budget-usd=${dollars}`]),
          ...["--session-id", session, "--agent", `lh:${agent}`, "--permission-mode", "dontAsk"],
          ...["--allowedTools", `Edit(./**),${sandboxed ? "Bash" : "Bash(lh *)"}`],
        ],
        needs: {
          variables: ["ANTHROPIC_*", "CLAUDE_CODE_*", "CLAUDE_CONFIG_DIR", "DISABLE_*", "API_TIMEOUT_MS"],
          readable: [join(home, "settings.json"), join(homedir(), "Library", "Keychains")],
          writable: [join(home, ".credentials.json"), ...sessions],
          settings: { variable: "CLAUDE_CONFIG_DIR", folder: home },
        },
      };
    },
    read({ type, result, session_id: session, is_error, terminal_reason, api_error_status, modelUsage }) {
      if (type !== "result") return session === undefined ? {} : { session };
      return {
        reply: result,
        session,
        outage: terminal_reason === "api_error" ? outage(result, api_error_status) : undefined,
        finished: !is_error,
        totals: modelUsage && claudeTotals(modelUsage),
      };
    },
    resume: (session) => `claude --resume ${session}`,
  },
  copilot: {
    start({ agent, session, sandboxed }) {
      const home = hostHome("copilot");
      const folder = join(home, "session-state", session);
      return {
        command: [
          ...["copilot", "--output-format", "json", "--no-ask-user", "--plugin-dir", plugin(), "--session-id", session],
          ...["--agent", `lh:${agent}`, "--allow-tool=write", `--allow-tool=${sandboxed ? "shell" : "shell(lh:*)"}`],
        ],
        needs: {
          variables: ["COPILOT_*"],
          readable: [join(home, "config.json"), join(home, "settings.json"), join(homedir(), "Library", "Keychains")],
          writable: sandboxed ? [made(folder)] : [],
          settings: { variable: "COPILOT_HOME", folder: home },
        },
      };
    },
    read({ type, agentId, sessionId, data }) {
      if (agentId !== undefined) return {};
      if (type === "assistant.message") return { reply: data?.content, outage: undefined };
      if (type === "session.error") return { outage: outage(data?.message, data?.statusCode) };
      return type === "result" ? { session: sessionId, finished: true } : {};
    },
    resume: (session) => `copilot --resume=${session}`,
  },
};

export function startHeadless(host: HostName, launch: Launch): Started {
  const started = HEADLESS[host].start(launch);
  return {
    ...started,
    command: [...started.command, ...(launch.model === undefined ? [] : [`--model=${launch.model}`])],
  };
}

/** What one line of the host's output adds to the transcript. */
export function readHostLine(host: HostName, line: string): Transcript {
  try {
    return HEADLESS[host].read(JSON.parse(line));
  } catch {
    return {};
  }
}

export function resumeCommand(host: HostName, session: string): string {
  return HEADLESS[host].resume(session);
}

/** The word that every agent's prompt asks it to end with. The last one counts. */
export function statusIn(reply: string): string | undefined {
  return [...reply.matchAll(/^\W*status\W+(done|blocked|approved|rejected)\b(?!\s*\|)/gim)].at(-1)?.[1]?.toLowerCase();
}
