// `lh check` in a forge's CI job, where whatever is stored in the clone may have come from a cache that the change wrote.
import { appendFileSync } from "node:fs";
import { devNull } from "node:os";
import { LhError } from "../core/errors.js";
import { lines } from "../core/text.js";
import { checkWork } from "../flow/check.js";
import type { Work } from "../flow/work.js";
import { annotations, jobSummary, withoutCommands } from "../gate/annotations.js";
import { VERDICT_EXIT_CODES, verdictOf } from "../gate/findings.js";
import { describeReceipt } from "../gate/summary.js";
import type { Receipt } from "../gate/types.js";
import type { CiEvent } from "../git/ci-event.js";
import type { Repo } from "../git/repo.js";

/** Files through which a step gives the runner orders. The checks inherit these names, and must not use them. */
const RUNNER_FILES = ["GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE"];

export interface CiReport {
  receipt: Receipt;
  text: string;
  exitCode: number;
  annotations: string[];
}

/** A hold is for the pull request's reviewer. It outranks `unjudged`, which it must not hide. */
function exitCodeOf({ findings }: Receipt, strict: boolean): number {
  return VERDICT_EXIT_CODES[verdictOf(findings.filter(({ verdict }) => strict || verdict !== "held"))];
}

function advice({ verdict, base }: Receipt, exitCode: number): string | undefined {
  if (verdict === "pass") return undefined;
  if (exitCode === 0) return "next: a reviewer must read what is held";
  return `next: to see the same on your machine, run lh check --base ${base.slice(0, 12)}`;
}

function rethrowAsText(error: unknown): never {
  throw error instanceof LhError ? new LhError(error.kind, withoutCommands(error.message), error.hint) : error;
}

export async function checkInCi(repo: Repo, work: Work, { forge }: CiEvent, strict: boolean): Promise<CiReport> {
  const summaryFile = process.env.GITHUB_STEP_SUMMARY;
  for (const name of RUNNER_FILES) if (process.env[name]) process.env[name] = devNull;

  const unapproved = { ...work, case: { ...work.case, approvedHolds: [] } };
  const { receipt } = await checkWork(repo, unapproved, { force: true }).catch(rethrowAsText);
  if (summaryFile) appendFileSync(summaryFile, jobSummary(receipt));
  const exitCode = exitCodeOf(receipt, strict);
  return {
    // The runner reads the JSON too, when that goes to the log.
    receipt: JSON.parse(withoutCommands(JSON.stringify(receipt))),
    text: withoutCommands(lines(describeReceipt(receipt), advice(receipt, exitCode))),
    exitCode,
    annotations: forge === "github" ? annotations(receipt, strict) : [],
  };
}
