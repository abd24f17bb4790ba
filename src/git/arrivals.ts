// Tells the commits that arrived in a worktree, by a pull say, from those that are its own work.
import { once } from "../core/once.js";
import { git, tryGit } from "./git.js";
import { currentBranch, findCommit, TRUNK_NAMES } from "./refs.js";
import { listRemotes } from "./remote.js";
import { localMerges, type Spell, writtenIn } from "./spell.js";

/** The newest of a line of other people's commits. `after` are the spell's own commits that it stands on. */
export interface Arrival {
  commit: string;
  after: string[];
}

interface Commit {
  id: string;
  parents: string[];
  isOwn: boolean;
}

/** The worktree's newest commits that a remote or the default branch has too, counting a merge that is under way. */
export function sharedCommits({ dir, head }: Spell): string[] {
  const branch = currentBranch(dir);
  const trunks = TRUNK_NAMES.filter((name) => name !== branch).map((name) => `refs/heads/${name}`);
  const shared = ["--not", head, "--remotes", ...trunks, "--"];
  const sides = ["HEAD", "MERGE_HEAD"].flatMap((side) => findCommit(dir, side) ?? []);
  return sides.flatMap((side) => {
    const walked = git(dir, ["rev-list", "--boundary", "--ignore-missing", side, ...shared]);
    return walked === "" ? side : (walked.match(/(?<=^-)\w+/gm) ?? []);
  });
}

function madeOrMerged(spell: Spell): Set<string> {
  const { dir } = spell;
  const merged = localMerges(
    spell,
    once(() => listRemotes(dir)),
  ).flatMap((range) => tryGit(dir, ["rev-list", range, "--"]).stdout.toString().split("\n"));
  return new Set([...writtenIn(spell), ...merged]);
}

/** What `tips` add to the spell's start, oldest first. */
function commitsOf(spell: Spell, tips: readonly string[]): Commit[] {
  const { dir, head } = spell;
  const [own, since] = [madeOrMerged(spell), Math.floor(Date.parse(spell.since) / 1000)];
  const [, userName, userEmail] = /^(.*) <(.*)>/.exec(String(tryGit(dir, ["var", "GIT_AUTHOR_IDENT"]).stdout)) ?? [];
  const format = "--format=%H %P%x00%ct%x00%an%x00%ae";
  const log = git(dir, ["log", "--topo-order", "--reverse", format, ...tips, `^${head}`, "--"]);
  return (log.match(/.+/g) ?? []).map((line) => {
    const [ids = "", time, name, email] = line.split("\0");
    const [id = "", ...parents] = ids.trim().split(" ");
    // Work also comes back from another worktree, or under a new id from a forge that has rebased or squashed it.
    const isUsersSince = Number(time) >= since && (name === userName || email === userEmail);
    return { id, parents, isOwn: own.has(id) || isUsersSince };
  });
}

/** All in the history of `tips` that is not the spell's own. What its own commits began from comes first. */
export function arrivalsIn(spell: Spell, tips: readonly string[]): Arrival[] {
  if (tips.length === 0) return [];
  const commits = commitsOf(spell, tips);
  const own = new Set(commits.flatMap(({ id, isOwn }) => (isOwn ? id : [])));
  const ownBelow = new Map<string, string[]>();
  for (const { id, parents, isOwn } of commits)
    ownBelow.set(id, isOwn ? [id] : [...new Set(parents.flatMap((parent) => ownBelow.get(parent) ?? []))]);
  const newest = (ids: string[] = []): string[] =>
    ids.length > 1 ? git(spell.dir, ["merge-base", "--independent", ...ids]).split("\n") : ids;
  const ends = new Set([...commits.flatMap(({ parents, isOwn }) => (isOwn ? parents : [])), ...tips]);
  return [...ends].filter((id) => !own.has(id)).map((commit) => ({ commit, after: newest(ownBelow.get(commit)) }));
}
