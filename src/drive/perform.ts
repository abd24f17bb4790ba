// Carries out one step of lh next, as the conductor would in a chat.
import { parseConfig } from "../core/config.js";
import { LhError } from "../core/errors.js";
import { pathWithin } from "../core/files.js";
import { lines } from "../core/text.js";
import { runBrief } from "../flow/briefs.js";
import { checkWork, countAttempt } from "../flow/check.js";
import { createLane } from "../flow/create-lane.js";
import { dropLane } from "../flow/drop-lane.js";
import { findWork } from "../flow/find-work.js";
import { mergeLane } from "../flow/merge-lane.js";
import { readPapers } from "../flow/papers.js";
import type { Crew, PlannedRun, Run } from "../flow/runs.js";
import type { Step } from "../flow/steps.js";
import { whichLane } from "../flow/which.js";
import { describeReceipt } from "../gate/summary.js";
import type { Repo } from "../git/repo.js";
import type { Agent } from "../hosts/models.js";
import { describeSalvage } from "../lanes/salvage.js";
import { setAsideUnfinished, workLane } from "./lane-shift.js";
import { hasWorkerFor, runWorker } from "./worker.js";

/** A spec is a person's to write and approve, and a change of plan theirs to decide. */
export function canPerform(crew: Crew, { action, agent, person }: Step): boolean {
  if (person || action === "specify" || action === "replan") return false;
  return agent === undefined || agent === "scribe" || hasWorkerFor(crew, agent);
}

async function workOnPapers(repo: Repo, run: PlannedRun, crew: Crew, step: Step & { agent: Agent }): Promise<string> {
  const { agent, model } = step;
  const brief = await runBrief(repo, run, step);
  if (!hasWorkerFor(crew, agent)) return "lh wrote the journal; there is no scribe for the rest";
  if (agent === "splitter" && pathWithin(run.path, readPapers(repo, run).folder) === undefined) {
    // An unattended agent is never let loose in the user's checkout.
    throw new LhError(
      "needs-person",
      `The plan of ${run.spec} is not sound`,
      `To see why, run lh plan check ${run.spec}`,
    );
  }
  const timeoutMs = parseConfig(run.config).limits.minutes * 60_000;
  return (await runWorker(repo, run, crew, { agent, model, dir: run.path, brief, timeoutMs })).failure ?? "done";
}

/** Returns a line on how it went. */
export async function perform(
  repo: Repo,
  run: Run,
  crew: Crew,
  step: Step,
  say: (line: string) => void,
): Promise<string> {
  const { action, agent, lane: id } = step;
  if (action === "check") {
    const work = await findWork(repo, { lane: id, run: run.id });
    const { receipt } = await checkWork(repo, work);
    countAttempt(repo, work, receipt);
    return describeReceipt(receipt);
  }
  if (id === undefined)
    return agent && run.kind === "planned" ? workOnPapers(repo, run, crew, { ...step, agent }) : "done";
  if (action === "create") return (await createLane(repo, { id, run: run.id })).path;

  const lane = whichLane(repo, id, run.id);
  if (agent) {
    const saved = setAsideUnfinished(repo, lane);
    if (saved) say(`Lane ${id} starts again. What was written in it since its last worker began is on branch ${saved}`);
    const setback = await workLane(repo, run, crew, lane, { ...step, agent });
    return setback === undefined ? "done" : `refused: ${setback}`;
  }
  return lines(
    "done",
    describeSalvage(await (action === "drop" ? dropLane(repo, lane, false) : mergeLane(repo, lane))),
  );
}
