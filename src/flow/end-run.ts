import { existsSync } from "node:fs";
import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { maskSecrets } from "../core/secrets.js";
import { lines } from "../core/text.js";
import { findReceipt } from "../gate/receipts.js";
import { git } from "../git/git.js";
import { findCommit, treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { withTrailers } from "../git/trailers.js";
import { snapshot } from "../git/trees.js";
import { commitInWorktree, removeWorktree } from "../git/worktrees.js";
import { leasesOf, releaseLease } from "../lanes/leases.js";
import { laneFacts, laneStatus, listLanes } from "../lanes/store.js";
import { hasRemote } from "../memory/sync-state.js";
import { approversOf } from "./approvers.js";
import { evidenceOf } from "./check.js";
import { filesLeftBy } from "./checkout-base.js";
import { decide, type Evidence } from "./decide.js";
import { gatherFacts } from "./facts.js";
import { readPapers } from "./papers.js";
import { endOf, type Outcome, type PlannedRun, type Run, type RunFact, recordRunFact, type TaskRun } from "./runs.js";
import { flags } from "./steps.js";
import { branchWork, fastWork, mergesOf } from "./work.js";

export type Ending = Omit<Extract<RunFact, { type: "end" }>, "type">;

const CLAIMS_SUCCESS = /^(?:done|ok|pass(?:ed)?|succe\w+|completed?|verified)$/i;

function outcomeOf(evidence: Evidence): Outcome {
  return evidence === "pass" ? "done" : evidence === "unverified" ? "unverified" : "not-done";
}

/** Commits the scribe's files: exactly the tree that the receipt names. */
function sealBranch(repo: Repo, run: PlannedRun): Ending {
  const work = branchWork(repo, run, readPapers(repo, run));
  const receipt = findReceipt(repo, work.case);
  const outcome = outcomeOf(evidenceOf(receipt));
  if (outcome === "not-done") return { outcome };
  const trailers = {
    run: run.id,
    receipt: receipt?.id,
    verdict: evidenceOf(receipt),
    approver: approversOf(repo, run, work.patch),
  };
  const commit = commitInWorktree(run.path, work.case.tree, withTrailers(`Write up ${run.spec}`, trailers));
  return { outcome, commit, receipt: receipt?.id };
}

function deliveredTask(repo: Repo, run: TaskRun): Ending {
  const merge = mergesOf(repo, run).at(-1);
  if (merge === undefined || findCommit(repo.main, `refs/heads/${run.branch}`) !== merge.commit)
    return { outcome: "not-done" };
  return { outcome: merge.verified ? "done" : "unverified", commit: merge.commit, receipt: merge.receipt };
}

async function conclude(repo: Repo, run: Run): Promise<Ending> {
  const facts = gatherFacts(repo, run);
  const [step] = decide(facts);
  const [lane] = listLanes(repo, run.id);
  // A fast-track fix that was given a lane ends with the same one command as the rest.
  if (run.kind === "task" && step?.action === "merge" && lane) {
    const { mergeLane } = await import("./merge-lane.js");
    await mergeLane(repo, lane);
  } else if (step?.action !== "end") return { outcome: "not-done" };
  if (run.kind === "fast") {
    const work = fastWork(repo, run);
    return {
      outcome: outcomeOf(facts.checkout?.evidence),
      unchanged: work.changes.length === 0,
      receipt: findReceipt(repo, work.case)?.id,
    };
  }
  return run.kind === "planned" ? sealBranch(repo, run) : deliveredTask(repo, run);
}

/** An ended run cannot be opened again, so one that has come this far is not given up by a slip. */
function isNearlyDone(repo: Repo, run: Run): boolean {
  return run.kind === "planned" && mergesOf(repo, run).length > 0 && leasesOf(repo, run.id).length === 0;
}

/** The outcome comes from the evidence. A caller's `status` can lower it and never raise it. */
export async function endRun(
  repo: Repo,
  run: Run,
  { status, summary }: { status?: string; summary?: string },
): Promise<Ending> {
  const known = endOf(repo, run);
  if (known) return tidy(repo, run).then(() => known);
  const claimsSuccess = status !== undefined && CLAIMS_SUCCESS.test(status);
  // Giving up must work whatever state the run is in.
  const givesUp = status !== undefined && !claimsSuccess;
  const ending: Ending = givesUp ? { outcome: "not-done" } : await conclude(repo, run);
  if (status === undefined && ending.outcome === "not-done" && isNearlyDone(repo, run)) {
    const hint = `To see what is left, run lh next --run ${run.id}. To give it up, add --status abandoned`;
    throw new LhError("refused", `Run ${run.id} is not done, and its merged lanes would be left unverified`, hint);
  }
  if (claimsSuccess && ending.outcome === "not-done") {
    throw new LhError(
      "refused",
      `Run ${run.id} cannot end as "${status}": its work has no passing receipt`,
      `To see what is left, run lh next --run ${run.id}`,
    );
  }
  const files = run.kind === "fast" && ending.outcome === "not-done" ? filesLeftBy(run) : undefined;
  recordRunFact(repo, run, { type: "end", ...ending, files, summary: summary && maskSecrets(summary) });
  await tidy(repo, run);
  return ending;
}

async function tidy(repo: Repo, run: Run): Promise<void> {
  // A snapshot holds the user's untracked files, which should not stay reachable.
  const bases = git(repo.main, ["for-each-ref", "--format=delete %(refname)", `refs/lh/bases/${run.id}*`]);
  if (bases) git(repo.main, ["update-ref", "--stdin"], { input: `${bases}\n` });
  // Lanes with a worktree keep it, and their work. One in the checkout stops limiting what may be written there.
  for (const lane of listLanes(repo, run.id)) if (lane.branch === undefined) releaseLease(repo, lane);
  if (run.kind !== "planned") return;
  const tip = findCommit(repo.main, `refs/heads/${run.branch}`);
  if (!existsSync(run.path) || (tip && snapshot(run.path) === treeOf(repo.main, tip)))
    await removeWorktree(repo, run.path);
}

export function describeEnding(repo: Repo, run: Run, { outcome, unchanged }: Ending): string {
  const lanes = listLanes(repo, run.id);
  if (outcome === "not-done") {
    const left = lanes.filter((lane) => lane.branch && laneStatus(laneFacts(repo, lane)) === "open");
    return lines(
      `Run ${run.id} ended not done: its work is not verified.`,
      run.kind === "planned" && `Its spec, if approved, and its merged lanes are on branch ${run.branch}.`,
      left.map(
        ({ id, path }) => `Lane ${id} is kept in ${path}. To remove it, run lh lane drop ${flags("--id", id, run.id)}`,
      ),
    );
  }
  const label = outcome === "done" ? "is done and verified" : "ended unverified: there were no checks to run";
  if (run.kind === "fast") return `Run ${run.id} ${unchanged ? "ended with nothing changed" : label}.`;
  const notes = lanes.flatMap((lane) => lastFact(laneFacts(repo, lane), "merging")?.caveats ?? []);
  return lines(
    `Run ${run.id} ${label}.`,
    [...new Set(notes)].map((note) => `note: ${note}`),
    lanes.some(({ kind, branch }) => kind === "write" && branch === undefined)
      ? `Its work is on branch ${run.branch}, and also in this checkout, uncommitted.`
      : `Its work is on branch ${run.branch}. A person takes it with: git merge ${run.branch}`,
    outcome === "done" && hasRemote(repo) && `Or, for a draft pull request, with: lh ship --run ${run.id}`,
  );
}
