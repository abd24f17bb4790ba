// The user's own git hooks. lh's git commands run none, so the one that guards a push is run apart.
import { accessSync, constants, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { bestEffort, LhError } from "../core/errors.js";
import { runProcess } from "../core/process.js";
import { gist } from "../core/text.js";
import { git, gitFields, hooksInConfig, tryGit } from "./git.js";
import { remoteRefs } from "./remote.js";
import type { Repo } from "./repo.js";

const PATIENCE_MS = 60 * 60_000;
const UNKNOWN_COMMAND = 129;

/** Undefined unless core.hooksPath is set. */
export function configuredHooksPath({ root }: Repo): string | undefined {
  const fields = gitFields(root, ["config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath"]);
  // lh's own git commands switch hooks off, and that setting is listed too.
  return fields.filter((_, at) => at % 2 === 1 && fields[at - 1] !== "command").at(-1);
}

export function hooksFolder(repo: Repo, configured = configuredHooksPath(repo)): string {
  return configured === undefined ? join(dirname(repo.state), "hooks") : resolve(repo.root, configured);
}

/** Undefined if git would run none. Only git can run those that its config names, and it reads their input from a file. */
function prePushCommand(repo: Repo, inputFile: string): string[] | undefined {
  if (hooksInConfig(repo.root).length > 0 && tryGit(repo.root, ["hook", "list", "pre-push"]).status !== UNKNOWN_COMMAND)
    return ["git", "hook", "run", "--ignore-missing", `--to-stdin=${inputFile}`, "pre-push", "--"];
  const hook = join(hooksFolder(repo), "pre-push");
  return bestEffort(() => accessSync(hook, constants.X_OK) ?? [hook]);
}

/** As git would, but without the forge's token. Secret scanners and Git LFS do their work there. */
export async function runPrePush(repo: Repo, remote: string, ref: string, commit: string): Promise<void> {
  const inputFile = join(repo.state, `push.${process.pid}.tmp`);
  const hook = prePushCommand(repo, inputFile);
  if (hook === undefined) return;
  const replaces = remoteRefs(repo.root, remote, [ref]).get(ref) ?? "0".repeat(commit.length);
  if (replaces === commit) return;
  const command = [...hook, remote, git(repo.root, ["remote", "get-url", "--push", remote])];
  const input = `${ref} ${commit} ${ref} ${replaces}\n`;
  writeFileSync(inputFile, input);
  const options = { cwd: repo.root, env: process.env, input, timeoutMs: PATIENCE_MS };
  const { exitCode, output } = await runProcess(command, options).finally(() => rmSync(inputFile));
  if (exitCode !== 0)
    throw new LhError("refused", `Your pre-push hook refused: ${gist(output)}`, "Fix that, then run lh ship");
}
