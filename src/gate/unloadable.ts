// A copy of the repository lacks what git ignores. A test file that cannot load there shows nothing about the base.
import { listSome } from "../core/text.js";
import { type Evidence, filesOf, testsOf } from "./evidence.js";
import { runInScratch } from "./results.js";
import type { CheckResult, TestResult } from "./types.js";

const crashedIn = (tests: readonly TestResult[]): Set<string> =>
  filesOf(tests.filter(({ status }) => status === "crash"));

/** Of the files that crashed at the base and pass in place, those that crash in a copy of the work too. */
export async function unloadableInCopies(
  { court, trials, now }: Evidence,
  before: readonly TestResult[],
): Promise<string[]> {
  const [passing, crashed] = [filesOf(now.filter(({ status }) => status === "pass")), crashedIn(before)];
  if (!court.inPlace || ![...crashed].some((file) => passing.has(file))) return [];
  const results: CheckResult[] = [];
  for (const { check } of trials.filter((trial) => crashedIn(trial.before?.tests ?? []).size > 0))
    results.push(await runInScratch(court.bench, check, court.tree));
  return [...crashedIn(testsOf(results))].filter((file) => passing.has(file));
}

export function describeUnloadable(
  unfit: readonly string[],
  before: readonly TestResult[],
  now: readonly TestResult[],
): string[] {
  const remedy = "a person can commit the build as lanes.setup, or the files as lanes.copy, and begin anew";
  if (unfit.length > 0) return [`${listSome(unfit, 2)} cannot load in a fresh copy, and so proves nothing: ${remedy}`];
  const crashed = crashedIn(before);
  const always = [...crashedIn(now)].filter((file) => crashed.has(file));
  return always.length > 0
    ? [`${listSome(always, 2)} cannot load at the base either. If that is for lack of ignored files, ${remedy}`]
    : [];
}
