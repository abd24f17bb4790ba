// Taking a lane back to an earlier state. What that would discard goes on a branch first.
import { git } from "../git/git.js";
import { commitTree, headCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { withTrailers } from "../git/trailers.js";
import { replaceFiles, snapshot } from "../git/trees.js";
import { saveOnBranch } from "./salvage.js";
import type { Lane } from "./store.js";

/** Gives the lane the files of `tree`. Returns the branch with what was there, unless that is one of the `known` trees. */
export function rewindFiles(repo: Repo, lane: Lane, tree: string, known: readonly string[] = []): string | undefined {
  const now = snapshot(lane.path);
  if (now === tree) return undefined;
  const message = withTrailers(`Work set aside in lane ${lane.id}`, { run: lane.run, lane: lane.id });
  const commit = known.includes(now) ? undefined : commitTree(lane.path, now, [headCommit(lane.path)], message);
  const saved = commit && saveOnBranch(repo, lane, commit);
  replaceFiles(lane.path, now, tree);
  return saved;
}

/** Undoes bringing the target in, however far that got. */
export function rewindMerge(repo: Repo, lane: Lane, commit: string, known: readonly string[]): string | undefined {
  const saved = rewindFiles(repo, lane, git(lane.path, ["rev-parse", `${commit}^{tree}`]), known);
  git(lane.path, ["reset", "--quiet", "--hard", commit]);
  return saved;
}
