// The base in CI. It is never HEAD: against itself, no change weakens anything.
import { LhError } from "../core/errors.js";
import type { CiEvent } from "./ci-event.js";
import { git } from "./git.js";
import { ask, findCommit, headCommit, isShallow } from "./refs.js";
import { tryRemote } from "./remote.js";

const DEEPENINGS = ["--deepen=100", "--unshallow"];

function fetchOrigin(cwd: string, flags: readonly string[], refspecs: readonly string[]): boolean {
  const args = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...flags, "origin", ...refspecs];
  return tryRemote(cwd, args).status === 0;
}

function obtain(cwd: string, ref: string, refspec: string): string | undefined {
  if (!findCommit(cwd, ref)) fetchOrigin(cwd, isShallow(cwd) ? ["--depth=1"] : [], [refspec]);
  return findCommit(cwd, ref);
}

function deepenToFork(cwd: string, head: string, other: string | undefined): string | undefined {
  if (other === undefined) return undefined;
  let fork = ask(cwd, ["merge-base", other, head]);
  for (const deepen of DEEPENINGS) {
    if (fork || !isShallow(cwd)) break;
    // A commit that the job made itself is not the remote's to give.
    if (!fetchOrigin(cwd, [deepen], [other, head])) fetchOrigin(cwd, [deepen], [other]);
    fork = ask(cwd, ["merge-base", other, head]);
  }
  return fork;
}

/** The target's side of a trial merge, which can be newer than the event says. */
function mergedInto(cwd: string, head: string, pullHead: string | undefined): string | undefined {
  // A shallow clone hides a commit's parents everywhere but in the object itself.
  const [, target, merged] =
    /^tree \w+\nparent (\w+)\nparent (\w+)\n/.exec(git(cwd, ["cat-file", "commit", head])) ?? [];
  return target && merged === pullHead ? obtain(cwd, target, target) : undefined;
}

export function ciBase(cwd: string, { name, commit, branch, pullHead }: CiEvent): string {
  const head = headCommit(cwd);
  if (commit === undefined && branch === undefined)
    throw new LhError("usage", `This job's ${name} event names no base`, "Say which with lh check --base <ref>");
  const tracking = `refs/remotes/origin/${branch}`;
  const base =
    mergedInto(cwd, head, pullHead) ??
    deepenToFork(cwd, head, commit && obtain(cwd, commit, commit)) ??
    deepenToFork(cwd, head, branch && obtain(cwd, tracking, `+refs/heads/${branch}:${tracking}`));
  if (!base) {
    const hint = "Check out the whole history (fetch-depth: 0), then run lh check";
    throw new LhError("broken", `The base, ${commit ?? branch}, is not in this clone and could not be fetched`, hint);
  }
  if (base !== head) return base;
  const hint = "Check out the change itself, or say what it follows with lh check --base <ref>";
  throw new LhError("usage", `This job's ${name} event names no base but the commit that is checked out`, hint);
}
