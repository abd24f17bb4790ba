// Tells the commits that arrived in a worktree, by a pull say, from those that are its own work.
import { git } from "./git.js";
import { type Commit, ownAmong } from "./own-commits.js";
import { currentBranch, findCommit, isAncestor, localTrunks } from "./refs.js";
import { pulledIn, type Spell } from "./spell.js";

/** The newest of a line of other people's commits. `after` are the spell's own commits that it stands on. */
export interface Arrival {
  commit: string;
  after: string[];
}

/** The worktree's newest commits that a remote or the default branch has too, counting a merge that is under way. */
export function sharedCommits(spell: Spell): string[] {
  const { dir, head } = spell;
  const trunks = localTrunks(`refs/heads/${currentBranch(dir)}`);
  const shared = ["--not", head, "--remotes", ...trunks, ...pulledIn(spell), "--"];
  const sides = ["HEAD", "MERGE_HEAD"].flatMap((side) => findCommit(dir, side) ?? []);
  return sides.flatMap((side) => {
    const walked = git(dir, ["rev-list", "--boundary", "--ignore-missing", side, ...shared]);
    return walked === "" ? side : (walked.match(/(?<=^-)\w+/gm) ?? []);
  });
}

/** What `tips` add to the spell's start, oldest first. */
function commitsOf({ dir, head }: Spell, tips: readonly string[]): Commit[] {
  const format = "--format=%H %P%x00%ct%x00%an%x00%ae";
  const log = git(dir, ["log", "--topo-order", "--reverse", format, ...tips, `^${head}`, "--"]);
  return (log.match(/.+/g) ?? []).map((line) => {
    const [ids = "", time, authorName, authorEmail] = line.split("\0");
    const [id = "", ...parents] = ids.trim().split(" ");
    return { id, parents, time: Number(time), authorName, authorEmail };
  });
}

/** All in the history of `tips` that is not the spell's own. What its own commits began from comes first. */
export function arrivalsIn(spell: Spell, tips: readonly string[]): Arrival[] {
  if (tips.length === 0) return [];
  const commits = commitsOf(spell, tips);
  const own = ownAmong(spell, commits);
  const ownBelow = new Map<string, string[]>();
  for (const { id, parents } of commits)
    ownBelow.set(id, own.has(id) ? [id] : [...new Set(parents.flatMap((parent) => ownBelow.get(parent) ?? []))]);
  const newest = (ids: string[] = []): string[] =>
    ids.length > 1 ? git(spell.dir, ["merge-base", "--independent", ...ids]).split("\n") : ids;
  const ends = new Set([...commits.flatMap(({ id, parents }) => (own.has(id) ? parents : [])), ...tips]);
  const arrivals = [...ends]
    .filter((id) => !own.has(id))
    .map((commit) => ({ commit, after: newest(ownBelow.get(commit)) }));
  // Seen from the same commit of the spell's, a later arrival holds an earlier one, and would conflict with it.
  const isOvertaken = (one: Arrival): boolean =>
    one.after.length > 0 &&
    arrivals.some(
      (other) =>
        other !== one && String(other.after) === String(one.after) && isAncestor(spell.dir, one.commit, other.commit),
    );
  return arrivals.filter((arrival) => !isOvertaken(arrival));
}
