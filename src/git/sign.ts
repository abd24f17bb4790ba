// The commits that reach a branch are signed where git is set to sign. lh's snapshots and records never are.
import { gist } from "../core/text.js";
import { tryGit } from "./git.js";
import { ask, commitTree, identity } from "./refs.js";

/** Time enough to type a passphrase or touch a key. */
const PATIENCE_MS = 60_000;

let canSign: boolean | undefined;

export function commitForPeople(cwd: string, tree: string, parents: readonly string[], message: string): string {
  canSign ??= ask(cwd, ["config", "--type=bool", "commit.gpgSign"]) === "true";
  if (!canSign) return commitTree(cwd, tree, parents, message);
  const args = ["commit-tree", "--gpg-sign", tree, ...parents.flatMap((parent) => ["-p", parent])];
  const { status, stdout, stderr } = tryGit(cwd, args, {
    input: `${message}\n`,
    env: identity(cwd),
    timeoutMs: PATIENCE_MS,
  });
  if (status === 0) return stdout.toString().trim();
  // Verified work is not held up for a locked key, and nobody is asked twice.
  canSign = false;
  process.stderr.write(`warning: git could not sign, so lh's commits are unsigned: ${gist(stderr)}\n`);
  return commitTree(cwd, tree, parents, message);
}
