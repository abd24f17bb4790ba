// `lh check`: the verdict, and the one thing to do about it.
import { lines } from "../core/text.js";
import { type Checked, checkWork, countAttempt, evidenceOf } from "../flow/check.js";
import { findWork, type Target } from "../flow/find-work.js";
import { describeNext, flags } from "../flow/steps.js";
import { describeEmptyLane } from "../flow/strays.js";
import type { Work } from "../flow/work.js";
import { VERDICT_EXIT_CODES } from "../gate/findings.js";
import { describeReceipt } from "../gate/summary.js";
import { ciEvent } from "../git/ci-event.js";
import type { Repo } from "../git/repo.js";
import { workerRole } from "../hosts/detect.js";

function advice(
  { lane, run, changes }: Work,
  { receipt, reused }: Checked,
  base: string | undefined,
): string | undefined {
  const target = base === undefined ? flags("--lane", lane?.id, run?.id) : `--base ${receipt.base.slice(0, 12)}`;
  const end = lane === undefined && run ? `lh run end --run ${run.id}` : undefined;
  if (receipt.verdict === "fail" && receipt.findings.some(({ rule }) => rule === "config"))
    return `the old config judges this work until a person runs lh approve --held ${target}. Ask them, or undo that edit and fix the rest`;
  switch (evidenceOf(receipt)) {
    case "pass":
      if (lane && changes.length === 0) return `${describeEmptyLane(lane)}. An empty lane is never done`;
      return run?.kind === "task" && workerRole() === undefined ? `lh run end --run ${run.id}` : end;
    case "unverified":
      return end
        ? `${end}, and say that the work is unverified`
        : "name the project's checks in .agents/harness.config.json; lh init starts one";
    case "held":
      return `undo that, or have a person read it and run lh approve --held ${target}`;
    default:
      return `fix ${reused ? "that (nothing has changed since the last check; --force reruns it)" : "that"}, then run lh check ${target}`;
  }
}

export async function check(
  repo: Repo,
  target: Target & { force?: boolean; strict?: boolean },
): Promise<Checked & { work: Work; text: string; exitCode: number; annotations?: string[] }> {
  const work = await findWork(repo, target);
  const event = work.run || work.lane ? undefined : ciEvent(repo.root);
  if (event) {
    const { checkInCi } = await import("./check-ci.js");
    return { ...(await checkInCi(repo, work, event, target.strict ?? false)), work, reused: false };
  }
  const checked = await checkWork(repo, work, target);
  // Under lh drive an attempt is a worker's whole turn, however often it checks on the way.
  if (workerRole() === undefined) countAttempt(repo, work, checked.receipt);
  // A run's branch may pass and still lack an approval, or a reviewer's word on a criterion.
  const steps = !work.lane && evidenceOf(checked.receipt) === "pass" ? describeNext(repo, work.run) : [];
  const next = steps.length === 0 && advice(work, checked, target.base);
  const text = lines(describeReceipt(checked.receipt), steps, next && `next: ${next.trim()}`);
  return { ...checked, work, text, exitCode: VERDICT_EXIT_CODES[checked.receipt.verdict] };
}
