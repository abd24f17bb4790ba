// What holds for every file whatever the task, focus or budget, so it is worked out once for a state of the tree.
import type { Repo } from "../git/repo.js";
import { openCache } from "./cache.js";
import type { Worktree } from "./files.js";
import { declaredDerived, type Role, roleOf } from "./roles.js";
import type { Survey, SurveyOptions } from "./survey.js";

export interface Standing {
  path: string;
  role: Role;
  /** Its PageRank. */
  rank: number;
  symbols: number;
  /** The names of its own that other files use, each followed by how many do. */
  uses: string;
}

async function measure(worktree: Worktree, survey: Survey): Promise<Standing[]> {
  const { openGraph } = await import("./graph/graph.js");
  const { measureImportance } = await import("./rank/importance.js");
  const paths = [...worktree.ids().keys()];
  const declared = declaredDerived(worktree.root, paths);
  const named = paths.map((path) => ({ path, role: roleOf(path, declared.get(path)) }));
  await survey.outline(
    worktree,
    named.filter(({ role }) => role !== "derived").map(({ path }) => path),
  );
  const files = named.map(({ path, role }) => {
    const summary = role === "derived" ? undefined : survey.summary(path);
    return { path, summary, role: summary?.derived && declared.get(path) !== false ? "derived" : role };
  });
  const importance = measureImportance(files, openGraph(survey));
  return files.map(({ path, role, summary }, at) => {
    let uses = "";
    importance[at]?.uses.forEach((count, name) => {
      uses += ` ${name} ${Math.ceil(count)}`;
    });
    return {
      path,
      role,
      rank: Math.round(1000 * (importance[at]?.rank ?? 0)) / 1000,
      symbols: summary?.symbols ?? 0,
      uses,
    };
  });
}

export async function standingsOf(
  repo: Repo,
  worktree: Worktree,
  survey: Survey,
  options: SurveyOptions,
): Promise<Standing[]> {
  const cache = openCache(repo, "standings", options);
  const stored = cache.get(worktree.key);
  if (stored) return JSON.parse(stored.toString()) as Standing[];
  const standings = await measure(worktree, survey);
  cache.set(worktree.key, JSON.stringify(standings), survey.outcome().steady);
  cache.save();
  return standings;
}

export function usesOf({ uses }: Standing): Map<string, number> {
  return new Map(Array.from(uses.matchAll(/(\S+) (\d+)/g), ([, name = "", count]) => [name, Number(count)]));
}
