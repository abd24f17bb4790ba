// The `lh run` commands: each returns its JSON and its text.
import { LhError } from "../core/errors.js";
import { type Event, logEvent, readEvents } from "../core/events.js";
import { lastFact } from "../core/ledger.js";
import { maskSecretsIn } from "../core/secrets.js";
import { lines, oneLine } from "../core/text.js";
import { createLane } from "../flow/create-lane.js";
import { decide } from "../flow/decide.js";
import { loggedDecisions, replay as replayDecisions } from "../flow/decisions.js";
import { describeEnding, endRun } from "../flow/end-run.js";
import { refuseInWorker } from "../flow/person.js";
import { allRuns, assertOpen, endOf, fastRunsHere, type Run, runFacts, TASK_LANE } from "../flow/runs.js";
import { openPlannedRun, startFastRun } from "../flow/start-run.js";
import { describeSteps, nextSteps } from "../flow/steps.js";
import { whichRun } from "../flow/which.js";
import type { Repo } from "../git/repo.js";
import { hostShell } from "../hosts/detect.js";
import { laneFacts, laneStatus, listLanes } from "../lanes/store.js";
import type { Output } from "./context.js";

function summarise(repo: Repo, run: Run): Omit<Run, "config"> & { status: string } {
  const { config: _, ignored: __, mark: ___, ...shown } = { ignored: undefined, mark: undefined, ...run };
  return { ...shown, status: endOf(repo, run)?.outcome ?? "open" };
}

export async function start(
  repo: Repo,
  flags: { objective: string; spec?: string; fixes?: string[] },
): Promise<Output> {
  refuseInWorker("start a run");
  const host = hostShell();
  const request = { ...flags, session: host?.session };
  if (flags.spec !== undefined) {
    const run = await openPlannedRun(repo, flags.spec, request);
    const text = `Run ${run.id} is open. When the user's choices are settled, run lh next`;
    return { run: run.id, data: summarise(repo, run), text };
  }
  const { run, before } = await startFastRun(repo, request);
  const data = summarise(repo, run);
  if (run.kind === "fast")
    return { run: run.id, data, text: lines(before, `Run ${run.id} is open. Make the change, then run lh check`) };

  const { id: lane, path } = await createLane(repo, { id: TASK_LANE, run: run.id });
  const other = fastRunsHere(repo)[0]?.id;
  const text = lines(
    `Run ${run.id} is open. Run ${other} is at work in this checkout, so make the change in ${path}, which starts from HEAD, then run lh check --run ${run.id}`,
    `If the user is done with that one, lh run end --run ${other} frees the checkout for later runs.`,
  );
  return { run: run.id, data: { ...data, lane, path }, text };
}

export async function end(repo: Repo, flags: { run?: string; status?: string; summary?: string }): Promise<Output> {
  refuseInWorker("end its run");
  const run = whichRun(repo, flags.run);
  const ending = await endRun(repo, run, flags);
  return {
    run: run.id,
    data: { ...summarise(repo, run), outcome: ending.outcome, commit: ending.commit },
    text: describeEnding(repo, run, ending),
  };
}

export function list(repo: Repo): Output {
  const runs = allRuns(repo).map((run) => summarise(repo, run));
  return {
    data: { runs },
    text:
      lines(runs.map(({ id, status, objective }) => `${id}  ${status}  ${oneLine(objective, 60)}`)) || "No runs yet",
  };
}

export function show(repo: Repo, flags: { run?: string }): Output {
  const run = whichRun(repo, flags.run);
  const ending = endOf(repo, run);
  const lanes = listLanes(repo, run.id).map((lane) => ({
    id: lane.id,
    status: laneStatus(laneFacts(repo, lane)),
    path: lane.path,
  }));
  const steps = nextSteps(repo, run, hostShell()?.name);
  return {
    run: run.id,
    data: { ...summarise(repo, run), summary: ending?.summary, lanes, steps, events: readEvents(repo.state, run.id) },
    text: lines(
      `${run.id}: ${oneLine(run.objective)}`,
      lanes.map(({ id, status }) => `lane ${id}: ${status}`),
      ending
        ? describeEnding(repo, run, ending)
        : lines(lastFact(runFacts(repo, run), "attempt")?.summary, describeSteps(steps)),
      ending?.summary,
    ),
  };
}

export function replay(repo: Repo, flags: { run?: string }): Output {
  const run = whichRun(repo, flags.run);
  const data = replayDecisions(loggedDecisions(repo, run), decide);
  return { run: run.id, data, text: `Decisions replayed: ${data.replayed}; different now: ${data.differing.length}` };
}

export async function brief(repo: Repo, flags: { run?: string }): Promise<Output> {
  const run = whichRun(repo, flags.run);
  assertOpen(repo, run);
  if (run.kind !== "planned")
    throw new LhError(
      "usage",
      `Run ${run.id} has no spec, so it has no brief`,
      `To see what it needs, run lh next --run ${run.id}`,
    );
  const { runBrief } = await import("../flow/briefs.js");
  const text = await runBrief(repo, run, nextSteps(repo, run, undefined)[0] ?? { action: "split" });
  return { run: run.id, data: { id: run.id, brief: text }, text };
}

interface EventFlags extends Pick<Event, "run" | "type" | "name" | "status" | "lane"> {
  agent?: string;
  model?: string;
  operation?: string;
  inputTokens?: number;
  outputTokens?: number;
  durationMs?: number;
  exitCode?: number;
  attrs?: object;
}

export function event(repo: Repo, flags: EventFlags): Output {
  const { id } = whichRun(repo, flags.run);
  const { type, name, status, lane, agent, model, operation, attrs } = flags;
  const figures = {
    input: flags.inputTokens,
    output: flags.outputTokens,
    duration_ms: flags.durationMs,
    exit_code: flags.exitCode,
  };
  const words = maskSecretsIn({ type, name, status, lane, agent, model, operation, attrs });
  // Marked, so that no reader takes a caller's account for something that lh observed.
  logEvent(repo.state, { ...words, ...figures, run: id, reported: true });
  return { run: id, data: { id }, text: `Noted in run ${id}` };
}
