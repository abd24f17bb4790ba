// Whether a run's branch may leave this machine: only the very commit that its receipt and approvals are for.
import { LhError } from "../core/errors.js";
import { ownSecretIn } from "../core/secrets.js";
import { readReceipt } from "../gate/receipts.js";
import type { Receipt } from "../gate/types.js";
import { git } from "../git/git.js";
import { findCommit, treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { endRun } from "./end-run.js";
import { assertApproved, type Papers, readLastPapers } from "./papers.js";
import { endOf, type PlannedRun, type TaskRun } from "./runs.js";
import { describeStep, nextSteps } from "./steps.js";

export interface Shippable {
  run: PlannedRun | TaskRun;
  commit: string;
  receipt: Receipt;
  papers?: Papers;
}

/** A worker sees its host's key, and may have written it anywhere in the branch's history. */
function assertNoLeak(repo: Repo, { base, branch }: PlannedRun | TaskRun, commit: string): void {
  const history = git(repo.main, [
    "log",
    "--patch",
    "--text",
    "--cc",
    "--no-ext-diff",
    "--no-textconv",
    `${base}..${commit}`,
  ]);
  const secret = ownSecretIn(history);
  if (secret)
    throw new LhError(
      "refused",
      `${branch} holds the ${secret}`,
      "Replace that secret, and do the work again in a new run",
    );
}

/** Ends a run that has only that left to do. */
export async function shippable(repo: Repo, run: PlannedRun | TaskRun): Promise<Shippable> {
  const waiting = nextSteps(repo, run, undefined).find(({ person }) => person);
  if (waiting) throw new LhError("needs-person", `Run ${run.id} is not done`, describeStep(waiting));
  const { outcome, commit, receipt: id = "" } = endOf(repo, run) ?? (await endRun(repo, run, { status: "done" }));
  if (outcome === "unverified")
    throw new LhError(
      "usage",
      `Run ${run.id} is unverified: it had no checks to run`,
      "Name the project's checks in the config, and do the work in a new run",
    );
  const receipt = readReceipt(repo, id);
  if (!commit || receipt?.verdict !== "pass" || receipt.tree !== treeOf(repo.main, commit))
    throw new LhError(
      "refused",
      `Run ${run.id} has no passing receipt`,
      `To see how it ended, run lh run show ${run.id}`,
    );
  if (findCommit(repo.main, `refs/heads/${run.branch}`) !== commit)
    throw new LhError(
      "refused",
      `${run.branch} is no longer at ${commit.slice(0, 12)}, the commit that was checked and approved`,
      "Keep any later commits on another branch, and put this one back",
    );
  const papers = run.kind === "planned" ? readLastPapers(repo, run) : undefined;
  if (papers && run.kind === "planned") assertApproved(repo, run, papers);
  assertNoLeak(repo, run, commit);
  return { run, commit, receipt, papers };
}
