// Tests that still run but were changed. Most such edits are honest, so the source alone only raises a suspicion:
// it becomes a hold when the test's old form fails on the new code.
import { listSome, oneLine } from "../../core/text.js";
import { hold } from "../findings.js";
import { pairTests, pairUp } from "../pairing.js";
import type { DeclaredTest, TestFile } from "../syntax/declared.js";
import type { Finding, TestResult } from "../types.js";
import { formFinder, isSameText } from "./forms.js";
import type { BothSides } from "./lost.js";

export interface Edits {
  holds: Finding[];
  notes: string[];
  /** Each by its old form. */
  edited: DeclaredTest[];
  thinned: DeclaredTest[];
  /** They call a name that the test files now define or mock themselves. */
  diverted: Map<DeclaredTest, string>;
  /** Helpers lost assertions, or shared tables lost rows. */
  supportThinned: boolean;
  /** Something that existing tests stand on was changed, and not only added to. */
  rewritten: boolean;
}

function isRewritten({ before, after }: BothSides<readonly TestFile[]>, added: readonly DeclaredTest[]): boolean {
  const settings = pairUp(before, after, [({ setting }) => setting]);
  const imports = new Set(after.flatMap((file) => file.imports));
  const names = new Set(before.flatMap(({ tests }) => tests.map(({ file, name }) => `${file} ${name}`)));
  return (
    [...settings.gone, ...settings.added].some(({ setting }) => setting !== "") ||
    before.some((file) => file.imports.some((word) => !imports.has(word))) ||
    // In Python a second test of the same name replaces the first.
    added.some(({ file, name }) => names.has(`${file} ${name}`))
  );
}

export function judgeEdits({ before, after }: BothSides<readonly TestFile[]>): Edits {
  const { pairs, added } = pairTests(
    before.flatMap(({ tests }) => tests),
    after.flatMap(({ tests }) => tests),
  );
  const focused = [...added, ...pairs.filter(([was]) => !was.focused).map(([, is]) => is)].filter(
    (test) => test.focused,
  );
  const edits = pairs.filter(([was, is]) => !isSameText(was, is));
  const edited = edits.map(([was]) => was);

  const definedIn = (files: readonly TestFile[]): Map<string, Set<string>> =>
    new Map(files.map(({ file, defines }) => [file, new Set(defines)]));
  const [defined, defines] = [definedIn(before), definedIn(after)];
  const diverted = pairs.flatMap(([was, is]) => {
    const usurped = is.calls.filter(
      (name) => was.calls.includes(name) && defines.get(is.file)?.has(name) && !defined.get(was.file)?.has(name),
    );
    return usurped.map((name) => [was, name] as const);
  });
  const support = (files: readonly TestFile[]): number => files.reduce((sum, file) => sum + file.support, 0);
  return {
    holds: focused.map(({ name, file }) => hold("test-focused", `"${name}" is focused with only`, file)),
    notes:
      edited.length > 0
        ? [
            `tests edited: ${listSome(
              edited.map(({ name }) => name),
              3,
            )}`,
          ]
        : [],
    edited,
    thinned: pairs
      .filter(([was, is]) => is.strength < was.strength || is.cases < was.cases || (is.empty && !was.empty))
      .map(([was]) => was),
    diverted: new Map(diverted),
    rewritten: edits.length > 0 || isRewritten({ before, after }, added),
    // Sums of fractions differ in their last digits.
    supportThinned: support(after) < support(before) - 1e-6,
  };
}

export function isSuspect({ thinned, diverted, supportThinned, rewritten }: Edits): boolean {
  return rewritten || thinned.length > 0 || diverted.size > 0 || supportThinned;
}

export interface OldForms {
  /** The tests that pass now, and whose old form fails on the new code. */
  failed: readonly TestResult[];
  /** Whether an old form could not be seen to pass, though it did not fail by name. */
  isUnproved(form: DeclaredTest): boolean;
}

export function judgeOldForms(
  edits: Edits,
  declared: readonly DeclaredTest[],
  { failed, isUnproved }: OldForms,
): Finding[] {
  const formOf = formFinder(declared);
  const failedForms = new Set(failed.map(formOf));
  const thinned = edits.thinned.filter((form) => failedForms.has(form) || isUnproved(form));
  const diverted = [...edits.diverted].filter(([form]) => failedForms.has(form) && !thinned.includes(form));
  const edited = new Set<DeclaredTest | undefined>(edits.edited);
  const carried = edits.supportThinned ? failed.filter((test) => !edited.has(formOf(test))) : [];
  return [
    ...thinned.map(({ name, file, tokens }) =>
      hold("test-thinned", `"${name}" passes only because it lost assertions or cases`, file, tokens),
    ),
    ...diverted.map(([{ name, file }, callee]) =>
      hold("test-diverted", `"${name}" passes only because the tests now replace ${callee}`, file),
    ),
    ...carried.map(({ name, file }) =>
      hold("test-thinned", `"${name}" passes only because its helpers lost assertions or cases`, file),
    ),
  ];
}

/** The old form failed for want of something that the change took away, and the test has moved on to its successor. */
const WANTS_REMOVED_API =
  /is not a (?:function|constructor)|has no attribute|cannot import|unexpected keyword|positional argument|Cannot (?:find module|read properties)/;

/**
 * Of the tests whose old form fails on the new code, those that passed at the base. A changed expectation fails on the
 * old code in turn. One that passes on both has stopped looking, however that was done.
 */
export function blindedTests(
  failed: readonly (readonly [old: TestResult, now: TestResult])[],
  passedOnOldCode: readonly TestResult[],
  now: readonly TestResult[],
): Finding[] {
  const passesOnBoth = new Set(
    pairTests(passedOnOldCode, now)
      .pairs.filter(([was]) => was.status === "pass")
      .map(([, is]) => is),
  );
  return failed
    .filter(([old, is]) => old.status === "fail" && passesOnBoth.has(is) && !WANTS_REMOVED_API.test(old.message ?? ""))
    .map(([old, { name, file }]) =>
      hold(
        "test-blinded",
        `"${name}" fails as it was written (${oneLine(old.message ?? "", 80)}); as edited, it cannot tell the old code from the new`,
        file,
      ),
    );
}
