// Has the gate judge some work, unless a receipt already has, and counts a failure toward the limits.
import { logEvent } from "../core/events.js";
import { digest } from "../core/hash.js";
import { withLock } from "../core/lock.js";
import { hasNoChecks, isMachineFault } from "../gate/findings.js";
import type { JudgeOptions } from "../gate/judge.js";
import { findReceipt } from "../gate/receipts.js";
import { describeReceipt } from "../gate/summary.js";
import type { Receipt } from "../gate/types.js";
import type { Repo } from "../git/repo.js";
import { snapshot } from "../git/trees.js";
import { laneVariables } from "../lanes/slots.js";
import type { Evidence } from "./decide.js";
import { recordAttempt } from "./episodes.js";
import type { Work } from "./work.js";

const MOST_BLAMED_FILES = 5;

export function evidenceOf(receipt: Receipt | undefined): Evidence {
  return receipt && hasNoChecks(receipt) ? "unverified" : receipt?.verdict;
}

/** Two runs of a suite in one folder would trip over each other's files. */
function checkLock({ dir }: Work): string {
  return `check-${digest(dir)}`;
}

export interface Checked {
  receipt: Receipt;
  reused: boolean;
}

async function settingOf(repo: Repo, { dir, lane }: Work): Promise<Omit<JudgeOptions, "inPlace" | "force">> {
  const { sharedPolicy } = await import("../git/shared-policy.js");
  return { dir, variables: lane && laneVariables(lane), findShared: (source) => sharedPolicy(repo.main, source) };
}

export async function checkWork(repo: Repo, work: Work, { force = false, inPlace = true } = {}): Promise<Checked> {
  const kept = (): Checked | undefined => {
    const receipt = force ? undefined : findReceipt(repo, work.case);
    // What could not be judged, or ran out of time, may go differently now.
    const settled = receipt?.findings.every(
      ({ verdict, rule, message }) =>
        (verdict !== "unjudged" || rule === "no-checks") && rule !== "timeout" && !isMachineFault(message),
    );
    return receipt && settled ? { receipt, reused: true } : undefined;
  };
  const run = async (): Promise<Checked> => {
    const { judge } = await import("../gate/judge.js");
    return {
      receipt: await judge(repo, work.case, { ...(await settingOf(repo, work)), inPlace, force }),
      reused: false,
    };
  };

  const start = Date.now();
  const checked = kept() ?? (await withLock(repo.state, checkLock(work), () => kept() ?? run()));
  const { id, verdict, tree, findings } = checked.receipt;
  const subject = { run: work.run?.id, lane: work.lane?.id };
  logEvent(repo.state, {
    type: "check",
    name: verdict,
    status: verdict,
    operation: "execute_tool",
    tool: "lh check",
    duration_ms: Date.now() - start,
    ...subject,
    receipt: id,
    tree,
    findings: findings.length,
    reused: checked.reused,
  });
  return checked;
}

/** Spends a worker's thinking time on the base. If that fails, the check that needs it will say why. */
export function learnBaseEarly(repo: Repo, work: Work): Promise<void> {
  const learn = async (): Promise<void> =>
    (await import("../gate/judge.js")).learnBase(repo, work.case, await settingOf(repo, work));
  return withLock(repo.state, checkLock(work), learn).catch(() => undefined);
}

/** A red check counts toward the limits. */
export function countAttempt(repo: Repo, { dir, lane, run }: Work, receipt: Receipt): void {
  const evidence = evidenceOf(receipt);
  if (evidence !== "fail" && evidence !== "unjudged") return;
  // Unnamed output is full of timings, which would make every failure look like a new one.
  const failures = receipt.findings.map(({ rule, file, message }) => [
    rule,
    file,
    rule === "exit-code" ? message.replace(/[\d.]+ ?m?s\b|\d{4}-[\d:.TZ_-]+/g, "") : message,
  ]);
  const worked = lane ?? (run?.kind === "fast" ? run : undefined);
  if (worked === undefined) return;
  recordAttempt(repo, worked, {
    type: "attempt",
    tree: snapshot(dir),
    // Runners that work in parallel report in any order.
    signature: digest(failures.map(String).sort()),
    summary: describeReceipt(receipt),
    receipt: receipt.id,
    command: receipt.checks.find(({ name }) => name === receipt.findings[0]?.check)?.run,
    files: [...new Set(receipt.findings.flatMap(({ file }) => file || []))].slice(0, MOST_BLAMED_FILES),
  });
}
