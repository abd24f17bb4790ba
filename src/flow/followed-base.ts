// A fast-track run's base takes in what a change of branch, a pull or a rebase brings, and nothing of the run's own.
import { type Arrival, arrivalsIn, sharedCommits } from "../git/arrivals.js";
import { movesSince } from "../git/reflog.js";
import { commitTree, isAncestor, layOver, type MergedTree, mergeTrees, OWN_IDENTITY } from "../git/refs.js";
import { isMerging } from "../git/repo.js";
import { changeOfBranch, hasOnlyCommitted, type Spell } from "../git/spell.js";
import { changesBetween, overlay } from "../git/trees.js";
import type { FastRun } from "./runs.js";

export interface FollowedBase {
  base: string;
  /** It lacks some of what arrived, so a failure there may be no old one. */
  isPartial: boolean;
}

/** The same commit every time, since a receipt names it. */
function baseCommit({ checkout, startedAt }: FastRun, tree: string, parents: readonly string[]): string {
  const author = { ...OWN_IDENTITY, GIT_AUTHOR_DATE: startedAt, GIT_COMMITTER_DATE: startedAt };
  return commitTree(checkout, tree, parents, "A run's base", author);
}

/** A file in conflict stays as the base has it, since settling that is the run's work. */
function settle(run: FastRun, { base, isPartial }: FollowedBase, merged: MergedTree, parents: string[]): FollowedBase {
  const { checkout } = run;
  if (merged.conflicts.length === 0) return { base: baseCommit(run, merged.tree, parents), isPartial };
  const marked = changesBetween(checkout, base, merged.tree).filter(({ path }) => merged.conflicts.includes(path));
  return { base: baseCommit(run, overlay(checkout, merged.tree, marked, "before"), parents), isPartial: true };
}

function takeIn(run: FastRun, followed: FollowedBase, { commit, after }: Arrival): FollowedBase {
  const [{ checkout }, { base }, [own]] = [run, followed, after];
  // Seen from one line of the run's commits, the other would look like somebody else's.
  if (after.length > 1) return { base, isPartial: true };
  if (own) return settle(run, followed, layOver(checkout, own, commit, base), [base]);
  if (isAncestor(checkout, commit, base)) return followed;
  return settle(run, followed, mergeTrees(checkout, base, commit), [base, commit]);
}

/** The user's uncommitted edits go along to another branch. */
function baseOnBranch(run: FastRun, spell: Spell): FollowedBase {
  const landing = changeOfBranch(spell);
  const [beforeOwnWork] = landing ? arrivalsIn(spell, [landing]) : [];
  const tip = beforeOwnWork?.commit ?? spell.head;
  if (tip === spell.head) return { base: run.base, isPartial: false };
  return settle(run, { base: tip, isPartial: false }, layOver(run.checkout, spell.head, run.base, tip), [tip]);
}

export function followedBase(run: FastRun): FollowedBase {
  const { checkout: dir, head, mark, since = run.startedAt } = run;
  // With no log, all that can be told is that HEAD has gone elsewhere.
  if (head === undefined || mark === undefined)
    return { base: run.base, isPartial: head !== undefined && !isAncestor(dir, head, "HEAD") };
  const spell = { dir, head, since, moves: movesSince(dir, mark) };
  if (hasOnlyCommitted(spell) && !isMerging(dir)) return { base: run.base, isPartial: false };
  const arrivals = arrivalsIn(spell, sharedCommits(spell));
  return arrivals.reduce((followed, arrival) => takeIn(run, followed, arrival), baseOnBranch(run, spell));
}
