// A commit that was taken off a target may be a mistake to forget, or work that was moved to the lane. lh does not guess.
import { once } from "../core/once.js";
import { git, gitBytes } from "../git/git.js";
import { movesOf, movesOfHead } from "../git/reflog.js";
import type { Repo } from "../git/repo.js";
import { lastBrought } from "./merge.js";
import type { Lane } from "./store.js";

/** How far back a log is read. */
const MOST_MOVES = 200;
/** lh commits in a lane by resetting it to a commit that it has made. */
const WRITES = /^(?:commit|reset: moving to [\da-f]{40,}$)/;
const TAKES_IN = /^(?:merge|pull|rebase|commit \(merge\))/;

interface Commit {
  id: string;
  subject: string;
  /** Lasts through a rebase. */
  identity: string;
}

function commits(dir: string, range: readonly string[]): Commit[] {
  const log = git(dir, ["log", "--no-merges", "--format=%H %at %s", ...range, "--"]);
  return Array.from(log.matchAll(/^(\w+) (\d+ (.*))/gm), ([, id = "", identity = "", subject = ""]) => ({
    id,
    identity,
    subject,
  }));
}

/** The same for a change wherever it was rebased, and not once it is amended. */
function patchOf(dir: string, { id }: Commit): string {
  const input = gitBytes(dir, ["diff-tree", "--patch", "--unified=0", id]);
  return git(dir, ["patch-id", "--stable"], { input }).split(" ")[0] ?? "";
}

/** Commits that the target has lost, and that somebody has merged or rebased into the lane by hand. Newest first. */
export function takenOffIn(repo: Repo, lane: Lane): (Commit & { isOnlyRebased: boolean })[] {
  const { path, target, base } = lane;
  const ref = `refs/heads/${target}`;
  const tips = movesOf(path, ref, MOST_MOVES).map(({ to }) => to);
  const lost = tips.length > 1 ? commits(path, [...tips, `^${ref}`]) : [];
  if (lost.length === 0) return [];
  const own = movesOfHead(path).flatMap(({ to, why }) => (WRITES.test(why) ? to : []));
  const written = own.length > 0 ? commits(path, ["--no-walk", "--ignore-missing", ...own.slice(-MOST_MOVES)]) : [];
  const suspect = new Set(lost.map(({ identity }) => identity));
  for (const { identity } of written) suspect.delete(identity);
  const onTarget = once(() => commits(path, [ref, `^${base}`]));
  const isOnlyRebased = (commit: Commit): boolean =>
    onTarget().some((twin) => twin.identity === commit.identity && patchOf(path, twin) === patchOf(path, commit));
  const held = commits(path, ["--topo-order", "HEAD", `^${ref}`, `^${lastBrought(repo, lane) ?? base}`]);
  return held
    .filter(({ identity }) => suspect.has(identity))
    .map((commit) => ({ ...commit, isOnlyRebased: isOnlyRebased(commit) }));
}

/** The target as somebody merged it into the lane, if it has only been rebased since. */
export function targetBeforeRebase(repo: Repo, lane: Lane): string | undefined {
  if (!movesOfHead(lane.path).some(({ why }) => TAKES_IN.test(why))) return undefined;
  const lost = takenOffIn(repo, lane);
  return lost.every(({ isOnlyRebased }) => isOnlyRebased) ? lost[0]?.id : undefined;
}
