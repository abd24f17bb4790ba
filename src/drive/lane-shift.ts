// One agent's turn at a lane. It always ends with the lane further on or an attempt spent, so the loop is bounded.
import { parseConfig } from "../core/config.js";
import { errorMessage, LhError } from "../core/errors.js";
import { digest } from "../core/hash.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { laneBrief, reviewBrief } from "../flow/briefs.js";
import { checkWork, countAttempt, learnBaseEarly } from "../flow/check.js";
import { recordAttempt } from "../flow/episodes.js";
import { readyLaneWork } from "../flow/find-work.js";
import { mergeLane } from "../flow/merge-lane.js";
import type { Crew, Run } from "../flow/runs.js";
import { nextLaneStep, type Step } from "../flow/steps.js";
import { describeEmptyLane } from "../flow/strays.js";
import { assignmentOf, laneWork } from "../flow/work.js";
import type { Repo } from "../git/repo.js";
import { snapshot } from "../git/trees.js";
import type { Agent } from "../hosts/models.js";
import { rewindFiles } from "../lanes/rewind.js";
import { laneVariables } from "../lanes/slots.js";
import { type Lane, laneFacts, recordLaneFact, spentBy } from "../lanes/store.js";
import { HostOutage, type Job, runWorker, type Shift } from "./worker.js";

const SHORTEST_SHIFT_MS = 1000;
const LEAST_DOLLARS = 0.01;

/** The time and money that the lane's limits leave. */
function allowance(repo: Repo, lane: Lane): Pick<Job, "timeoutMs" | "dollars"> {
  const { workedMs, dollars } = spentBy(laneFacts(repo, lane));
  const { limits } = parseConfig(lane.config);
  const left = limits.dollars && Math.max(LEAST_DOLLARS, limits.dollars - dollars);
  return { timeoutMs: Math.max(SHORTEST_SHIFT_MS, limits.minutes * 60_000 - workedMs), dollars: left };
}

/** A worker that was cut off may have done half of anything, so its successor starts from where it did. */
export function setAsideUnfinished(repo: Repo, lane: Lane): string | undefined {
  const last = laneFacts(repo, lane).findLast(({ type }) => type === "started" || type === "worked");
  return last?.type === "started" && last.tree && lane.branch ? rewindFiles(repo, lane, last.tree) : undefined;
}

/** Checks what a worker left. Returns why that could not be done; a red check is counted as it is anywhere. */
async function checkShift(repo: Repo, lane: Lane): Promise<string | undefined> {
  try {
    const work = await readyLaneWork(repo, lane);
    if (work.changes.length === 0) return describeEmptyLane(lane);
    const { receipt, reused } = await checkWork(repo, work);
    // A failure that some earlier run saw may have been the machine's, and have been mended since.
    const isOld = reused && receipt.verdict === "fail" && !lastFact(laneFacts(repo, lane), "attempt");
    countAttempt(repo, work, isOld ? (await checkWork(repo, work, { force: true })).receipt : receipt);
    return undefined;
  } catch (error) {
    // Such as a config that the worker broke: the next one is told, and can mend it.
    if (error instanceof LhError) return errorMessage(error);
    throw error;
  }
}

/** Returns what went wrong, if anything did. */
export async function workLane(
  repo: Repo,
  run: Run,
  crew: Crew,
  lane: Lane,
  { action, agent, model }: Step & { agent: Agent },
): Promise<string | undefined> {
  const brief = agent === "reviewer" ? reviewBrief(repo, lane) : await laneBrief(repo, lane, true);
  const attempts = (): number => factsOf(laneFacts(repo, lane), "attempt").length;
  const attemptsBefore = attempts();
  const edits = agent === "builder" || agent === "integrator";
  recordLaneFact(repo, lane, { type: "started", agent, tree: edits ? snapshot(lane.path) : undefined });
  // Only an agent takes long enough to be worth overlapping, and a worker command may be running the tests itself.
  const early = agent === "builder" && "host" in crew && learnBaseEarly(repo, laneWork(repo, assignmentOf(repo, lane)));
  const shift: Shift = await runWorker(repo, run, crew, {
    agent,
    model,
    lane: lane.id,
    dir: lane.path,
    brief,
    variables: laneVariables(lane),
    ...allowance(repo, lane),
  })
    .catch((error: unknown) => {
      // An agent that lost its model was not cut off in the middle of a step, and the next can go on from its work.
      if (error instanceof HostOutage) recordLaneFact(repo, lane, { type: "started", agent });
      throw error;
    })
    .finally(() => early);

  const failure = shift.failure ? `The ${agent} ${shift.failure}` : edits ? await checkShift(repo, lane) : undefined;
  recordLaneFact(repo, lane, {
    type: "worked",
    agent,
    ok: failure === undefined,
    ms: shift.ms,
    note: shift.reply,
    session: shift.session,
    tokens: shift.tokens,
    dollars: shift.dollars,
  });
  if (lane.kind === "read" && failure === undefined) return void (await mergeLane(repo, lane, { note: shift.reply }));

  if (attempts() === attemptsBefore) {
    const next = nextLaneStep(repo, lane, run);
    const stuck = next.action === action || next.action === "escalate";
    if (!stuck && (failure === undefined || !edits)) return undefined;
    const unmoved = edits
      ? `Nothing that mattered changed. ${lastFact(laneFacts(repo, lane), "review")?.note ?? ""}`
      : "The reviewer recorded no opinion";
    const summary = failure ?? unmoved;
    recordAttempt(repo, lane, {
      type: "attempt",
      tree: lane.kind === "read" ? "" : snapshot(lane.path),
      signature: digest(summary),
      summary,
      gaveUp: shift.gaveUp,
    });
  }
  return lastFact(laneFacts(repo, lane), "attempt")?.summary;
}
