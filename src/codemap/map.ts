import { LhError } from "../core/errors.js";
import type { Repo } from "../git/repo.js";
import { storedAnswer } from "./answers.js";
import { listWorktree } from "./files.js";
import type { FittedMap } from "./fit.js";
import type { SurveyOptions } from "./survey.js";

export interface MapOptions extends SurveyOptions {
  /** The most o200k tokens that the text may take, with the line break that printing adds. */
  budget: number;
  task?: string;
  /** Globs, files or folders, from the top of the worktree. */
  focus?: readonly string[];
}

export interface RepoMap extends FittedMap {
  /** The focus globs that match no file. */
  unmatched: string[];
  /** Files and symbols that the map chose from, files that it skipped, and files that this call had to parse. */
  stats: { files: number; symbols: number; skipped: number; parsed: number };
}

/** A map of the working tree at `repo.root`, as it stands. */
export async function buildMap(repo: Repo, options: MapOptions): Promise<RepoMap> {
  const { budget, task = "", focus = [] } = options;
  if (!(budget >= 1)) {
    throw new LhError("usage", `A budget of ${budget} tokens has no room for a map`, "Run lh index --budget 2000");
  }
  const worktree = listWorktree(repo.root);
  let parsed = 0;
  const map = await storedAnswer(repo, ["map", worktree.key, budget, task, focus], options, async () => {
    const { studyTree } = await import("./study.js");
    const { draw, unmatched, stats, steady } = await studyTree(repo, worktree, options);
    parsed = stats.parsed;
    return { answer: { ...draw(budget), unmatched, stats }, steady };
  });
  return { ...map, stats: { ...map.stats, parsed } };
}
