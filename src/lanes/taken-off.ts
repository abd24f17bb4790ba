// A commit that was taken off a target may be a mistake to forget, or work that was moved to the lane. lh does not guess.
import { git } from "../git/git.js";
import { movesOf, movesOfHead } from "../git/reflog.js";
import type { Repo } from "../git/repo.js";
import { lastBrought } from "./merge.js";
import type { Lane } from "./store.js";

/** How far back a target's log is read. */
const MOST_TIPS = 200;
/** The second is how lh commits in a lane. */
const WRITES = /^(?:commit|reset: moving to [\da-f]{40,}$)/;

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

/** Commits that the target has lost, and that somebody has merged or rebased into the lane by hand. */
export function takenOffIn(repo: Repo, lane: Lane): Commit[] {
  const { path, target, base } = lane;
  const ref = `refs/heads/${target}`;
  const tips = movesOf(path, ref, MOST_TIPS).map(({ to }) => to);
  const lost = tips.length > 1 ? commits(path, [...tips, `^${ref}`]) : [];
  if (lost.length === 0) return [];
  const own = movesOfHead(path).flatMap(({ to, why }) => (WRITES.test(why) ? to : []));
  const written = own.length > 0 ? commits(path, ["--no-walk", "--ignore-missing", ...own.slice(-MOST_TIPS)]) : [];
  const suspect = new Set(lost.map(({ identity }) => identity));
  for (const { identity } of written) suspect.delete(identity);
  // What the target still has under another id has only been rebased.
  const held = commits(path, ["--cherry-pick", "--right-only", `${ref}...HEAD`, `^${lastBrought(repo, lane) ?? base}`]);
  return held.filter(({ identity }) => suspect.has(identity));
}
