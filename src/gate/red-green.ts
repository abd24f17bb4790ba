import { treeOf } from "../git/refs.js";
import { sidesBetween } from "../git/trees.js";
import { declaredIn, type Evidence, filesOf, resultsAt, testsOf } from "./evidence.js";
import { pairTests } from "./pairing.js";
import { turnedGreen } from "./proof.js";
import { findTestChanges, withTestsOf } from "./test-changes.js";
import type { TestResult } from "./types.js";
import { formFinder, isSameText } from "./weakening/forms.js";

/** Red, then green: the tests that pass now, and do not when they are laid over the code as it was at `redAt`. */
export async function provingTests(evidence: Evidence, redAt: string): Promise<TestResult[]> {
  const { court, now } = evidence;
  const { dir } = court.bench;
  const tree = treeOf(dir, redAt);
  const changes =
    tree === court.baseTree
      ? evidence.changes
      : await findTestChanges(sidesBetween(dir, tree, court.tree), filesOf(now));
  const results = await resultsAt(evidence, await withTestsOf(dir, tree, changes, "after"));
  if (results.some(({ status }) => status === "missing")) return [];

  // One new test that does not compile there takes its neighbours with it, and they prove nothing by that.
  const [oldForm, newForm] = [
    formFinder(declaredIn(changes.files.before)),
    formFinder(declaredIn(changes.files.after)),
  ];
  const unchanged = pairTests(testsOf(await resultsAt(evidence, tree)), now).pairs.filter(([was, is]) => {
    const [before, after] = [oldForm(was), newForm(is)];
    return was.status === "pass" && (before === undefined || after === undefined || isSameText(before, after));
  });
  const { pairs } = pairTests(testsOf(results), now);
  const failedThere = new Set(pairs.filter(([was]) => was.status === "fail").map(([, is]) => is));
  const bystanders = new Set(unchanged.map(([, is]) => is).filter((test) => !failedThere.has(test)));
  return turnedGreen(testsOf(results), now).filter((test) => !bystanders.has(test) && !newForm(test)?.hollow);
}
