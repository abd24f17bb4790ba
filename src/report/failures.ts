import { factsOf } from "../core/ledger.js";
import { oneLine } from "../core/text.js";
import { describeFinding } from "../gate/summary.js";
import type { RunRecord } from "./gather.js";

export interface Failure {
  failure: string;
  times: number;
}

const MOST_FAILURES = 10;
const FAILED = /^(?:error|fail)/i;

/** The gate's findings, once for each attempt that had them, and the setbacks that never reached the gate. */
export function frequentFailures({ ledger, lanes, receipts, activities }: RunRecord): Failure[] {
  const attempts = [ledger, ...lanes.map((lane) => lane.ledger)].flatMap((facts) =>
    factsOf<(typeof facts)[number], "attempt">(facts, "attempt"),
  );
  const counts = new Map<string, number>();
  const add = (failure: string, times = 1): unknown => counts.set(failure, (counts.get(failure) ?? 0) + times);
  for (const { id, findings } of receipts) {
    const times = attempts.filter(({ receipt }) => receipt === id).length || 1;
    // A criterion whose test fails is that test's failure again, and so is a failure on another line.
    const causes = findings.filter(({ rule, message }) => rule !== "criterion" || !/ fails\b/.test(message));
    for (const failure of new Set(
      (causes.length > 0 ? causes : findings).map((finding) => describeFinding({ ...finding, line: undefined })),
    ))
      add(failure, times);
  }
  for (const { summary } of attempts.filter(({ receipt }) => receipt === undefined)) add(oneLine(summary));
  for (const { reported, status = "", name, kind } of activities)
    if (reported && FAILED.test(status)) add(`${oneLine(name)} (reported)`);
    else if (kind === "agent" && status === "cut off") add(`the ${name} was cut off with its drive`);
  return Array.from(counts, ([failure, times]) => ({ failure, times }))
    .sort((one, other) => other.times - one.times)
    .slice(0, MOST_FAILURES);
}
