// A fast-track run's base takes in what a change of branch, a pull or a rebase brings, and nothing of the run's own.
import { type Arrival, arrivalsIn, changeOfBranch, hasOnlyCommitted, sharedCommits } from "../git/arrivals.js";
import { git } from "../git/git.js";
import { movesSince } from "../git/reflog.js";
import { isAncestor, layOver, type MergedTree, mergeTrees, OWN_IDENTITY } from "../git/refs.js";
import { changesBetween, overlay } from "../git/trees.js";
import type { FastRun } from "./runs.js";

export interface FollowedBase {
  base: string;
  /** It lacks some of what arrived, so a failure there may be no old one. */
  isPartial: boolean;
}

/** The same commit every time, since a receipt names it. */
function baseCommit({ checkout, startedAt }: FastRun, tree: string, parents: readonly string[]): string {
  const env = { ...OWN_IDENTITY, GIT_AUTHOR_DATE: startedAt, GIT_COMMITTER_DATE: startedAt };
  return git(checkout, ["commit-tree", tree, ...parents.flatMap((id) => ["-p", id]), "-m", "A run's base"], { env });
}

/** A file in conflict stays as the base has it, since settling that is the run's work. */
function settle(run: FastRun, { base, isPartial }: FollowedBase, merged: MergedTree, parents: string[]): FollowedBase {
  const { checkout } = run;
  if (merged.conflicts.length === 0) return { base: baseCommit(run, merged.tree, parents), isPartial };
  const marked = changesBetween(checkout, base, merged.tree).filter(({ path }) => merged.conflicts.includes(path));
  return { base: baseCommit(run, overlay(checkout, merged.tree, marked, "before"), parents), isPartial: true };
}

function takeIn(run: FastRun, followed: FollowedBase, { commit, after: [own, another] }: Arrival): FollowedBase {
  const [{ checkout }, { base }] = [run, followed];
  if (another) return { base, isPartial: true };
  if (own) return settle(run, followed, layOver(checkout, own, commit, base), [base]);
  if (isAncestor(checkout, commit, base)) return followed;
  return settle(run, followed, mergeTrees(checkout, base, commit), [base, commit]);
}

/** The user's uncommitted edits go along to another branch, if they fit there. */
function baseOnBranch(run: FastRun, head: string, tip: string): string {
  const { tree, conflicts } = layOver(run.checkout, head, run.base, tip);
  return conflicts.length > 0 ? tip : baseCommit(run, tree, [tip]);
}

export function followedBase(run: FastRun): FollowedBase {
  const { checkout: dir, head, mark, startedAt } = run;
  // With no log, all that can be told is that HEAD has gone elsewhere.
  if (head === undefined || mark === undefined)
    return { base: run.base, isPartial: head !== undefined && !isAncestor(dir, head, "HEAD") };
  const spell = { dir, head, startedAt, moves: movesSince(dir, mark) };
  if (hasOnlyCommitted(spell)) return { base: run.base, isPartial: false };

  const landing = changeOfBranch(spell);
  const tip = arrivalsIn(spell, landing ? [landing] : [])[0]?.commit ?? head;
  const start = { base: tip === head ? run.base : baseOnBranch(run, head, tip), isPartial: false };
  return arrivalsIn(spell, sharedCommits(spell)).reduce((followed, arrival) => takeIn(run, followed, arrival), start);
}
