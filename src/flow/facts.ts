// Reads what the decider needs, afresh each time, from git and the ledgers.
import { existsSync } from "node:fs";
import { parseConfig } from "../core/config.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { findReceipt } from "../gate/receipts.js";
import { movesOfHead } from "../git/reflog.js";
import { findCommit, isAncestor } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { isWholeWorktree } from "../git/worktrees.js";
import { holdsWork } from "../lanes/salvage.js";
import { conflictIn, halfBrought, type Lane, type LaneFact, laneFacts, laneStatus, listLanes } from "../lanes/store.js";
import { approvalsOf } from "./approvals.js";
import { evidenceOf } from "./check.js";
import type { Evidence, LaneFacts, RunFacts, WorkFacts } from "./decide.js";
import { effort } from "./effort.js";
import { isApproved, type Papers, readPapers } from "./papers.js";
import { type PlannedRun, type Run, runFacts, TASK_LANE } from "./runs.js";
import { type Criterion, criterionKey } from "./spec.js";
import { strategyOf } from "./strategy.js";
import { type Assignment, assignmentOf, branchWork, fastWork, laneWork, mergesOf, type Work } from "./work.js";

const PLAIN_WORK = {
  evidence: undefined,
  empty: true,
  conflicted: false,
  unfinished: false,
  review: "approved",
  awaitsSignOff: false,
} as const;

/** The criteria without a test that no approving review of this patch names. */
export function unmetByReview(criteria: readonly Criterion[], ledger: readonly LaneFact[], patch: string): Criterion[] {
  const reviews = factsOf(ledger, "review").filter((review) => review.patch === patch);
  const met = reviews.slice(reviews.findLastIndex(({ approved }) => !approved) + 1).flatMap((review) => review.met);
  return criteria.filter((criterion) => criterion.test === undefined && !met.includes(criterionKey(criterion)));
}

function reviewState(
  { lane, run, criteria }: Assignment,
  ledger: readonly LaneFact[],
  patch: string,
  evidence: Evidence,
): WorkFacts["review"] {
  const latest = factsOf(ledger, "review").findLast((review) => review.patch === patch);
  if (latest?.approved === false) return "rejected";
  const { review } = parseConfig(lane.config);
  // With no check to run, a review is the only evidence there is. A task's branch is labelled unverified instead.
  const onlyEvidence = evidence === "unverified" && run?.kind !== "task";
  const required = onlyEvidence || review === "always" || (review === "planned" && run?.kind === "planned");
  return (required && latest === undefined) || unmetByReview(criteria, ledger, patch).length > 0
    ? "missing"
    : "approved";
}

export function laneWorkFacts(repo: Repo, assignment: Assignment, work: Work): WorkFacts {
  const { lane } = assignment;
  const ledger = laneFacts(repo, lane);
  const receipt = findReceipt(repo, work.case);
  const untouched = receipt === undefined && conflictIn(ledger)?.tree === work.case.tree;
  const shifts = ledger.filter(
    (fact) => (fact.type === "started" || fact.type === "worked") && fact.agent !== "reviewer",
  );
  const shift = shifts.at(-1);
  // Whoever has changed the lane since its worker failed has taken over.
  const isMended = (lastFact(ledger, "attempt")?.tree ?? work.case.tree) !== work.case.tree;
  return {
    evidence: evidenceOf(receipt),
    empty: work.changes.length === 0,
    conflicted: untouched || (receipt?.findings.some(({ rule }) => rule === "conflict") ?? false),
    unfinished: shift !== undefined && !(shift.type === "worked" && (shift.ok || isMended)),
    review: reviewState(assignment, ledger, work.patch, evidenceOf(receipt)),
    awaitsSignOff:
      parseConfig(lane.config).autonomy === "ask_all" && !approvalsOf(repo, work.patch).some(({ signOff }) => signOff),
    ...effort(ledger, work.case.tree),
  };
}

/** The merge commit is on the target, whether or not lh lived to write that down. */
export function hasLanded(repo: Repo, lane: Lane, ledger: readonly LaneFact[]): boolean {
  const commit = lastFact(ledger, "merging")?.commit;
  const target = commit && findCommit(repo.main, commit) && findCommit(repo.main, `refs/heads/${lane.target}`);
  return Boolean(commit && target && isAncestor(repo.main, commit, target));
}

export function gatherLane(repo: Repo, lane: Lane, papers?: Papers, targetMark?: string): LaneFacts {
  const { id, kind, dependsOn } = lane;
  const ledger = laneFacts(repo, lane);
  const as = (state: LaneFacts["state"], work?: WorkFacts): LaneFacts => ({ id, kind, dependsOn, state, work });
  if (laneStatus(ledger) === "merged") return as("merged");
  if (halfBrought(ledger) || hasLanded(repo, lane, ledger)) return as("landed");
  const assignment = assignmentOf(repo, lane, papers);
  if (
    lane.fromPlan &&
    assignment.papers?.lanes?.every((planned) => planned.id !== id) &&
    assignment.papers.planFaults.length === 0
  )
    return as("withdrawn", { ...PLAIN_WORK, ...effort(ledger, ""), empty: !holdsWork(repo, lane) });
  if (lastFact(ledger, "ready") === undefined || !existsSync(lane.path)) return as("unready");
  if (kind === "read") return as("open", { ...PLAIN_WORK, ...effort(ledger, "") });
  return as("open", laneWorkFacts(repo, assignment, laneWork(repo, assignment, targetMark)));
}

/** Between two steps of a plan most lanes have not changed, and lh's merge of one moves no other's base. */
function lastMoveByHand(repo: Repo, run: PlannedRun): string | undefined {
  if (!isWholeWorktree(run.path)) return undefined;
  const merged = new Set(mergesOf(repo, run).map(({ commit }) => commit));
  return movesOfHead(run.path).findLast(({ to, why }) => !(merged.has(to) && why.startsWith("merge")))?.to;
}

function gatherLanes(repo: Repo, run: Run, papers: Papers | undefined, busy: ReadonlySet<string>): LaneFacts[] {
  const made = listLanes(repo, run.id).filter((lane) => laneStatus(laneFacts(repo, lane)) !== "dropped");
  const wanted = papers?.lanes ?? [{ id: TASK_LANE, kind: "write", dependsOn: [] as string[] } as const];
  const lanes = new Map(
    wanted.map(({ id, kind, dependsOn }): [string, LaneFacts] => [id, { id, kind, dependsOn, state: "planned" }]),
  );
  const targetMark = run.kind === "planned" ? lastMoveByHand(repo, run) : undefined;
  for (const lane of made.filter(({ id }) => !busy.has(id)))
    lanes.set(lane.id, gatherLane(repo, lane, papers, targetMark));
  for (const id of busy) lanes.set(id, { id, kind: "write", dependsOn: [], state: "busy" });
  return [...lanes.values()];
}

function paperwork(repo: Repo, run: PlannedRun, papers: Papers): RunFacts["paperwork"] {
  if (papers.spec === undefined || papers.specFaults.length > 0) return "specify";
  if (papers.planFaults.length > 0) return "split";
  if (!isApproved(repo, run, papers)) return "approve";
  return papers.lanes === undefined ? "split" : undefined;
}

function gatherBranch(repo: Repo, run: PlannedRun, papers: Papers): RunFacts["branch"] {
  const ledgers = listLanes(repo, run.id)
    .map((lane) => laneFacts(repo, lane))
    .filter((ledger) => laneStatus(ledger) === "merged");
  const unmet = ledgers.reduce(
    (left, ledger) => unmetByReview(left, ledger, lastFact(ledger, "merging")?.patch ?? ""),
    papers.spec?.criteria ?? [],
  );
  return {
    scribed: lastFact(runFacts(repo, run), "scribed")?.merges === mergesOf(repo, run).length,
    evidence: evidenceOf(findReceipt(repo, branchWork(repo, run, papers).case)),
    unmet: unmet.map(({ id }) => id),
  };
}

/** Lanes that are `busy` have a worker in them, so their files say nothing yet. */
export function gatherFacts(repo: Repo, run: Run, busy: ReadonlySet<string> = new Set()): RunFacts {
  const {
    limits,
    lanes: { parallel },
  } = parseConfig(run.config);
  if (run.kind === "task") return { limits, parallel, lanes: gatherLanes(repo, run, undefined, busy) };
  if (run.kind === "fast") {
    const work = fastWork(repo, run);
    const evidence = evidenceOf(findReceipt(repo, work.case));
    // Finding that nothing needs changing is a fair result, once a check has shown it.
    const empty = work.changes.length === 0 && evidence === undefined;
    const attempts = factsOf(runFacts(repo, run), "attempt");
    return {
      limits,
      parallel,
      lanes: [],
      checkout: { ...PLAIN_WORK, evidence, empty, ...effort(attempts, work.case.tree) },
    };
  }
  const papers = readPapers(repo, run);
  const pending = paperwork(repo, run, papers);
  if (pending) return { limits, parallel, lanes: [], paperwork: pending };
  const lanes = gatherLanes(repo, run, papers, busy);
  const branch = lanes.every(({ state }) => state === "merged") ? gatherBranch(repo, run, papers) : undefined;
  return { limits, parallel, oneFolder: strategyOf(repo) === "checkout", lanes, branch };
}
