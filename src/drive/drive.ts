// Acts on lh next until the run is done or needs a person. It keeps no state of its own, so it may die at any point.
import { parseConfig } from "../core/config.js";
import { LhError } from "../core/errors.js";
import { logEvent } from "../core/events.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { describeRelease, tryLock } from "../core/lock.js";
import { endOnSignals } from "../core/process.js";
import { lines } from "../core/text.js";
import { describeEnding, endRun } from "../flow/end-run.js";
import { adoptPapers, isApproved, readPapers } from "../flow/papers.js";
import { type Crew, endOf, type Outcome, type PlannedRun, type TaskRun } from "../flow/runs.js";
import { describeStep, flags, nextSteps, type Step } from "../flow/steps.js";
import type { Repo } from "../git/repo.js";
import { ensureWorktree } from "../git/worktrees.js";
import { resumeCommand } from "../hosts/headless.js";
import { claimOn } from "../lanes/claims.js";
import { type Claim, laneFacts, laneKey, readLane } from "../lanes/store.js";
import { containDrive, wasKilled } from "./containment.js";
import type { Display } from "./display.js";
import { despiteOutages } from "./patience.js";
import { canPerform, perform } from "./perform.js";
import { clearStaleLocks, finishMerges } from "./recover.js";

export type DrivenRun = PlannedRun | TaskRun;

export interface Driven {
  outcome: Outcome | "escalated" | "needs-person";
  /** What is left for a person. */
  steps: Step[];
  text: string;
}

function describeSession(repo: Repo, run: DrivenRun, crew: Crew, id: string): string | undefined {
  const lane = readLane(repo, laneKey({ id, run: run.id }));
  const session =
    lane && factsOf(laneFacts(repo, lane), "worked").findLast(({ agent }) => agent !== "reviewer")?.session;
  if (!lane || !session || !("host" in crew)) return undefined;
  return `To continue its session by hand, run in ${lane.path}: ${resumeCommand(crew.host, session)}`;
}

function ownerOf(repo: Repo, run: DrivenRun, { lane }: Step): Claim | undefined {
  return lane === undefined ? undefined : claimOn(laneFacts(repo, { id: lane, run: run.id }));
}

function describeWait(repo: Repo, run: DrivenRun, crew: Crew, step: Step): string {
  const lane = step.lane;
  const claim = ownerOf(repo, run, step);
  if (claim) return `Lane ${lane} belongs to ${claim.owner} until ${claim.expires}`;
  if (step.action === "split") return `split: write a sound plan.dag.json beside the spec; ${step.command} says where`;
  if (step.action === "review")
    return `review ${lane}: read ${step.command} and record your opinion, or give --reviewer "<command>"`;
  if (step.action !== "escalate" || lane === undefined)
    return describeStep({ ...step, agent: undefined, person: true });
  return lines(
    `Lane ${lane} is not done: ${step.why}`,
    lastFact(laneFacts(repo, { id: lane, run: run.id }), "attempt")?.summary,
    describeSession(repo, run, crew, lane),
    `To give it fresh attempts, run lh lane retry ${flags("--id", lane, run.id)}`,
  );
}

/** Returns the steps that are left when nothing more can be done without a person. */
async function runSteps(repo: Repo, run: DrivenRun, crew: Crew, display: Display): Promise<Step[]> {
  const running = new Map<string | undefined, Promise<void>>();
  // Lanes count their own attempts. This bounds what they do not: merges that are handed back, and the splitter.
  const tries = new Map<string, number>();
  const { attempts: mostTries, waitMinutes } = parseConfig(run.config).limits;
  const keyOf = ({ action, lane }: Step): string => (lane ? `${action} ${lane}` : action);
  const isSpent = (step: Step): boolean => (!step.lane || !step.agent) && (tries.get(keyOf(step)) ?? 0) > mostTries;
  let fault: { error: unknown } | undefined;

  const start = async (step: Step): Promise<void> => {
    const key = keyOf(step);
    tries.set(key, (tries.get(key) ?? 0) + 1);
    if (step.agent) display.say(`${key}: started`);
    const finish = display.begin(`${key}${step.model ? ` (${step.model})` : ""}`);
    const [begun, { action: name, lane }] = [Date.now(), step];
    const log = (status: string): void =>
      logEvent(repo.state, { type: "step", name, run: run.id, lane, status, duration_ms: Date.now() - begun });
    try {
      const work = (): Promise<string> => perform(repo, run, crew, step, display.say);
      display.say(`${key}: ${await despiteOutages(work, waitMinutes, display).finally(finish)}`);
      log("ok");
    } catch (error) {
      log("error");
      // A merge that is handed back has told the lane why, and the decider takes it from there.
      if (step.action === "merge" && error instanceof LhError) display.say(`${key}: ${error.message}`);
      else fault ??= { error };
    }
  };

  try {
    while (fault === undefined) {
      const busy = new Set([...running.keys()].filter((lane) => lane !== undefined));
      const steps = nextSteps(repo, run, "host" in crew ? crew.host : undefined, busy);
      const due = steps.filter(
        (step) =>
          step.action !== "end" &&
          canPerform(crew, step) &&
          !isSpent(step) &&
          !running.has(step.lane) &&
          !ownerOf(repo, run, step),
      );
      if (due.length === 0 && running.size === 0) return steps;
      for (const step of due)
        running.set(
          step.lane,
          start(step).finally(() => running.delete(step.lane)),
        );
      await Promise.race(running.values());
    }
    throw fault.error;
  } finally {
    // Workers that are under way finish, so that what they did is recorded.
    await Promise.all(running.values());
  }
}

function describeNoSandbox(fault: string, crew: Crew): string {
  const instead =
    "host" in crew ? "Agents get file tools in their lane and no shell, and checks" : "The worker and the checks";
  return `No sandbox: ${fault}. ${instead} run with your rights`;
}

/** Makes the run fit to be driven, whatever the last drive left. */
async function takeOver(repo: Repo, run: DrivenRun): Promise<void> {
  if (run.kind === "planned") await ensureWorktree(repo, run.path, run.branch, run.base);
  await finishMerges(repo, run);
  if (run.kind === "planned" && isApproved(repo, run, readPapers(repo, run))) await adoptPapers(repo, run);
}

export async function drive(repo: Repo, run: DrivenRun, crew: Crew, display: Display): Promise<Driven> {
  const release = tryLock(repo.state, `drive-${run.id}`);
  if (release === undefined)
    throw new LhError(
      "usage",
      `Run ${run.id} is already being driven`,
      `To see where it stands, run lh next --run ${run.id}. ${describeRelease(repo.state, `drive-${run.id}`)}`,
    );
  let contained: Awaited<ReturnType<typeof containDrive>> | undefined;
  try {
    endOnSignals();
    logEvent(repo.state, { type: "drive-start", name: "host" in crew ? crew.host : "worker", run: run.id });
    if (wasKilled(repo, run)) await clearStaleLocks(repo, run);
    contained = await containDrive(repo, run);
    if (!endOf(repo, run)) {
      if (contained.fault) display.say(describeNoSandbox(contained.fault, crew));
      await takeOver(repo, run);
    }
    const steps = await runSteps(repo, run, crew, display);
    const ending = endOf(repo, run) || steps[0]?.action === "end" ? await endRun(repo, run, {}) : undefined;
    if (ending) return { outcome: ending.outcome, steps: [], text: describeEnding(repo, run, ending) };
    return {
      outcome: steps.some(({ action }) => action === "escalate") ? "escalated" : "needs-person",
      steps,
      text: lines(
        `Run ${run.id} needs a person.`,
        steps.map((step) => describeWait(repo, run, crew, step)),
        `To go on, run lh drive --run ${run.id}`,
      ),
    };
  } finally {
    contained?.leave();
    release();
  }
}
