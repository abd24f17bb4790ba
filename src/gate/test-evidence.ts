// Every judgement that concerns the tests. Further trees are run only where a verdict hangs on them.

import { once } from "../core/once.js";
import type { Sides } from "../git/trees.js";
import { isRed } from "./compare.js";
import { declaredIn, type Evidence, filesOf, resultsAt, testsOf } from "./evidence.js";
import { hold } from "./findings.js";
import { oldFormHolds } from "./old-forms.js";
import { pairTests } from "./pairing.js";
import { judgeCriteria, judgeFixes, named, unprovedFix } from "./proof.js";
import { provingTests } from "./red-green.js";
import { isReadable } from "./syntax/declared.js";
import { findTestChanges } from "./test-changes.js";
import { isTestFile } from "./test-files.js";
import type { Court, Trial } from "./trial.js";
import type { Case, Finding, Receipt, TestResult } from "./types.js";
import { describeUnloadable, unloadableInCopies } from "./unloadable.js";
import { judgeEdits } from "./weakening/edited.js";
import { skippedExamples } from "./weakening/examples.js";
import { judgeLostTests } from "./weakening/lost.js";

function wordsInEditedCode({ changes, after }: Sides): Set<string> {
  const edited = changes.filter(({ path, status }) => status === "modified" && isReadable(path) && !isTestFile(path));
  return new Set(edited.flatMap(({ path }) => after(path)?.match(/\w+/g) ?? []));
}

/** Where no check names its tests, all that can show a fix is a check that has turned green. */
async function judgeUnnamedFixes(evidence: Evidence, { fixes: [fix] }: Case): Promise<Finding[]> {
  if (fix === undefined || evidence.trials.length === 0) return [];
  if ((await resultsAt(evidence, evidence.court.baseTree)).some(isRed)) return [];
  const message = `nothing shows "${fix}" to be fixed: no check names its tests or failed at the base. Start again without --fixes`;
  return [{ verdict: "unjudged", rule: "fixes", message }];
}

export async function judgeTestEvidence(
  court: Court,
  trials: readonly Trial[],
  judged: Case,
): Promise<Pick<Receipt, "findings" | "notes" | "criteria" | "newTests"> & { remedies: string[] }> {
  const [before, now] = [testsOf(trials.map((trial) => trial.before)), testsOf(trials.map((trial) => trial.now))];
  const changes = await findTestChanges(court.sides, filesOf([...before, ...now]));
  const evidence: Evidence = { court, trials, now, changes };

  const declared = { before: declaredIn(changes.files.before), after: declaredIn(changes.files.after) };
  const hasBlindSpot = before.length === 0 || before.some(({ status }) => status === "crash");
  const brokeOff = trials.some(
    ({ findings, now: result }) =>
      findings.length > 0 && (result.gap !== undefined || findings.some(({ rule }) => rule !== "test")),
  );
  const lost = judgeLostTests({
    ran: { before, after: now },
    declared,
    hasBlindSpot,
    brokeOff,
    editedCode: once(() => wordsInEditedCode(court.sides)),
  });
  const edits = judgeEdits(changes.files);

  const isGreen = trials.every(({ findings }) => findings.length === 0);
  const unfit = isGreen ? await unloadableInCopies(evidence, before) : [];
  const isTelling = ({ status, file }: TestResult): boolean => status === "pass" && !unfit.includes(file);
  const fresh = isGreen && trials.some((trial) => trial.before) ? pairTests(before, now).added.filter(isTelling) : [];
  const needsProof =
    fresh.length > 0 || judged.criteria.some(({ test }) => named(now, test).some(({ status }) => status === "pass"));
  const proving = needsProof ? (await provingTests(evidence, judged.redAt)).filter(isTelling) : [];
  const proof = judgeCriteria(judged, now, proving);
  const failedAtBase = new Set(proving);
  const mended = pairTests(before, now)
    .pairs.filter(([was, is]) => was.status === "fail" && is.status === "pass")
    .map(([, is]) => is);
  const stillRed = trials.flatMap(({ excused, now: result }) => (result.tests.length > 0 ? excused : []));
  return {
    findings: [
      ...proof.findings,
      ...(now.length > 0 ? judgeFixes(judged.fixes, now) : isGreen ? await judgeUnnamedFixes(evidence, judged) : []),
      ...(judged.mustTurnGreen ? unprovedFix(stillRed, [...proving, ...mended], court.sides.changes) : []),
      ...lost.holds,
      ...edits.holds,
      ...skippedExamples(court.sides, filesOf(before)),
      ...changes.unread.map((path) =>
        hold("test-unread", "an edited test file is too large or too tangled to read", path),
      ),
      ...(await oldFormHolds(evidence, edits, judged.fixes)),
    ],
    notes: [...lost.notes, ...edits.notes],
    remedies: describeUnloadable(unfit, before, now),
    criteria: proof.criteria,
    newTests: fresh.map((test) => ({ file: test.file, name: test.name, failedAtBase: failedAtBase.has(test) })),
  };
}
