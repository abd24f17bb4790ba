// Runs one check on the work, and on the base only when the verdict needs it.
import type { Check } from "../core/config-schema.js";
import { listSome } from "../core/text.js";
import { SetUpFailure } from "../git/prepare.js";
import { type ReadFile, renamesBetween, type Sides } from "../git/trees.js";
import { compareResults, forgiveFlakes, isRed } from "./compare.js";
import { hold, isMachineFault } from "./findings.js";
import { RUNNERS } from "./formats/all.js";
import { buildReports } from "./formats/report-files.js";
import { stepsOf } from "./formats/steps.js";
import { tapOutput } from "./formats/tap-output.js";
import { keptResult, resultAt, runInPlace, runInScratch } from "./results.js";
import { failsOnlyContained } from "./sandbox-only.js";
import type { Bench } from "./scratch.js";
import type { CheckResult, Finding } from "./types.js";

export interface Court {
  bench: Bench;
  tree: string;
  baseTree: string;
  /** The commit that the whole run started from. */
  origin: string;
  sides: Sides;
  /** False when the tree is in no folder, and has to be checked out to be run. */
  inPlace: boolean;
  /** False when more than the tree is run, so that no result of the tree stands for this run, nor this for it. */
  runsTreeAlone: boolean;
}

export interface Trial {
  check: Check;
  now: CheckResult;
  before?: CheckResult;
  findings: Finding[];
  excused: string[];
  notes: string[];
}

export function isKnownRunner({ run, report }: Check, read: ReadFile): boolean {
  const formats = [...RUNNERS, buildReports, tapOutput];
  return report !== undefined || stepsOf(run, read).some((step) => formats.some(({ command }) => command?.test(step)));
}

/** A run that names no tests may have lost them all. */
function meansToTest(check: Check, now: CheckResult, { before }: Sides): boolean {
  return now.tests.length > 0 || RUNNERS.some(({ name }) => name in now.versions) || isKnownRunner(check, before);
}

export async function tryCheck(
  { bench, tree, baseTree, origin, sides, inPlace, runsTreeAlone }: Court,
  check: Check,
): Promise<Trial> {
  const run = (): Promise<CheckResult> => (inPlace ? runInPlace : runInScratch)(bench, check, tree);
  const kept = runsTreeAlone ? keptResult(bench, check, tree) : undefined;
  let now = kept && !isRed(kept) && kept.ms <= check.timeoutSeconds * 1000 ? kept : await run();
  if (check.tolerance === "advisory") {
    const notes = compareResults(check, now)
      .findings.slice(0, 1)
      .map(({ message }) => `${check.name} (advisory): ${message}`);
    return { check, now, findings: [], excused: [], notes };
  }

  const notes: string[] = [];
  const needsBase =
    tree !== baseTree && now.status !== "timeout" && (now.lint.length > 0 || meansToTest(check, now, sides));
  // With no base, tests that have gone cannot be seen. One that cannot be set up may be the very thing being mended.
  const unseen: Finding[] = [];
  const unprepared = (error: unknown): undefined => {
    if (!(error instanceof SetUpFailure) || isMachineFault(error.message)) throw error;
    notes.push(`the base could not be run, so every failure counts: ${error.message}`);
    if (now.tests.length > 0)
      unseen.push(hold("no-base", "the base cannot be set up, so weakened tests would not show", ""));
    return undefined;
  };
  const before = needsBase ? await resultAt(bench, check, baseTree).catch(unprepared) : undefined;

  const { regressed } = compareResults(check, now, before);
  if (regressed.length > 0) {
    let flaky: string[];
    [now, flaky] = forgiveFlakes(now, await run(), regressed);
    if (flaky.length > 0) notes.push(`flaky, passed when run again: ${listSome(flaky, 3)}`);
  }
  const renamed = before?.lint.length ? renamesBetween(bench.dir, baseTree, tree) : undefined;
  const { findings, excused } = compareResults(check, now, before, renamed);
  if (findings[0]?.rule === "exit-code" && tree !== baseTree) {
    // It excuses nothing, but saves an agent from hunting for a fault in its own change.
    const base = before ?? (await resultAt(bench, check, baseTree).catch(() => undefined));
    if (base?.status === "failed")
      notes.push(
        `${check.name} fails at the base too, with no name to excuse: mend it, or ask a person to set its tolerance to advisory`,
      );
  }
  if (before && excused.length > 0) findings.push(...(await failsOnlyContained(bench, check, origin, before)));
  if (excused.length > 0) notes.push(`still failing, as at the base: ${listSome(excused, 3)}`);
  return { check, now, before, findings: [...findings, ...unseen], excused, notes };
}
