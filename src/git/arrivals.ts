// Tells the commits that arrived in a worktree, by a pull say, from those that were written there.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { git, tryGit } from "./git.js";
import type { Move } from "./reflog.js";
import { currentBranch, TRUNK_NAMES } from "./refs.js";
import { openRepo } from "./repo.js";

/** A stretch of time in a worktree: where HEAD stood when it began, and how it has moved. */
export interface Spell {
  dir: string;
  head: string;
  startedAt: string;
  moves: readonly Move[];
}

/** The newest of a run of other people's commits. `after` are the spell's own commits that it stands on. */
export interface Arrival {
  commit: string;
  after: string[];
}

const COMMITS = /^commit(?: \(amend\))?: /;
/** Moves to a commit that was already there. */
const VISITS = /^(?:checkout: |reset: |(?:pull|rebase).*? \(start\): |(?:pull|merge).*: Fast-forward(?: \(.*\))?$)/;

function isMerging(dir: string): boolean {
  return existsSync(join(openRepo(dir).gitDir, "MERGE_HEAD"));
}

/** The usual case, told without starting git. */
export function hasOnlyCommitted({ dir, moves }: Spell): boolean {
  return moves.every(({ why }) => COMMITS.test(why)) && !isMerging(dir);
}

function checkoutsIn({ head, moves }: Spell): { left: string; entered: string; to: string; hasMoved: boolean }[] {
  return moves.flatMap(({ to, why }, at) => {
    const [, left, entered] = /^checkout: moving from (\S+) to (\S+)/.exec(why) ?? [];
    return left && entered ? { left, entered, to, hasMoved: to !== (moves[at - 1]?.to ?? head) } : [];
  });
}

/** Where a checkout last took HEAD, if that has ended on another branch than it began on. */
export function changeOfBranch(spell: Spell): string | undefined {
  const checkouts = checkoutsIn(spell);
  return checkouts[0]?.left === checkouts.at(-1)?.entered ? undefined : checkouts.findLast((one) => one.hasMoved)?.to;
}

/** The worktree's newest commits that a remote or the default branch has too, counting a merge that is under way. */
export function sharedCommits(spell: Spell): string[] {
  const { dir, head } = spell;
  // A branch that was checked out here may hold whatever was merged here.
  const visited = [currentBranch(dir), ...checkoutsIn(spell).map(({ left }) => left)];
  const trunks = TRUNK_NAMES.filter((name) => !visited.includes(name)).map((name) => `refs/heads/${name}`);
  return ["HEAD", ...(isMerging(dir) ? ["MERGE_HEAD"] : [])].flatMap((side) => {
    const walked = git(dir, [
      "rev-list",
      "--boundary",
      "--ignore-missing",
      side,
      "--not",
      head,
      "--remotes",
      ...trunks,
      "--",
    ]);
    return walked === "" ? git(dir, ["rev-parse", side]) : (walked.match(/(?<=^-)\w+/gm) ?? []);
  });
}

interface Commit {
  id: string;
  parents: string[];
  isOwn: boolean;
}

/** What `tips` add to the spell's start, oldest first. */
function commitsOf({ dir, head, startedAt, moves }: Spell, tips: readonly string[]): Commit[] {
  const firstMoves = new Map(moves.toReversed().map(({ to, why }) => [to, why]));
  const [, ...user] = /^(.*) <(.*)>/.exec(tryGit(dir, ["var", "GIT_AUTHOR_IDENT"]).stdout.toString()) ?? [];
  const format = "--format=%H %P%x00%ct%x00%an%x00%ae";
  const log = git(dir, ["log", "--topo-order", "--reverse", format, ...tips, `^${head}`, "--"]);
  return (log.match(/.+/g) ?? []).map((line) => {
    const [ids = "", time, ...author] = line.split("\0");
    const [id = "", ...parents] = ids.trim().split(" ");
    // Work also comes back from another worktree, or under a new id from a forge that has rebased or squashed it.
    const isUsersSince =
      Number(time) >= Math.floor(Date.parse(startedAt) / 1000) && author.some((part, at) => part === user[at]);
    return { id, parents, isOwn: isUsersSince || !VISITS.test(firstMoves.get(id) ?? "checkout: ") };
  });
}

/** All in the history of `tips` that is not the spell's own, oldest first. */
export function arrivalsIn(spell: Spell, tips: readonly string[]): Arrival[] {
  if (tips.length === 0) return [];
  const commits = commitsOf(spell, tips);
  const own = new Set(commits.flatMap(({ id, isOwn }) => (isOwn ? id : [])));
  const newestOwn = new Map<string, string[]>();
  for (const { id, parents, isOwn } of commits)
    newestOwn.set(id, isOwn ? [id] : [...new Set(parents.flatMap((parent) => newestOwn.get(parent) ?? []))]);
  const ends = [...commits.flatMap(({ parents, isOwn }) => (isOwn ? parents : [])), ...tips];
  return [...new Set(ends)]
    .filter((id) => !own.has(id))
    .map((commit) => ({ commit, after: newestOwn.get(commit) ?? [] }));
}
