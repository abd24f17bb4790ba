// Only new failures count. A crash, a timeout or output that cannot be split into findings excuses nothing.
import type { Check } from "../core/config-schema.js";
import { listSome } from "../core/text.js";
import { isMachineFault } from "./findings.js";
import { pairTests, pairUp } from "./pairing.js";
import type { CheckResult, Finding, LintFinding, TestResult } from "./types.js";

export interface Comparison {
  findings: Finding[];
  /** What failed in the same way at the base. */
  excused: string[];
  /** Failing tests that passed at the base, and so may be flaky. */
  regressed: TestResult[];
}

// The base runs without ignored files and beside other lanes, so these may be no fault of its code.
const ACCIDENT = /ENOENT|MODULE_NOT_FOUND|EADDRINUSE/;

// How lh and the shell report a process that was aborted, killed or faulted.
const KILLED = [128, 134, 137, 139, 143];

const isBroken = ({ status }: TestResult): boolean => status === "fail" || status === "crash";

export function isRed({ status, tests, lint }: CheckResult): boolean {
  return status !== "passed" || tests.some(isBroken) || lint.length > 0;
}

function canExcuse(before: CheckResult, now: CheckResult): boolean {
  const bothOwn = before.ownExitCode && now.ownExitCode && !KILLED.includes(now.exitCode);
  return before.status === now.status && (before.exitCode === now.exitCode || Boolean(bothOwn));
}

function failedAlike(before: TestResult, now: TestResult): boolean {
  const byAccident = ACCIDENT.test(before.errorCode ?? "") && before.errorCode !== now.errorCode;
  return before.status === "fail" && now.status === "fail" && !byAccident && !isMachineFault(before.message ?? "");
}

function withoutPosition(line: string): string {
  return line.replace(/:\d+(?::\d+)?|\(\d+,\d+\)|^\d+:\d+|\bline \d+(?:, col \d+)?/g, "");
}

function lintKey({ file, rule, message }: LintFinding): string {
  return [file, rule, withoutPosition(message)].join("\0");
}

function describeLint({ rule, message }: LintFinding): string {
  return rule ? `${rule}: ${message}` : message;
}

function lintFinding(check: string, finding: LintFinding): Finding {
  const { file, line } = finding;
  return { verdict: "fail", rule: "lint", check, file: file || undefined, line, message: describeLint(finding) };
}

function testFinding(check: string, { file, line, name, status, message }: TestResult): Finding {
  const text = `${name || "crashed"}${message ? `: ${message}` : ""}`;
  return {
    verdict: "fail",
    rule: status === "crash" ? "crash" : "test",
    check,
    file: file || undefined,
    line,
    message: text,
  };
}

/** `before` is left out when there is no base to compare with, and then every failure counts. */
export function compareResults(
  { name: check, run, timeoutSeconds }: Check,
  now: CheckResult,
  before?: CheckResult,
  renamed: ReadonlyMap<string, string> = new Map(),
): Comparison {
  const alone = (finding: Finding): Comparison => ({ findings: [finding], excused: [], regressed: [] });
  if (now.status === "timeout") {
    return alone({ verdict: "fail", rule: "timeout", check, message: `${run} timed out after ${timeoutSeconds} s` });
  }
  if (now.status === "missing" && !now.tests.some(isBroken)) {
    return alone({
      verdict: "unjudged",
      rule: "missing-tool",
      check,
      message: `${run} needs a command that was not found: ${now.tail}`,
    });
  }
  if (now.status === "failed" && !now.tests.some(isBroken) && now.lint.length === 0) {
    return alone({ verdict: "fail", rule: "exit-code", check, message: `${run} exited ${now.exitCode}: ${now.tail}` });
  }

  const excusing = before && canExcuse(before, now) ? before : undefined;
  const { pairs } = pairTests(before?.tests ?? [], now.tests);
  const old = new Set(excusing ? pairs.filter(([was, is]) => failedAlike(was, is)).map(([, is]) => is) : []);
  const oldLint = (excusing?.lint ?? []).map((was) => ({ ...was, file: renamed.get(was.file) ?? was.file }));
  // Of two alike, the one that has not moved is the old one.
  const lint = pairUp(oldLint, now.lint, [(finding) => `${lintKey(finding)}\0${finding.line}`, lintKey]);
  const excused = [
    ...[...old].map(({ name }) => name),
    ...lint.pairs.map(([, is]) => `${is.file} ${describeLint(is)}`.trim()),
  ];
  const findings = [
    ...now.tests.filter((test) => isBroken(test) && !old.has(test)).map((test) => testFinding(check, test)),
    ...lint.added.map((finding) => lintFinding(check, finding)),
  ];
  const gap = now.status === "missing" ? `a command was not found: ${now.tail}` : now.gap;
  if (gap !== undefined && findings.length === 0 && excused.length > 0) {
    const message = `${listSome(excused, 2)} failed at the base too, but may hide a new failure: ${gap}`;
    findings.push({ verdict: "fail", rule: "unaccounted", check, message });
    // Mending them is one way out, and may be the very task.
    for (const test of old) findings.push(testFinding(check, test));
  }
  return {
    findings,
    excused: gap === undefined ? excused : [],
    regressed: pairs.filter(([was, is]) => was.status === "pass" && is.status === "fail").map(([, is]) => is),
  };
}

/** The first run, with the existing tests that passed when tried again counted as passing. New tests get no such excuse. */
export function forgiveFlakes(
  first: CheckResult,
  second: CheckResult,
  regressed: readonly TestResult[],
): [CheckResult, string[]] {
  const { pairs, added } = pairTests(first.tests, second.tests);
  const recovered = pairs.filter(([, again]) => again.status === "pass");
  const suspects = new Set(regressed);
  const flaky = new Set(recovered.map(([test]) => test).filter((test) => suspects.has(test)));
  if (flaky.size === 0) return [first, []];
  const tests = first.tests.map((test): TestResult => (flaky.has(test) ? { ...test, status: "pass" } : test));
  // The second run may have gone on to steps that the first never reached.
  return [{ ...second, ms: first.ms, tests: [...tests, ...added] }, [...flaky].map(({ name }) => name)];
}
