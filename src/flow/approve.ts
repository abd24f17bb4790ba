import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { describeFinding } from "../gate/summary.js";
import { git } from "../git/git.js";
import { currentBranch, headCommit, isAncestor } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { hostShell } from "../hosts/detect.js";
import { listLanes } from "../lanes/store.js";
import { approvePatch } from "./approvals.js";
import { checkWork } from "./check.js";
import { findWork, type Target } from "./find-work.js";
import { adoptPapers, assertSound, readPapers } from "./papers.js";
import { requirePerson } from "./person.js";
import { checkPlan } from "./plan-check.js";
import { type PlannedRun, recordRunFact, runFacts, saveRun } from "./runs.js";
import { configAt, openPlannedRun } from "./start-run.js";
import type { Work } from "./work.js";

/** Until its spec is first approved a run holds nothing, so it takes in what the user has committed meanwhile. */
function catchUp(repo: Repo, run: PlannedRun): PlannedRun {
  const head = headCommit(run.checkout);
  const isUntouched = headCommit(run.path) === run.base && listLanes(repo, run.id).every(({ kind }) => kind === "read");
  if (head === run.base || !isUntouched || !isAncestor(run.checkout, run.base, head)) return run;
  const current = { ...run, base: head, from: currentBranch(run.checkout), config: configAt(run.checkout, head) };
  git(run.path, ["merge", "--quiet", "--ff-only", head]);
  saveRun(repo, current);
  return current;
}

export async function approvePlan(repo: Repo, slug: string): Promise<{ run: PlannedRun; hash: string }> {
  headCommit(repo.root);
  const by = requirePerson(repo);
  const { spec } = checkPlan(repo, slug);
  const opened = await openPlannedRun(repo, slug, { objective: spec.title || slug, session: hostShell()?.session });
  const run = lastFact(runFacts(repo, opened), "approval") ? opened : catchUp(repo, opened);
  const papers = readPapers(repo, run);
  assertSound(papers);
  recordRunFact(repo, run, { type: "approval", hash: papers.hash, by });
  await adoptPapers(repo, run);
  checkPlan(repo, slug);
  return { run, hash: papers.hash };
}

/** Says yes to what is held in the work as it stands. Returns what that was. */
export async function approveHeld(repo: Repo, target: Target): Promise<{ work: Work; approved: string[] }> {
  const by = requirePerson(repo);
  const work = await findWork(repo, target);
  const held = (await checkWork(repo, work)).receipt.findings.filter(({ verdict }) => verdict === "held");
  if (held.length === 0) throw new LhError("usage", "Nothing is held in this work", "To see its verdict, run lh check");
  approvePatch(repo, work.patch, { holds: held.flatMap(({ hold }) => hold ?? []), signOff: false, by });
  return { work, approved: held.map(describeFinding) };
}

export async function signOffLane(repo: Repo, target: Target): Promise<{ work: Work; approved: string[] }> {
  const by = requirePerson(repo);
  const work = await findWork(repo, target);
  approvePatch(repo, work.patch, { holds: [], signOff: true, by });
  return { work, approved: [`merging lane ${target.lane}`] };
}
