// Tells the commits that arrived in a worktree, by a pull say, from those that were written there.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git } from "./git.js";
import type { Move } from "./reflog.js";
import { ask } from "./refs.js";
import { openRepo } from "./repo.js";

const COMMITS = /^commit(?: \(amend\))?: /;
const STAYS = /^$|^reset: moving to HEAD$/;
/** Not a reset to a bare id, which is how a commit made by `git commit-tree` is taken up. */
const VISITS =
  /^(?:checkout: |reset: moving to (?![\da-f]{40,}$)|(?:pull|rebase).*? \(start\): |(?:pull|merge).*: Fast-forward(?: \(.*\))?$)/;

function isMerging(dir: string): boolean {
  return existsSync(join(openRepo(dir).gitDir, "MERGE_HEAD"));
}

/** The usual case, told without starting git. */
export function hasOnlyCommitted(dir: string, moves: readonly Move[]): boolean {
  return moves.every(({ why }) => COMMITS.test(why) || STAYS.test(why)) && !isMerging(dir);
}

/** Where HEAD came down, if the moves leave it on another branch than they found it on. */
export function changeOfBranch(moves: readonly Move[]): string | undefined {
  const checkouts = moves.flatMap(({ to, why }) => {
    const [, left, entered] = /^checkout: moving from (\S+) to (\S+)/.exec(why) ?? [];
    return left ? { left, entered, to } : [];
  });
  return checkouts[0]?.left === checkouts.at(-1)?.entered ? undefined : checkouts.at(-1)?.to;
}

/** The newest commits that the worktree has in common with some others, counting a merge that is under way. */
export function sharedWith(dir: string, others: readonly string[]): string[] {
  const sides = others.length === 0 ? [] : ["HEAD", ...(isMerging(dir) ? ["MERGE_HEAD"] : [])];
  return sides.flatMap((side) => ask(dir, ["merge-base", "--all", side, ...others])?.split("\n") ?? []);
}

export function writtenIn(moves: readonly Move[]): Set<string> {
  const firstMoves = new Map(moves.toReversed().map(({ to, why }) => [to, why]));
  return new Set([...firstMoves].flatMap(([commit, why]) => (VISITS.test(why) ? [] : commit)));
}

/** Each tip or, if it builds on what was written since `start`, the commits where that began. Oldest first. */
export function untouched(dir: string, tips: readonly string[], start: string, written: ReadonlySet<string>): string[] {
  if (tips.length === 0) return [];
  const touched = new Set<string>();
  const edge: string[] = [];
  for (const line of git(dir, ["rev-list", "--parents", "--topo-order", "--reverse", ...tips, `^${start}`]).split(
    "\n",
  )) {
    const [commit = "", ...parents] = line.split(" ");
    if (!written.has(commit) && !parents.some((parent) => touched.has(parent))) continue;
    touched.add(commit);
    edge.push(...parents);
  }
  return [...new Set([...edge, ...tips])].filter((commit) => !touched.has(commit));
}
