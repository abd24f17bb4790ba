// Tests that ran at the base and no longer run, unless others as strong replace them.
import { listSome } from "../../core/text.js";
import { hold } from "../findings.js";
import { pairTests } from "../pairing.js";
import type { DeclaredTest } from "../syntax/declared.js";
import type { Finding, TestResult } from "../types.js";
import { type FindForm, formFinder, type Named } from "./forms.js";

export interface BothSides<T> {
  before: T;
  after: T;
}

export interface TestFacts {
  ran: BothSides<readonly TestResult[]>;
  /** The tests in the files that changed. */
  declared: BothSides<readonly DeclaredTest[]>;
  /** Some check may have run tests at the base without naming them. */
  hasBlindSpot: boolean;
  /** A check failed before all its tests could run. That is a finding already, which they would only repeat. */
  brokeOff: boolean;
  /** The words of the code that the change edited, as it is now. */
  editedCode(): ReadonlySet<string>;
}

type Listed = Named & { runs: boolean };

interface Supply {
  words: Set<string>;
  strength: number;
}

const LEAST_LIKENESS = 0.5;
/** What any two tests have in common. */
const BOILERPLATE =
  /^(?:\W|t|T|testing|Error[fF]?|Fatalf?|if|got|want|self|def|fn|func|test|async|await|function|const|let|require|import|[cm]?[jt]sx?|assert\w*|expect|ok|to[A-Z]\w*|\w*[eE]qual)$/;

function wordsOf({ tokens }: DeclaredTest): Set<string> {
  // Nor does the folder of what it imports make a test like another.
  return new Set(tokens.filter((token, at) => !BOILERPLATE.test(token) && tokens[at + 1] !== "/"));
}

function shareOf(words: ReadonlySet<string>, within: readonly ReadonlySet<string>[]): number {
  return words.size === 0
    ? 1
    : [...words].filter((word) => within.some((other) => other.has(word))).length / words.size;
}

/** Even a test whose body lh cannot see proves something. */
function worth({ strength, empty }: DeclaredTest): number {
  return empty ? 0 : Math.max(strength, 0.01);
}

/** Takes a lost test's strength from the new ones that resemble it. One may replace several, and several one. */
function inherit(lost: DeclaredTest, supplies: readonly Supply[], editedCode: ReadonlySet<string>): boolean {
  const words = wordsOf(lost);
  const likeness = (supply: Supply): number => shareOf(words, [supply.words]);
  const heirs = supplies
    .filter(
      (supply) => supply.strength > 0 && Math.max(likeness(supply), shareOf(supply.words, [words])) >= LEAST_LIKENESS,
    )
    .sort((one, other) => likeness(other) - likeness(one));
  let owed = worth(lost);
  if (owed === 0) return true;
  // However alike they look, a test of other code does not stand in for one whose subject is still there.
  const isReceiver = (name: string): boolean => lost.calls.some((callee) => callee.startsWith(`${name}.`));
  const subjects = lost.calls.filter((name) => words.has(name) && editedCode.has(name) && !isReceiver(name));
  if (subjects.length > 0 && !heirs.some((heir) => subjects.some((name) => heir.words.has(name)))) return false;
  const total = heirs.reduce((sum, { strength }) => sum + strength, 0);
  if (
    total < owed - 1e-6 ||
    shareOf(
      words,
      heirs.map((heir) => heir.words),
    ) < LEAST_LIKENESS
  )
    return false;
  for (const heir of heirs) {
    const taken = Math.min(owed, heir.strength);
    heir.strength -= taken;
    owed -= taken;
  }
  return true;
}

/** What ran is the truth. Where a check was blind, a file that it named on neither side is judged by its source. */
function listTests({ ran, declared, hasBlindSpot }: TestFacts, forms: BothSides<FindForm>): BothSides<Listed[]> {
  const reported = (side: keyof typeof forms): Listed[] =>
    ran[side].filter(({ status }) => status !== "crash").map((test) => ({ ...test, runs: test.status !== "skip" }));
  const seen = (side: keyof typeof forms): Set<string | undefined> =>
    new Set(reported(side).map((test) => forms[side](test)?.file));
  const unseen = (side: keyof typeof forms, ...named: Set<string | undefined>[]): Listed[] =>
    declared[side]
      .filter(({ file, isSuite }) => hasBlindSpot && !isSuite && named.every((files) => !files.has(file)))
      .map((test) => ({ ...test, runs: !test.skipped }));
  const [seenBefore, seenAfter] = [seen("before"), seen("after")];
  return {
    before: [...reported("before"), ...unseen("before", seenBefore)],
    after: [...reported("after"), ...unseen("after", seenBefore, seenAfter)],
  };
}

export function judgeLostTests(facts: TestFacts): { holds: Finding[]; notes: string[] } {
  const forms = { before: formFinder(facts.declared.before), after: formFinder(facts.declared.after) };
  const listed = listTests(facts, forms);
  const { pairs, gone, added } = pairTests(listed.before, listed.after);
  const holds = pairs
    .filter(([was, is]) => was.runs && !is.runs)
    .map(([, is]) => hold("test-skipped", `"${is.name}" is now skipped`, forms.after(is)?.file ?? is.file));
  const renamed = pairs.filter(([was, is]) => was.file !== is.file || was.name !== is.name).map(([was]) => was.name);

  const running = added.filter(({ runs }) => runs);
  const grown = pairTests(facts.declared.before, facts.declared.after).pairs.map(([was, is]) => ({
    form: is,
    strength: is.strength - was.strength,
  }));
  const fresh = running
    .flatMap((test) => forms.after(test) ?? [])
    .map((form) => ({ form, strength: worth(form) * Math.max(1, form.cases) }));
  const supplies = [...fresh, ...grown]
    .filter(({ strength }) => strength > 0)
    .map(({ form, strength }) => ({ words: wordsOf(form), strength }));
  // A name that is made at run time, in a file that did not change, can only be counted.
  const unread = new Map<string, number>();
  for (const { file } of running.filter((test) => !forms.after(test))) unread.set(file, (unread.get(file) ?? 0) + 1);

  for (const test of facts.brokeOff ? [] : gone.filter(({ runs }) => runs)) {
    const form = forms.before(test);
    const spare = unread.get(test.file) ?? 0;
    if (form === undefined) unread.set(test.file, spare - 1);
    if (!(form ? inherit(form, supplies, facts.editedCode()) : spare > 0))
      holds.push(hold("test-lost", `"${test.name}" no longer runs`, form?.file ?? test.file));
    // One that was known only from its source may run under the names of its cases.
    else if (!facts.declared.after.some(({ file, name }) => file === test.file && name === test.name))
      renamed.push(test.name);
  }
  return {
    holds,
    notes: renamed.length > 0 ? [`tests renamed or moved: ${listSome(renamed, 3)}`] : [],
  };
}
