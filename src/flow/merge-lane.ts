import { existsSync } from "node:fs";
import { LhError } from "../core/errors.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { maskSecrets } from "../core/secrets.js";
import { listSome, oneLine } from "../core/text.js";
import { describeReceipt } from "../gate/summary.js";
import type { Receipt } from "../gate/types.js";
import { fastForward } from "../git/fast-forward.js";
import { commitOf, findCommit, isAncestor, layOver, mergeTrees } from "../git/refs.js";
import { operationIn, type Repo } from "../git/repo.js";
import { commitForPeople } from "../git/sign.js";
import { withTrailers } from "../git/trailers.js";
import { snapshot } from "../git/trees.js";
import { commitInWorktree } from "../git/worktrees.js";
import { hostShell } from "../hosts/detect.js";
import { releaseLease } from "../lanes/leases.js";
import { bringIn, type MergeStrategy, standInFor } from "../lanes/merge.js";
import { closeWorktree, mendBranch, type Salvage, unsavedWork } from "../lanes/salvage.js";
import { halfBrought, type Lane, laneFacts, laneKey, laneStatus, recordLaneFact } from "../lanes/store.js";
import { takenOffIn } from "../lanes/taken-off.js";
import { isMidMerge, undoBringing } from "./abort-merge.js";
import { approvalsOf, approvePatch } from "./approvals.js";
import { approversOf } from "./approvers.js";
import { checkWork, countAttempt, evidenceOf } from "./check.js";
import { need } from "./decide.js";
import { hasLanded, laneWorkFacts } from "./facts.js";
import { readyLaneWork } from "./find-work.js";
import { adoptPapers, assertApproved, readPapers } from "./papers.js";
import { assertOpen, runOf } from "./runs.js";
import { flags } from "./steps.js";
import { describeEmptyLane } from "./strays.js";
import { assertLaneOpen } from "./which.js";
import { assignmentOf, laneWork, type Work } from "./work.js";

interface Proven {
  work: Work;
  receipt: Receipt;
}

function refusal(lane: Lane, receipt: Receipt, what: string): LhError {
  const target = flags("--lane", lane.id, lane.run);
  const message = `${what}\n${describeReceipt(receipt)}`;
  if (receipt.verdict === "held")
    return new LhError("needs-person", message, `A person must read the change and run lh approve --held ${target}`);
  return new LhError(
    receipt.verdict === "fail" ? "refused" : "broken",
    message,
    `Fix it in ${lane.path}, then run lh check ${target}`,
  );
}

function conflictRefusal(lane: Lane, files: readonly string[], remark = ""): LhError {
  const hint = `Resolve them in ${lane.path}, then run lh check ${flags("--lane", lane.id, lane.run)}`;
  return new LhError("refused", `Lane ${lane.id} conflicts with ${lane.target} in ${listSome(files)}${remark}`, hint);
}

/** Throws unless the lane is done as it stands. */
async function prove(repo: Repo, lane: Lane, what: string): Promise<Proven> {
  const work = await readyLaneWork(repo, lane);
  const assignment = assignmentOf(repo, lane);
  const target = flags("--lane", lane.id, lane.run);
  if (work.changes.length === 0)
    throw new LhError(
      "refused",
      describeEmptyLane(lane),
      `Make the change in ${lane.path}, then run lh check ${target}`,
    );
  if (laneWorkFacts(repo, assignment, work).conflicted) throw conflictRefusal(lane, work.case.conflicts);

  const { receipt, reused } = await checkWork(repo, work);
  if (!reused) countAttempt(repo, work, receipt);
  // Whoever asks for the merge has taken over from a worker that did not finish.
  const facts = { ...laneWorkFacts(repo, assignment, work), unfinished: false };
  const { action } = need(facts);
  if (facts.evidence !== "pass" && facts.evidence !== "unverified") throw refusal(lane, receipt, what);
  if (action === "merge") return { work, receipt };
  if (action === "approve-lane")
    throw new LhError(
      "needs-person",
      `Lane ${lane.id} waits for a person`,
      `They must read the change and run lh approve ${target}`,
    );
  const brief = `lh lane brief ${flags("--id", lane.id, lane.run)}`;
  if (action === "review")
    throw new LhError(
      "refused",
      `Lane ${lane.id} has no review that approves this patch and its criteria`,
      `Hand a reviewer ${brief} --review`,
    );
  throw new LhError("refused", `The reviewer rejected lane ${lane.id}`, `For what to change, run ${brief}`);
}

/** Another lane's merge moves this one's base, but not what was reviewed and approved. */
function carryOver(repo: Repo, lane: Lane, from: string, to: string): void {
  if (from === to) return;
  for (const review of factsOf(laneFacts(repo, lane), "review"))
    if (review.patch === from) recordLaneFact(repo, lane, { ...review, patch: to, carried: true });
  for (const approval of approvalsOf(repo, from)) approvePatch(repo, to, approval);
}

function commitMessage(repo: Repo, lane: Lane, subject: string, { patch }: Work, receipt?: Receipt): string {
  const worked = factsOf(laneFacts(repo, lane), "worked").findLast(({ agent }) => agent !== "reviewer");
  return withTrailers(maskSecrets(subject), {
    run: lane.run,
    lane: lane.id,
    receipt: receipt?.id,
    verdict: evidenceOf(receipt),
    session: worked?.session ?? hostShell()?.session,
    approver: approversOf(repo, runOf(repo, lane), patch),
  });
}

/** The merge is made in the lane, so the merged result is checked where the packages are already installed. */
async function mergeFromWorktree(
  repo: Repo,
  lane: Lane,
  tip: string,
  own: Proven,
  strategy: MergeStrategy,
): Promise<Proven & { commit: string; head?: string }> {
  let proven = own;
  const { title } = assignmentOf(repo, lane).lane;
  let head = commitInWorktree(lane.path, own.work.case.tree, commitMessage(repo, lane, title, own.work, own.receipt));
  const standIn = standInFor(repo, lane, head, tip);
  const incoming = standIn ?? tip;
  if (!isAncestor(lane.path, incoming, head)) {
    // What a strategy has chosen, no reviewer has seen.
    const isClean =
      !["ours", "theirs"].includes(strategy) || mergeTrees(lane.path, head, incoming).conflicts.length === 0;
    recordLaneFact(repo, lane, { type: "bringing", commit: head, tip: incoming });
    const files = bringIn(lane, incoming, strategy);
    if (files.length > 0) {
      recordLaneFact(repo, lane, { type: "conflict", files, tree: snapshot(lane.path) });
      throw conflictRefusal(lane, files, isClean ? "" : ". A strategy settles only lines that both sides edited");
    }
    const merged = laneWork(repo, assignmentOf(repo, lane));
    if (isClean) carryOver(repo, lane, own.work.patch, merged.patch);
    head = commitInWorktree(
      lane.path,
      merged.case.tree,
      commitMessage(repo, lane, `Bring ${lane.target} into lane ${lane.id}`, merged),
    );
    recordLaneFact(repo, lane, { type: "brought" });
    proven = await prove(repo, lane, `Lane ${lane.id} passed alone, but not together with ${lane.target}`);
  }
  // The lane's history must not bring back the commits that were taken off the target.
  const [subject, parents] = strategy === "squash" || standIn ? [title, [tip]] : [`Merge lane ${lane.id}`, [tip, head]];
  const message = commitMessage(repo, lane, subject, proven.work, proven.receipt);
  return { ...proven, head, commit: commitForPeople(lane.path, proven.work.case.tree, parents, message) };
}

async function mergeFromCheckout(
  repo: Repo,
  lane: Lane,
  tip: string,
  { work }: Proven,
): Promise<Proven & { commit: string; head?: string }> {
  // The lane's own patch, and none of the user's edits.
  const { tree, conflicts } = layOver(lane.path, lane.base, work.case.tree, tip);
  if (conflicts.length > 0) {
    const hint = "Take your own edits out of those files, then merge again";
    throw new LhError(
      "needs-person",
      `Lane ${lane.id} cannot be told apart from your uncommitted edits to ${listSome(conflicts)}`,
      hint,
    );
  }
  const { receipt } = await checkWork(repo, { ...work, case: { ...work.case, tree, base: tip } }, { inPlace: false });
  if (!["pass", "unverified"].includes(evidenceOf(receipt) ?? ""))
    throw refusal(lane, receipt, `Lane ${lane.id} passes in the checkout, but not on ${lane.target}`);
  return {
    work,
    receipt,
    commit: commitForPeople(lane.path, tree, [tip], commitMessage(repo, lane, lane.title, work, receipt)),
  };
}

function assertNothingReturns(repo: Repo, lane: Lane): void {
  const lost = lane.branch && existsSync(lane.path) ? takenOffIn(repo, lane) : [];
  const returning = lost.filter(({ isOnlyRebased }) => !isOnlyRebased);
  if (returning.length === 0) return;
  const named = listSome(returning.map(({ id, subject }) => `${id.slice(0, 7)} ${oneLine(subject, 60)}`));
  throw new LhError(
    "needs-person",
    `Lane ${lane.id} would bring back what was taken off ${lane.target}: ${named}`,
    `Drop that in ${lane.path} with git rebase -i ${lane.target} or, if it is meant to return, merge with --bring-back`,
  );
}

export interface MergeOptions {
  /** For the lanes that depend on this one. */
  note?: string;
  strategy?: MergeStrategy;
  /** Commits that were taken off the target may return. */
  bringBack?: boolean;
}

/** Returns the branch of any edits that had to make way. */
async function land(
  repo: Repo,
  lane: Lane,
  { strategy = "merge", bringBack }: MergeOptions,
): Promise<string | undefined> {
  const { target } = lane;
  if (target === undefined || !findCommit(repo.main, `refs/heads/${target}`)) {
    const why = target
      ? `merges into ${target}, which has gone`
      : "was made from a detached HEAD, so it has no branch to merge into";
    throw new LhError("usage", `Lane ${lane.id} ${why}`, `Commit in the lane, then run git merge ${lane.branch}`);
  }
  const operation = lane.branch && operationIn(lane.path);
  if (operation)
    throw new LhError(
      "refused",
      `Lane ${lane.id} is in the middle of a ${operation}`,
      `Finish or abort it in ${lane.path}, then merge again`,
    );
  mendBranch(repo, lane);
  if (!bringBack) assertNothingReturns(repo, lane);
  const run = runOf(repo, lane);
  if (run) assertOpen(repo, run);
  if (run?.kind === "planned") assertApproved(repo, run, readPapers(repo, run));
  const choosesSides = ["ours", "theirs"].includes(strategy) && isMidMerge(repo, lane);
  const setAside = choosesSides || halfBrought(laneFacts(repo, lane)) ? undoBringing(repo, lane) : undefined;
  // The lane's own check needs no turn in the queue.
  const early = await prove(repo, lane, `Lane ${lane.id} is not done`);

  await withLock(repo.state, `branch-${target}`, async () => {
    if (run?.kind === "planned") await adoptPapers(repo, run);
    const own =
      snapshot(lane.path) === early.work.case.tree ? early : await prove(repo, lane, `Lane ${lane.id} is not done`);
    const tip = commitOf(repo.main, `refs/heads/${target}`);
    const { work, receipt, commit, head } = await (lane.branch === undefined ? mergeFromCheckout : mergeFromWorktree)(
      repo,
      lane,
      tip,
      own,
      strategy,
    );
    recordLaneFact(repo, lane, {
      type: "merging",
      commit,
      head,
      patch: work.patch,
      receipt: receipt.id,
      verified: receipt.verdict === "pass",
      caveats: receipt.notes,
    });
    await fastForward(repo, target, commit);
  });
  return setAside;
}

export interface Merged extends Salvage {
  id: string;
  target?: string;
  commit?: string;
  verified?: boolean;
}

/** Safe to repeat after a crash at any point. */
export function mergeLane(repo: Repo, lane: Lane, options: MergeOptions = {}): Promise<Merged> {
  return withLock(repo.state, `close-${laneKey(lane)}`, async () => {
    let setAside: string | undefined;
    if (laneStatus(laneFacts(repo, lane)) !== "merged") {
      assertLaneOpen(repo, lane);
      if (lane.kind === "write" && !hasLanded(repo, lane, laneFacts(repo, lane)))
        setAside = await land(repo, lane, options);
      recordLaneFact(repo, lane, { type: "merged", note: maskSecrets(options.note ?? "") });
    }
    releaseLease(repo, lane);
    const { commit, head = commit, verified } = lastFact(laneFacts(repo, lane), "merging") ?? {};
    // Somebody may have gone on writing in the lane while it merged.
    const { saved = setAside, ...salvage }: Salvage = head
      ? await closeWorktree(repo, lane, unsavedWork(repo, lane, head))
      : {};
    return { id: lane.id, target: lane.target, commit, verified, saved, ...salvage };
  });
}
