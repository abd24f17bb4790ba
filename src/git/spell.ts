// What HEAD's log says of a stretch of time in a worktree.
import type { Move } from "./reflog.js";
import { TRUNK_NAMES } from "./refs.js";

export interface Spell {
  dir: string;
  /** Where HEAD stood when it began. */
  head: string;
  moves: readonly Move[];
  /** The user's commits from then on are the spell's own, wherever they were made. */
  since: string;
}

const COMMITS = /^commit(?: \(amend\))?: /;
const CHECKS_OUT = /^checkout: moving from (\S+) to (\S+)/;
/** Moves to a commit that was already there. */
const VISITS = /^(?:checkout: |reset: |(?:pull|rebase).*? \(start\): |(?:pull|merge).*: Fast-forward(?: \(.*\))?$)/;
/** After a conflict only the commit's subject names the branch, with "of <address>" if it was pulled. */
const MERGES = /^merge (\S+): |^commit \(merge\): Merge branch '(\S+)'(?! of )/;

function steps({ head, moves }: Spell): (Move & { from: string })[] {
  return moves.map((move, at) => ({ ...move, from: moves[at - 1]?.to ?? head }));
}

export function hasOnlyCommitted({ moves }: Spell): boolean {
  return moves.every(({ why }) => COMMITS.test(why));
}

/** The commits that were made in the worktree. */
export function writtenIn({ moves }: Spell): string[] {
  const firstMoves = new Map(moves.toReversed().map(({ to, why }) => [to, why]));
  return [...firstMoves].flatMap(([commit, why]) => (VISITS.test(why) ? [] : commit));
}

/** What each pull from a remote has brought, which no ref may name any more. */
export function pulledIn({ moves }: Spell): string[] {
  const pulls = moves.filter(({ why }) => /^pull\b(?![^:]* \. )/.test(why));
  return pulls.flatMap(({ to, why }) => (VISITS.test(why) ? to : why.includes(": Merge made by") ? `${to}^2` : []));
}

/** A range of commits for each merge of a local branch other than the default one. */
export function localMerges(spell: Spell, remotes: () => readonly string[]): string[] {
  const isShared = (name: string): boolean =>
    TRUNK_NAMES.includes(name) ||
    /^(?:refs\/)?remotes\/|^FETCH_HEAD$|@\{u/.test(name) ||
    remotes().some((remote) => `${name}/`.startsWith(`${remote}/`));
  return steps(spell).flatMap(({ from, to, why }) => {
    const name = MERGES.exec(why)?.slice(1).find(Boolean);
    return name === undefined || isShared(name) ? [] : `${from}..${to}`;
  });
}

/** Where a checkout last took HEAD, if that has ended on another branch than it began on. */
export function changeOfBranch(spell: Spell): string | undefined {
  const checkouts = steps(spell).flatMap(({ from, to, why }) => {
    const [, left, entered] = CHECKS_OUT.exec(why) ?? [];
    return left ? { left, entered, from, to } : [];
  });
  if (checkouts[0]?.left === checkouts.at(-1)?.entered) return undefined;
  return checkouts.findLast(({ from, to }) => from !== to)?.to;
}
