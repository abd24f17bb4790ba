import type { Unseen } from "../git/unseen.js";

export type Verdict = "pass" | "fail" | "unjudged" | "held";

export interface Scope {
  /** Completes "outside …". */
  label: string;
  globs: readonly string[];
  /** Allowed too, without being worth a mention. */
  also: readonly string[];
  /** The commit that changes are counted from, when that is not the base. */
  since?: string;
}

/** All that a verdict depends on. Two equal cases share a receipt. */
export interface Case {
  tree: string;
  base: string;
  /** The config that was in the user's checkout before the work began, for a base that has none. */
  pinnedConfig?: string;
  scopes: readonly Scope[];
  criteria: readonly { id: string; test: string }[];
  /** The commit that the whole run started from, which no worker wrote. */
  origin: string;
  /** The code that a test must fail on to prove anything. */
  redAt: string;
  /** Tests that must pass, unedited, even though they failed at the base. */
  fixes: readonly string[];
  /** Old failures are excused only if some test has turned green. */
  mustTurnGreen: boolean;
  /** Some of what a pull or a change of branch has brought could not be taken into the base. */
  isBasePartial: boolean;
  /** Files in which a merge left conflict markers. */
  conflicts: readonly string[];
  /** What the folder holds that the tree does not. */
  unseen: readonly Unseen[];
  /** Only the tree will be delivered, so nothing unseen may help it pass. */
  deliversTree: boolean;
  approvedHolds: readonly string[];
}

export interface Finding {
  /** The verdict that this finding alone would give. */
  verdict: Exclude<Verdict, "pass">;
  rule: string;
  message: string;
  check?: string;
  file?: string;
  line?: number;
  /** Names a hold by its content, so that an approval covers this one and no other. */
  hold?: string;
}

export interface TestResult {
  file: string;
  /** With its suites in front: "limiter > refuses the sixth call". */
  name: string;
  /** "group" failed only because a subtest did; "crash" is a file or a hook that broke. */
  status: "pass" | "fail" | "skip" | "group" | "crash";
  line?: number;
  message?: string;
  errorCode?: string;
}

export interface LintFinding {
  file: string;
  line?: number;
  rule: string;
  message: string;
}

export interface CheckResult {
  status: "passed" | "failed" | "timeout" | "missing";
  exitCode: number;
  ms: number;
  log: string;
  /** The end of the output, for a failure that has no name. */
  tail: string;
  tests: TestResult[];
  lint: LintFinding[];
  /** Of the tools that ran, by name. */
  versions: Record<string, string>;
  /** Why the findings may not be all that made the check red. With this set, no failure is excused. */
  gap?: string;
  /** The exit code is that of a tool whose findings were read, and may vary with their number. */
  ownExitCode?: boolean;
}

export interface Receipt {
  id: string;
  verdict: Verdict;
  tree: string;
  base: string;
  policy: string;
  /** The shared policy that had a part in it. */
  extends?: { source: string; commit: string };
  findings: Finding[];
  notes: string[];
  checks: (Pick<CheckResult, "status" | "exitCode" | "ms" | "log" | "versions"> & {
    name: string;
    run: string;
    tests: number;
    /** Its failures that were there at the base. */
    excused: number;
  })[];
  criteria: { id: string; met: boolean; test?: string }[];
  /** Only one that failed on the base's code proves anything about the change. */
  newTests: { file: string; name: string; failedAtBase: boolean }[];
}
