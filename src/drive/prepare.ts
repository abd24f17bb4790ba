// Works out which run `lh drive` means and who does its work.
import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { findProgram } from "../core/process.js";
import { secretIn } from "../core/secrets.js";
import { refuseInWorker } from "../flow/person.js";
import { checkPlan } from "../flow/plan-check.js";
import { type Crew, type Run, recordRunFact, runFacts } from "../flow/runs.js";
import { openPlannedRun, openRunOf, startTaskRun } from "../flow/start-run.js";
import { whichRun } from "../flow/which.js";
import { headCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { changesBetween, snapshot } from "../git/trees.js";
import { HOST_NAMES, type HostName, hostShell, leaveHostShell } from "../hosts/detect.js";
import type { DrivenRun } from "./drive.js";

export interface DriveRequest {
  task?: string;
  spec?: string;
  run?: string;
  host?: HostName;
  worker?: string;
  reviewer?: string;
  scope?: string[];
  fixes?: string[];
}

/** See docs/adr/0004: with no person or criterion to say so, only the task's words tell a fix from other work. */
export const ASKS_FOR_A_FIX =
  /\b(?:fix(?:es)?|repair|mend|bugs?|fail\w*|broken|wrong|(?:in)?correct|crash\w*|regression|should|pass|green)\b/i;

const isInstalled = (command: string): boolean => findProgram(command) !== undefined;

function chooseCrew({ host, worker, reviewer }: DriveRequest, earlier: Crew | undefined): Crew {
  if (worker?.trim() === "") throw new LhError("usage", "--worker is empty", "Give the command that edits the lane");
  const before = host === undefined && earlier && "worker" in earlier ? earlier : undefined;
  const command = worker ?? before?.worker;
  if (command) return { worker: command, reviewer: reviewer ?? before?.reviewer };
  if (before)
    throw new LhError("usage", "This run's worker was not stored, as it holds a secret", "Give --worker again");
  if (reviewer !== undefined)
    throw new LhError("usage", "--reviewer goes with --worker", "A host brings its own reviewer: leave the option out");
  const chosen =
    host ??
    (earlier && "host" in earlier ? earlier.host : undefined) ??
    hostShell()?.name ??
    HOST_NAMES.find(isInstalled);
  if (chosen && isInstalled(chosen)) return { host: chosen };
  throw new LhError(
    "usage",
    `${chosen ? `${chosen} is not` : "Neither claude nor copilot is"} on PATH`,
    'Install a host, or give --worker "<command>"',
  );
}

async function openRun(
  repo: Repo,
  { task = "", spec, scope, fixes }: DriveRequest,
  progress: (line: string) => void,
): Promise<DrivenRun> {
  if (spec !== undefined)
    return openPlannedRun(repo, spec, { objective: task || checkPlan(repo, spec).spec.title || spec, fixes });
  const run = startTaskRun(repo, { objective: task, scope, fixes }, ASKS_FOR_A_FIX.test(task));
  const uncommitted = changesBetween(repo.root, run.base, snapshot(repo.root)).filter(
    ({ path }) => !path.startsWith(".agents/"),
  );
  if (uncommitted.length > 0) progress("The run starts from HEAD: your uncommitted changes are not part of it");
  return run;
}

function knownRun(repo: Repo, { task, spec, run }: DriveRequest): Run | undefined {
  if (spec !== undefined) return checkPlan(repo, spec) && openRunOf(repo, spec);
  if (task === undefined) return whichRun(repo, run);
  if (run === undefined) return undefined;
  throw new LhError("usage", "A run that is resumed keeps its task", "Give either a task or --run");
}

export async function prepareDrive(
  repo: Repo,
  request: DriveRequest,
  progress: (line: string) => void,
): Promise<{ run: DrivenRun; crew: Crew }> {
  refuseInWorker("start lh drive");
  headCommit(repo.root);
  const known = knownRun(repo, request);
  if (known?.kind === "fast")
    throw new LhError(
      "usage",
      `Run ${known.id} works in the checkout, so it cannot be driven`,
      'Give lh drive a task of its own: lh drive "<task>"',
    );
  const crew = chooseCrew(request, known && lastFact(runFacts(repo, known), "crew")?.crew);
  leaveHostShell();

  const run = known ?? (await openRun(repo, request, progress));
  // A command with a key in it is used but not stored, so resuming needs it again.
  recordRunFact(repo, run, { type: "crew", crew: secretIn(Object.values(crew).join("\n")) ? { worker: "" } : crew });
  return { run, crew };
}
