import { remembered } from "../core/once.js";
import type { Repo } from "../git/repo.js";
import type { Worktree } from "./files.js";
import { type FittedMap, fitMap } from "./fit.js";
import type { MapOptions, RepoMap } from "./map.js";
import type { Evidence } from "./rank/evidence.js";
import type { Candidate } from "./rank/first-look.js";
import { importanceOf, rankDefinitions, rankFiles } from "./rank/rank.js";
import type { WEIGHTS } from "./rank/weights.js";
import { type Standing, standingsOf } from "./standing.js";
import { openSurvey } from "./survey.js";

/** All that a map is drawn from. */
export interface Study extends Pick<RepoMap, "unmatched" | "stats"> {
  files: Candidate[];
  evidence?: Evidence;
  /** False when a file changed meanwhile, so the map must not be stored. */
  steady: boolean;
  draw(budget: number, weights?: typeof WEIGHTS): FittedMap;
}

/** `src/**` does not ask for the generated files below it, but a glob that matches nothing else does. */
async function focusOn(
  globs: readonly string[],
  all: readonly Standing[],
): Promise<{ focused: Set<Standing>; unmatched: string[] }> {
  if (globs.length === 0) return { focused: new Set(), unmatched: [] };
  const { globMatcher } = await import("../core/globs.js");
  const exceptions = globs.filter((glob) => glob.startsWith("!"));
  const found = globs
    .filter((glob) => !exceptions.includes(glob))
    .map((glob) => {
      const matches = globMatcher([glob, ...exceptions]);
      const files = all.filter(({ path }) => path === glob || matches(path));
      const edited = files.filter(({ role }) => role !== "derived");
      return { glob, files: edited.length > 0 ? edited : files };
    });
  const unmatched = found.filter(({ files }) => files.length === 0).map(({ glob }) => glob);
  return { focused: new Set(found.flatMap(({ files }) => files)), unmatched };
}

export async function studyTree(repo: Repo, worktree: Worktree, options: Omit<MapOptions, "budget">): Promise<Study> {
  const survey = openSurvey(repo, worktree, options);
  const gatherer = options.task?.trim() ? await import("./rank/evidence.js") : undefined;
  const all = await standingsOf(repo, worktree, survey, options);
  const { focused, unmatched } = await focusOn(options.focus ?? [], all);
  const shown = all.filter((file) => file.role !== "derived" || focused.has(file));
  await survey.outline(
    worktree,
    shown.map(({ path }) => path),
  );
  const importance = importanceOf(shown);
  const files = shown.map((file, at): Candidate => {
    const { path, role, rank, uses } = file;
    const symbols = role === "derived" ? survey.definitions(path).length : file.symbols;
    return { path, role, rank, uses, symbols, focused: focused.has(file), importance: importance[at] as number };
  });
  const evidence = gatherer?.gatherEvidence(options.task ?? "", files, survey);
  survey.save();

  const { parsed, steady } = survey.outcome();
  const symbols = files.reduce((sum, file) => sum + file.symbols, 0);
  const definitionsAt = remembered((at: number) => {
    const file = files[at] as Candidate;
    const definitions = survey.definitions(file.path);
    return { definitions, best: rankDefinitions(file, definitions, evidence?.relevanceOf(at, definitions)) };
  });
  return {
    files,
    evidence,
    unmatched,
    steady,
    stats: { files: files.length, symbols, skipped: all.length - files.length, parsed },
    draw(budget, weights) {
      const order = rankFiles(files, evidence, weights);
      return fitMap(
        order.map((at) => files[at] as Candidate),
        (rank) => definitionsAt(order[rank] as number),
        budget,
      );
    },
  };
}
