// npm run bench -- ranking <issues.jsonl> <folder of clones>
// How often the files that fixed a real issue are at the top of a 2,000-token map for that issue's text.

import { type Signal, WEIGHTS } from "../src/codemap/rank/weights.js";
import { groupBy } from "../src/core/groups.js";
import { printTable } from "./measure.js";
import { type Example, fitWeights } from "./ranking/fit.js";
import { readIssues, type Studied, studyIssues } from "./ranking/issues.js";

const BUDGET = 2000;
const SIGNALS = Object.keys(WEIGHTS) as Signal[];
const LANGUAGES: Record<string, RegExp> = {
  Python: /\.py$/,
  "JavaScript, TypeScript": /\.[cm]?[jt]sx?$/,
  Java: /\.java$/,
  Go: /\.go$/,
  Ruby: /\.rb$/,
  Rust: /\.rs$/,
};

function weightsFor(issues: readonly Studied[]): typeof WEIGHTS {
  const byRepository = groupBy(issues, ({ repo }) => repo);
  const examples = issues.map(({ repo, files, study }): Example => {
    const close = [...(study.evidence?.close ?? [])];
    return {
      rows: close.map(([, { signals }]) => SIGNALS.map((name) => signals[name])),
      fixed: close.flatMap(([at], row) => (files.includes(study.files[at]?.path ?? "") ? row : [])),
      weight: 1 / Math.sqrt(byRepository.get(repo)?.length ?? 1),
    };
  });
  const fitted = fitWeights(examples.filter(({ rows, fixed }) => fixed.length > 0 && fixed.length < rows.length));
  return Object.fromEntries(SIGNALS.map((name, at) => [name, Number(fitted[at]?.toFixed(2))])) as typeof WEIGHTS;
}

/** A fixed file that the map leaves out is a miss. */
function scores(label: string, issues: readonly Studied[], shownFor: (issue: Studied) => readonly string[]): string[] {
  const places = issues.map((issue) =>
    issue.files.map((file) => shownFor(issue).indexOf(file) + 1 || Number.POSITIVE_INFINITY),
  );
  const within = (top: number): string =>
    ((100 * places.filter((all) => Math.max(...all) <= top).length) / issues.length).toFixed(1);
  const reciprocal = places.reduce((sum, all) => sum + 1 / Math.min(...all), 0) / issues.length;
  return [label, String(issues.length), ...[1, 3, 5, 10].map(within), reciprocal.toFixed(3)];
}

export async function run([data, clones]: readonly string[]): Promise<void> {
  if (data === undefined || clones === undefined) throw new Error("Give the data file and a folder of clones");
  const issues = await studyIssues(readIssues(data), clones, BUDGET);
  const repositories = [...new Set(issues.map(({ repo }) => repo))];
  const others = new Map(repositories.map((name) => [name, weightsFor(issues.filter(({ repo }) => repo !== name))]));
  const heldOut = new Map(
    issues.map((issue) => [issue, issue.study.draw(BUDGET, others.get(issue.repo)).files.map(({ path }) => path)]),
  );
  const unfitted = (issue: Studied): string[] => heldOut.get(issue) ?? [];
  const byLanguage = groupBy(issues, ({ files }) =>
    Object.keys(LANGUAGES).find((name) => files.some((file) => LANGUAGES[name]?.test(file))),
  );
  printTable("Issues with all their fixed files in the top k, in percent", [
    ["", "Issues", "k = 1", "3", "5", "10", "MRR"],
    scores("`lh index --task`, as shipped", issues, ({ shown }) => shown),
    ...(repositories.length > 1
      ? [
          scores("With weights fitted to the other repositories", issues, unfitted),
          ...Array.from(byLanguage, ([name, group]) => scores(`… ${name ?? "other"}`, group, unfitted)),
        ]
      : []),
  ]);
  console.log("\nWeights fitted to all:", weightsFor(issues));
}
