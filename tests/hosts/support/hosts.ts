// The real host CLIs, cut off from this machine's environment and login.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { quote } from "shell-quote";
import { writeAtomic } from "../../../src/core/files.ts";
import { ROOT } from "../../support/project.ts";
import { type Env, exec } from "./exec.ts";
import { serve } from "./loopback.ts";

type RunOptions = { pluginDir?: string; addDirs?: string[]; args?: string[]; env?: Env; timeout?: number };

const INSTALLED = join(ROOT, ".cache", "hosts");
const SYSTEM_PATH = ["/usr/bin", "/bin"];

export const HOSTS = [
  host({
    name: "claude",
    variables: (home: string, url: string) => ({
      CLAUDE_CONFIG_DIR: join(home, ".claude"),
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    }),
    // Skipping permissions altogether is refused for root.
    flags: "-p --output-format stream-json --verbose --permission-mode acceptEdits --allowedTools Bash",
    reply: (events) => events.findLast((event) => event.type === "result")?.result,
  }),
  host({
    name: "copilot",
    variables: (home: string, url: string) => ({
      COPILOT_HOME: join(home, ".copilot"),
      COPILOT_SCRIPTED_URL: url,
      COPILOT_MODEL: "claude-sonnet-4.5",
      COPILOT_AUTO_UPDATE: "false",
      // Copilot unpacks itself on its first start, which is too slow to repeat for each test.
      XDG_CACHE_HOME: join(INSTALLED, "unpacked"),
    }),
    // Copilot removes these from its shell's environment, where a second `copilot` would then go online.
    onEveryStart: 'COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL="$COPILOT_SCRIPTED_URL/v1"',
    flags: "--output-format json --allow-all-tools --no-ask-user",
    reply: (events) => events.findLast((event) => event.type === "assistant.message" && !event.agentId)?.data.content,
  }),
];

function host({ name, variables, onEveryStart = "", flags, reply }) {
  /** The whole environment for this host, or for a command that starts it. */
  function env(project, { url }): Env {
    const tmp = join(project.scratch, "tmp");
    mkdirSync(tmp, { recursive: true });
    return {
      ...project.env,
      PATH: [commands(project, name, onEveryStart), ...SYSTEM_PATH].join(delimiter),
      TMPDIR: tmp,
      // The loopback server opens no tunnels, so a stray request to a real service fails here.
      HTTPS_PROXY: url,
      NO_PROXY: "127.0.0.1",
      ...variables(project.home, url),
    };
  }

  async function installPlugin(project, pluginDir: string) {
    // Even these commands make Claude Code call its API.
    const api = await serve((_, response) => response.writeHead(404).end());
    async function plugin(...args: string[]) {
      const result = await exec(name, ["plugin", ...args], { cwd: project.dir, env: env(project, api) });
      assert.equal(result.exitCode, 0, `${name} plugin ${args.join(" ")}\n${result.stdout}${result.stderr}`);
    }
    try {
      await plugin("marketplace", "add", pluginDir);
      await plugin("install", "lh@lean-harness");
    } finally {
      api.close();
    }
  }

  /** One headless session in `project.dir`, with edits and the shell allowed. */
  async function run(project, model, prompt: string, options: RunOptions = {}) {
    const { pluginDir, addDirs = [], args = [], timeout } = options;
    const plugin = pluginDir ? ["--plugin-dir", pluginDir] : [];
    const folders = addDirs.flatMap((dir) => ["--add-dir", dir]);
    const result = await exec(name, [...flags.split(" "), ...plugin, ...folders, ...args], {
      cwd: project.dir,
      env: { ...env(project, model), ...options.env },
      input: prompt,
      signal: model.signal,
      timeout,
    });
    const lines = result.stdout.split("\n").filter((line) => line.startsWith("{"));
    const events = lines.map((line) => JSON.parse(line)).filter((event) => !event.ephemeral);
    return { ...result, events, reply: reply(events) };
  }

  return { name: name as "claude" | "copilot", env, installPlugin, run };
}

/** The few commands that a host needs. Putting Node's own folder on PATH would bring along a globally installed `lh`. */
function commands(project, name: string, onEveryStart: string) {
  const folder = join(project.scratch, `${name}-bin`);
  if (existsSync(folder)) return folder;
  const cli = join(INSTALLED, "node_modules", ".bin", name);
  assert.ok(existsSync(cli), `${name} is not installed: run \`npx tsx scripts/install-hosts.ts\``);
  assert.ok(!find("lh", SYSTEM_PATH), `An lh in ${SYSTEM_PATH.join(" or ")} would hide the one under test`);
  const path = process.env.PATH.split(delimiter);
  // Beside the host's own files, which the sandbox then shows wherever this checkout is, /tmp included.
  const starter = join(INSTALLED, "node_modules", ".starters", name);
  writeAtomic(starter, `#!/bin/sh\n${onEveryStart} exec ${quote([cli])} "$@"\n`, 0o755);
  const links = {
    [name]: starter,
    node: process.execPath,
    npm: find("npm", path),
    git: find("git", path),
    bwrap: join(ROOT, ".cache", "sandbox", "bin", "bwrap"),
  };
  mkdirSync(folder);
  for (const [command, target] of Object.entries(links)) symlinkSync(target, join(folder, command));
  return folder;
}

function find(command: string, folders: string[]) {
  return folders.map((folder) => join(folder, command)).find(existsSync);
}
