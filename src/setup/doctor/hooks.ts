// Runs the hooks as a host and git would, since one that cannot start says nothing.
import { chmodSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { bestEffort } from "../../core/errors.js";
import { readBytes, readText } from "../../core/files.js";
import { packagePath } from "../../core/package.js";
import { findProgram, type ProcessResult, pathVariable, runProcess } from "../../core/process.js";
import { gist } from "../../core/text.js";
import type { Repo } from "../../git/repo.js";
import { putContent, shownPath } from "../changes.js";
import { findHook, hasLauncher, launcherPath, writeLauncher } from "../git-hook.js";
import { hasBlock } from "../hook-scripts.js";
import { type Diagnosis, fail, ok, warn } from "./diagnosis.js";

const PATIENCE_MS = 20_000;
const REINSTALL = "Run lh init --git-hook";

function inShell(repo: Repo, args: string[], variables: NodeJS.ProcessEnv, input?: string): Promise<ProcessResult> {
  const env = { ...process.env, ...variables };
  return runProcess([findProgram("sh") ?? "/bin/sh", "-c", ...args], {
    cwd: repo.root,
    env,
    input,
    timeoutMs: PATIENCE_MS,
  });
}

/** Git for Windows keeps its shell off PATH. */
const hasShell = (): boolean => process.platform !== "win32" || findProgram("sh") !== undefined;

export async function diagnoseHostHooks(repo: Repo): Promise<Diagnosis[]> {
  if (!hasShell()) return [warn("they were not tried, as there is no sh on PATH", "Run lh doctor in Git Bash")];
  const { hooks } = JSON.parse(readText(packagePath("hooks", "hooks.json")) ?? "");
  const payload = JSON.stringify({ cwd: repo.root, prompt: "@conductor" });
  const { output } = await inShell(
    repo,
    [hooks.UserPromptSubmit[0].hooks[0].command],
    { CLAUDE_PLUGIN_ROOT: packagePath() },
    payload,
  );
  if (output.includes('"additionalContext"')) return [ok("the plugin's hooks answer")];
  return [fail(`the plugin's hooks do not answer: ${gist(output)}`, "Put node on the PATH that the host starts with")];
}

export async function diagnosePrePush(repo: Repo): Promise<Diagnosis[]> {
  // Hooks may be switched off on purpose.
  const found = hasLauncher(repo) ? findHook(repo) : bestEffort(() => findHook(repo));
  if (found === undefined) return [];
  const { file, needsMode } = found;
  const [path, script] = [shownPath(repo, file), readBytes(file)?.toString("latin1") ?? ""];
  if (!hasBlock(script)) return hasLauncher(repo) ? [fail(`${path} has lost the gate`, REINSTALL)] : [];
  if (!hasLauncher(repo)) return [warn(`${path} has the gate, but it is off in this clone`, REINSTALL)];
  if (script.includes("\r\n") && process.platform !== "win32") {
    const repair = (): void => putContent(file, Buffer.from(script.replaceAll("\r\n", "\n"), "latin1"));
    return [
      fail(
        `${path} has CRLF line ends, which sh cannot run`,
        "Save it with LF, and say eol=lf in .gitattributes",
        repair,
      ),
    ];
  }
  const { mode } = statSync(file);
  if (needsMode && (mode & 0o100) === 0)
    return [
      fail(`${path} is not executable, so git skips it`, `Run chmod +x on it`, () => chmodSync(file, mode | 0o111)),
    ];
  if (!hasShell()) return [];
  // A git client with a window gives its hooks little more than git. With no refs, there is nothing to judge.
  const bare = { [pathVariable(process.env)]: dirname(findProgram("git") ?? "") };
  const launcher = launcherPath(repo).split(sep).join("/");
  const { exitCode, output } = await inShell(repo, ['. "$0"', launcher, "origin"], bare);
  return [
    exitCode === 0
      ? ok(`${path} reaches lh with a bare PATH`)
      : fail(`${path} cannot reach lh: ${gist(output)}`, REINSTALL, () => writeLauncher(repo)),
  ];
}
