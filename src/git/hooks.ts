// The user's own git hooks. lh's git commands run none, so the one that guards a push is run apart.
import { accessSync, constants } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { bestEffort, LhError } from "../core/errors.js";
import { runProcess } from "../core/process.js";
import { gist } from "../core/text.js";
import { git, gitFields } from "./git.js";
import { remoteRefs } from "./remote.js";
import type { Repo } from "./repo.js";

const PATIENCE_MS = 60 * 60_000;

/** Undefined unless core.hooksPath is set. */
export function configuredHooksPath({ root }: Repo): string | undefined {
  const fields = gitFields(root, ["config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath"]);
  // lh's own git commands switch hooks off, and that setting is listed too.
  return fields.filter((_, at) => at % 2 === 1 && fields[at - 1] !== "command").at(-1);
}

export function hooksFolder(repo: Repo, configured = configuredHooksPath(repo)): string {
  return configured === undefined ? join(dirname(repo.state), "hooks") : resolve(repo.root, configured);
}

/** As git would, but without the forge's token. Secret scanners and Git LFS do their work there. */
export async function runPrePush(repo: Repo, remote: string, ref: string, commit: string): Promise<void> {
  const hook = join(hooksFolder(repo), "pre-push");
  if (!bestEffort(() => accessSync(hook, constants.X_OK) ?? true)) return;
  const replaces = remoteRefs(repo.root, remote, [ref]).get(ref) ?? "0".repeat(commit.length);
  if (replaces === commit) return;
  const command = [hook, remote, git(repo.root, ["remote", "get-url", "--push", remote])];
  const input = `${ref} ${commit} ${ref} ${replaces}\n`;
  const { exitCode, output } = await runProcess(command, {
    cwd: repo.root,
    env: process.env,
    input,
    timeoutMs: PATIENCE_MS,
  });
  if (exitCode !== 0)
    throw new LhError("refused", `Your pre-push hook refused: ${gist(output)}`, "Fix that, then run lh ship");
}
