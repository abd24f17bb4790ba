// What a push adds to a remote, from the lines that git gives a pre-push hook.
import { git } from "./git.js";
import { ask, findCommit, isAncestor, localTrunks, TRUNK_NAMES } from "./refs.js";

export interface Push {
  /** The ref on the remote. */
  ref: string;
  commit: string;
  /** What the remote has there now, if this clone knows that commit. */
  replaces?: string;
}

/** Deletions, tags and notes put no new code on a branch, and are left out. */
export function parsePushes(cwd: string, input: string): Push[] {
  return input.split("\n").flatMap((line) => {
    // The local name comes first, as it was typed, and may hold spaces.
    const [, commit, ref, old = ""] = / ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})\s*$/.exec(line) ?? [];
    if (!commit || !ref || /^0+$/.test(commit) || /^refs\/(?:tags|notes)\//.test(ref)) return [];
    const peeled = findCommit(cwd, commit);
    return peeled ? { ref, commit: peeled, replaces: findCommit(cwd, old) } : [];
  });
}

function forkFromFirst(cwd: string, commit: string, refs: readonly string[]): string | undefined {
  const other = refs.find((ref) => findCommit(cwd, ref));
  return other && ask(cwd, ["merge-base", commit, other]);
}

function newestPublished(cwd: string, commit: string): string | undefined {
  const walked = git(cwd, ["rev-list", "--boundary", commit, "--not", "--remotes"]);
  return walked === "" ? commit : /^-(\w+)/m.exec(walked)?.[1];
}

/**
 * The commits that the pushed work may be judged against, best first: where it leaves the remote's branch, and the
 * remote's default branch. None for the first push of a history, which has no earlier judge to weaken.
 */
export function pushBases(cwd: string, remote: string, { ref, commit, replaces }: Push): string[] {
  const trunks = [remote, "origin"].flatMap((name) =>
    ["HEAD", ...TRUNK_NAMES].map((trunk) => `refs/remotes/${name}/${trunk}`),
  );
  const fromTrunk = forkFromFirst(cwd, commit, trunks);
  const fromBranch = replaces ? ask(cwd, ["merge-base", commit, replaces]) : newestPublished(cwd, commit);
  if (fromTrunk && fromBranch) {
    // After a rebase or a merge, the default branch's own changes are not blamed on this one.
    return isAncestor(cwd, fromTrunk, fromBranch) ? [fromBranch, fromTrunk] : [fromTrunk, fromBranch];
  }
  const published = fromTrunk ?? fromBranch;
  if (published) return [published];
  const local = forkFromFirst(cwd, commit, localTrunks(ref));
  return local && local !== commit ? [local] : [];
}

export function treesBetween(cwd: string, base: string, commit: string): string[] {
  return git(cwd, ["rev-list", "--format=%T", "--no-commit-header", `${base}..${commit}`]).split("\n");
}
