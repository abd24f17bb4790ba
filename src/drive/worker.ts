// Runs one agent, or the command that stands in for it, from a brief to its reply.
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { LhError } from "../core/errors.js";
import { writeAtomic } from "../core/files.js";
import { randomHex } from "../core/hash.js";
import { packagePath } from "../core/package.js";
import { type ProcessResult, runProcess, withOnPath } from "../core/process.js";
import { currentContainment, type Needs } from "../core/sandbox/containment.js";
import { maskSecrets } from "../core/secrets.js";
import { gist, oneLine } from "../core/text.js";
import type { Crew, Run } from "../flow/runs.js";
import { withoutGitLocation } from "../git/git.js";
import type { Repo } from "../git/repo.js";
import { HOST_TITLES } from "../hosts/detect.js";
import { type Outage, readHostLine, startHeadless, statusIn, type Transcript } from "../hosts/headless.js";
import { hostHome } from "../hosts/homes.js";
import type { Agent } from "../hosts/models.js";
import { tokensOf } from "../hosts/usage/session.js";
import { describeStrayPath, installOf, namedBy } from "./named-files.js";
import { RELAY_VARIABLE, withRelay } from "./relay.js";
import { logShiftEnd, logShiftStart } from "./shift-record.js";

export interface Job {
  agent: Agent;
  model?: string;
  lane?: string;
  dir: string;
  brief: string;
  timeoutMs: number;
  /** What is left to spend, where there is a limit. */
  dollars?: number;
  variables?: NodeJS.ProcessEnv;
}

export interface Shift {
  session?: string;
  tokens?: number;
  dollars?: number;
  /** Why the worker cannot be said to have finished. */
  failure?: string;
  gaveUp: boolean;
  reply: string;
  ms: number;
}

/** The host could not reach its model. That says nothing about the work, so it spends no attempt. */
export class HostOutage extends LhError {
  constructor(
    title: string,
    run: Run,
    readonly outage: Outage,
  ) {
    const hint = `See that it runs and is signed in, then run lh drive --run ${run.id}`;
    super("broken", `${title} could not work: ${oneLine(maskSecrets(outage.message), 300)}`, hint);
  }
}

const LONGEST_REPLY = 1500;
/** A host's event is one line of JSON, with the whole reply in it. */
const LONGEST_EVENT = 4_000_000;
const READERS: readonly Agent[] = ["reviewer", "scout"];

/** A worker command edits. It is never asked to judge or plan, because a codemod would only run again. */
function commandOf({ worker, reviewer }: Extract<Crew, { worker: string }>, agent: Agent): string | undefined {
  return agent === "reviewer" ? reviewer : ["builder", "integrator", "scout"].includes(agent) ? worker : undefined;
}

export function hasWorkerFor(crew: Crew, agent: Agent): boolean {
  return "host" in crew || commandOf(crew, agent) !== undefined;
}

function failureOf(
  { timedOut, exitCode, output }: ProcessResult,
  transcript: Transcript | undefined,
): string | undefined {
  if (timedOut) return "ran out of time";
  if (exitCode !== 0) return `exited ${exitCode}: ${gist(transcript?.reply ?? output)}`;
  if (transcript === undefined) return undefined;
  if (!transcript.finished || !transcript.reply?.trim()) return "ended without a reply";
  return statusIn(transcript.reply) === undefined
    ? "ended without the status line that its prompt asks for"
    : undefined;
}

async function launch(
  run: Run,
  crew: Crew,
  job: Job & { session: string },
): Promise<{ result: ProcessResult; transcript?: Transcript }> {
  const { agent, lane, dir: cwd, timeoutMs } = job;
  const sandboxed = currentContainment()?.sandbox !== undefined;
  const inherited = withOnPath(withoutGitLocation(process.env), packagePath("bin"));
  const env = { ...inherited, ...job.variables, LH_WORKER: agent, LH_RUN: run.id, LH_LANE: lane };
  const start = (command: string | string[], own: Needs, onLine?: (line: string) => void): Promise<ProcessResult> => {
    const needs = { ...own, role: agent + randomHex(4), onlyReads: READERS.includes(agent) };
    const options = { cwd, timeoutMs, needs, onLine, input: `${job.brief}\n`, longestLine: LONGEST_EVENT };
    if (!sandboxed) return runProcess(command, { ...options, env });
    return withRelay({ cwd, env, timeoutMs }, (address) =>
      runProcess(command, { ...options, env: { ...env, [RELAY_VARIABLE]: address } }),
    );
  };
  if ("worker" in crew) {
    const command = commandOf(crew, agent) ?? "";
    return { result: await start(command, { readable: namedBy(command, cwd) }) };
  }

  const transcript: Transcript = {};
  const { command, needs } = startHeadless(crew.host, { ...job, sandboxed });
  const readable = [...(needs.readable ?? []), ...installOf(crew.host)];
  const result = await start(command, { ...needs, readable }, (line) =>
    Object.assign(transcript, readHostLine(crew.host, line)),
  );
  return { result, transcript };
}

export async function runWorker(repo: Repo, run: Run, crew: Crew, job: Job): Promise<Shift> {
  const { agent, lane, model } = job;
  const subject = { run: run.id, lane, agent, model, shift: randomUUID() };
  const place = "host" in crew ? { host: crew.host, home: hostHome(crew.host), session: subject.shift } : undefined;
  logShiftStart(repo, subject, place);
  const { result, transcript } = await launch(run, crew, { ...job, session: subject.shift });
  const { ms, exitCode, output } = result;
  const { session, totals } = transcript ?? {};
  const log = join(repo.state, "logs", `${run.id}-${lane ?? agent}-${randomHex(3)}.log`);
  writeAtomic(log, output);
  const fault = failureOf(result, transcript);
  const status = fault === undefined ? "ok" : "error";
  const usage = logShiftEnd(repo, subject, place, { totals, status, duration_ms: ms, exit_code: exitCode, log });

  const neverStarted = exitCode !== 0 && !result.timedOut && session === undefined;
  if ("host" in crew && (transcript?.outage || neverStarted)) {
    throw new HostOutage(
      HOST_TITLES[crew.host],
      run,
      transcript?.outage ?? { message: output.slice(-300), passes: false },
    );
  }
  const whole = maskSecrets(transcript ? (transcript.reply ?? "") : output).trim();
  const reply = whole.slice(-LONGEST_REPLY);
  const gaveUp = statusIn(whole) === "blocked";
  const stray = fault && "worker" in crew ? describeStrayPath(commandOf(crew, agent) ?? "", job.dir) : "";
  const failure = gaveUp ? `gave up: ${oneLine(reply, 400)}` : fault && fault + stray;
  return { failure, gaveUp, reply, session, tokens: tokensOf(usage), dollars: usage.dollars, ms };
}
