// What the tests must show, beyond not getting worse.
import type { Change } from "../git/trees.js";
import { pairTests, titleOf } from "./pairing.js";
import { isProse } from "./test-files.js";
import type { Case, Finding, Receipt, TestResult } from "./types.js";

const NO_NAMES = "no check reported test names ";

const plain = (text: string): string => text.normalize().replace(/\s+/g, " ").trim().toLowerCase();

/** Runners write "TestA/b_c" and "a.py::test_b" for what lh keeps as "TestA > b_c" and "test_b". */
const loose = (text: string): string => plain(text.replace(/^\S+\.\w+::/, "").replace(/::| > |[_/]/g, " "));

export function named<T extends { name: string }>(tests: readonly T[], text: string): T[] {
  const found = tests.filter(({ name }) => plain(name).includes(plain(text)));
  return found.length > 0 || !loose(text) ? found : tests.filter(({ name }) => loose(name).includes(loose(text)));
}

/** "adds" means the test of that name if there is one, and not "adds nothing" too. */
export function bestNamed<T extends { name: string }>(tests: readonly T[], text: string): T[] {
  const close = named(tests, text);
  const exact = close.filter(({ name }) => [name, titleOf(name)].some((form) => loose(form) === loose(text)));
  return exact.length > 0 ? exact : close;
}

const MISNAMED = ". If --fixes has a typo, run lh run end --status abandoned and start again";

function whyNotPassing(text: string, now: readonly TestResult[], matching: readonly TestResult[]): string {
  if (now.length === 0) return NO_NAMES;
  const [test] = matching;
  if (test === undefined && now.some(({ status }) => status === "crash"))
    return `"${text}" has not run, as something crashed`;
  if (test === undefined) return `no test's name contains "${text}"`;
  return test.status === "skip"
    ? `"${test.name}" is skipped`
    : `"${test.name}" fails${test.message ? `: ${test.message}` : ""}`;
}

export function turnedGreen(before: readonly TestResult[], now: readonly TestResult[]): TestResult[] {
  const { pairs, added } = pairTests(before, now);
  return [...added, ...pairs.filter(([was]) => was.status !== "pass").map(([, is]) => is)].filter(
    ({ status }) => status === "pass",
  );
}

export function judgeFixes(fixes: readonly string[], now: readonly TestResult[]): Finding[] {
  return fixes.flatMap((text): Finding[] => {
    const matching = bestNamed(now, text);
    const red = matching.filter(({ status }) => status !== "pass");
    if (matching.length > 0 && red.length === 0) return [];
    return [
      {
        verdict: "fail",
        rule: "fixes",
        file: red[0]?.file,
        line: red[0]?.line,
        message: `not fixed: ${whyNotPassing(text, now, red)}${matching.length === 0 && now.every(({ status }) => status !== "crash") ? MISNAMED : ""}`,
      },
    ];
  });
}

const BUILT_EARLIER = ". If earlier lanes built it, the plan must give it to a lane whose scope is tests alone";

/** `proving` are the tests that pass now and did not pass on the code as it was. */
export function judgeCriteria(
  { criteria, origin, redAt }: Pick<Case, "criteria" | "origin" | "redAt">,
  now: readonly TestResult[],
  proving: readonly TestResult[],
): Pick<Receipt, "criteria" | "findings"> {
  const proven = new Set(proving);
  const judged = criteria.map(({ id, test: text }) => ({
    id,
    text,
    test: named(now, text).find((one) => proven.has(one))?.name,
  }));
  const unmet = judged
    .filter(({ test }) => test === undefined)
    .map(({ id, text }): Finding => {
      const matching = named(now, text);
      const red = matching.filter(({ status }) => status !== "pass");
      const why =
        matching[0] && red.length === 0
          ? `"${matching[0].name}" proves nothing: it passes without this change, or asserts nothing about what the code does${redAt === origin ? "" : BUILT_EARLIER}`
          : whyNotPassing(text, now, red);
      return { verdict: "fail", rule: "criterion", message: `${id} is not met: ${why}` };
    });
  return { criteria: judged.map(({ id, test }) => ({ id, met: test !== undefined, test })), findings: unmet };
}

export function unprovedFix(
  stillRed: readonly string[],
  green: readonly TestResult[],
  changes: readonly Change[],
): Finding[] {
  if (stillRed.length === 0 || green.length > 0 || changes.every(({ path }) => isProse(path))) return [];
  const message = `"${stillRed[0]}" still fails and no test has turned green: fix it, or add a test that proves your fix`;
  return [{ verdict: "fail", rule: "unproved-fix", message }];
}
