// One run of lh drive for a ticket: its first build, or a revision.
import { existsSync } from "node:fs";
import type { Route } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { isLocked } from "../core/lock.js";
import { findProgram } from "../core/process.js";
import { maskSecrets } from "../core/secrets.js";
import { lines, listSome } from "../core/text.js";
import { sandboxFault } from "../drive/containment.js";
import { drive } from "../drive/drive.js";
import { ASKS_FOR_A_FIX } from "../drive/prepare.js";
import { HostOutage } from "../drive/worker.js";
import { type Decided, loggedDecisions } from "../flow/decisions.js";
import { dropLane } from "../flow/drop-lane.js";
import { endRun } from "../flow/end-run.js";
import { causeOf } from "../flow/episodes.js";
import { type Crew, findRun, openRuns, recordRunFact, TASK_LANE, type TaskRun } from "../flow/runs.js";
import { type Shippable, shippable } from "../flow/shippable.js";
import { startTaskRun } from "../flow/start-run.js";
import { describeStep } from "../flow/steps.js";
import { assignmentOf, laneWork } from "../flow/work.js";
import type { Ticket } from "../forge/forge.js";
import { findReceipt } from "../gate/receipts.js";
import { describeFinding } from "../gate/summary.js";
import { isAncestor, mergeTrees } from "../git/refs.js";
import { fetchCommits, fetchHistory } from "../git/remote.js";
import { commitForPeople } from "../git/sign.js";
import type { HostName } from "../hosts/detect.js";
import { laneFacts, laneStatus, listLanes } from "../lanes/store.js";
import type { Factory } from "./factory.js";
import type { Item } from "./items.js";

export type Round = { failures: string[]; decisions: Decided[] } & (
  | { shipped: Shippable }
  | { why: string; words: string }
);

interface Job {
  ticket: Ticket;
  route: Route;
  crew: Crew;
  task: string;
}

async function obstacleTo({ repo, configText }: Factory, host: HostName): Promise<string | undefined> {
  if (!findProgram(host)) return `${host} is not on PATH`;
  const fault = await sandboxFault(repo, configText);
  return fault && `an agent takes a ticket only in a sandbox, and ${fault}`;
}

/** Throws when this machine cannot serve the route, which is no fault of the ticket's. */
export async function crewFor(factory: Factory, { label, host, worker }: Route): Promise<Crew> {
  const obstacle = host && (await obstacleTo(factory, host));
  if (host && !obstacle) return { host };
  if (worker === undefined)
    throw new LhError(
      "broken",
      `The route ${label} cannot run here: ${obstacle}`,
      "To see how to put that right, run lh doctor",
    );
  if (obstacle) factory.display.say(`${obstacle}, so the route's command runs`);
  return { worker };
}

const IN_A_POLICY = /(?:[A-Z]:)?[\w./\\-]*[\\/]policies[\\/][\da-f]{40,}/g;

const runIdOf = ({ ticket, round }: Item): string => `ticket-${ticket}-${round}`;

/** Runs that this clone began for the ticket and that nothing will go on with. Their work is saved on a branch. */
export async function abandonEarlierRuns({ repo }: Factory, item: Item): Promise<void> {
  const isKept = (id: string): boolean =>
    id === runIdOf(item) && (item.state === "working" || item.state === "escalated");
  const own = openRuns(repo).filter((run) => run.kind === "task" && run.ticket === item.ticket);
  for (const run of own.filter(({ id }) => !isKept(id) && !isLocked(repo.state, `drive-${id}`))) {
    for (const lane of listLanes(repo, run.id))
      if (laneStatus(laneFacts(repo, lane)) === "open") await dropLane(repo, lane, true);
    await endRun(repo, run, { status: "abandoned", summary: "The ticket went on without it" });
  }
}

/** Whether this clone has begun the round for other words than the ticket has now. */
export function isOutdated({ repo }: Factory, item: Item, task: string): boolean {
  const known = findRun(repo, runIdOf(item));
  return known !== undefined && known.objective !== maskSecrets(task.trim());
}

/** A revision starts with the default branch brought in, and so is judged by today's rules. */
function baseOf({ remote: { cwd, name }, trunk }: Factory, { commit }: Item): string {
  if (commit === undefined) return trunk.commit;
  fetchCommits(cwd, name, [commit]);
  if (isAncestor(cwd, trunk.commit, commit)) return commit;
  fetchHistory(cwd, name, [trunk.commit, commit]);
  const { tree, conflicts } = mergeTrees(cwd, commit, trunk.commit);
  if (conflicts.length === 0) return commitForPeople(cwd, tree, [commit, trunk.commit], `Bring ${trunk.name} in`);
  throw new LhError(
    "needs-person",
    `it conflicts with ${trunk.name} in ${listSome(conflicts)}`,
    "Resolve that, or close the pull request",
  );
}

function runFor(factory: Factory, item: Item, { ticket, route: { scope, limits }, task }: Job): TaskRun {
  const known = findRun(factory.repo, runIdOf(item));
  if (known?.kind === "task") return known;
  const request = {
    id: runIdOf(item),
    objective: task,
    base: baseOf(factory, item),
    scope,
    limits,
    ticket: item.ticket,
  };
  return startTaskRun(factory.repo, request, !item.commit && ASKS_FOR_A_FIX.test(ticket.title));
}

async function outcomeOf(
  factory: Factory,
  run: TaskRun,
  crew: Crew,
): Promise<{ shipped: Shippable } | { why: string }> {
  try {
    const [step] = (await drive(factory.repo, run, crew, factory.display)).steps;
    if (step === undefined) return { shipped: await shippable(factory.repo, run) };
    return { why: step.why ?? `it needs a person: ${describeStep({ ...step, agent: undefined })}` };
  } catch (error) {
    // A model that cannot be reached, or a drive that is still going, is worth another sweep.
    if (!(error instanceof LhError) || error instanceof HostOutage || isLocked(factory.repo.state, `drive-${run.id}`))
      throw error;
    return { why: error.message };
  }
}

/** Throws an error that needs a person when there is nothing to start from. */
export async function driveRound(factory: Factory, item: Item, work: Job): Promise<Round> {
  const { repo } = factory;
  const run = runFor(factory, item, work);
  recordRunFact(repo, run, { type: "crew", crew: work.crew });
  const outcome = await outcomeOf(factory, run, work.crew);
  const ledger = laneFacts(repo, { id: TASK_LANE, run: run.id });
  // It goes to the forge, where this machine's paths mean nothing.
  const local = (text: string): string =>
    listLanes(repo, run.id).reduce((rest, { path }) => rest.replaceAll(path, "."), text.replace(IN_A_POLICY, "policy"));
  const failures = factsOf(ledger, "attempt").flatMap((attempt) => causeOf(attempt).slice(0, 1).map(local));
  const record = { failures, decisions: loggedDecisions(repo, run) };
  if ("shipped" in outcome) return { ...record, ...outcome };
  const last = lastFact(ledger, "attempt");
  const held = lastHolds(factory, run);
  const words = lines(held.length > 0 ? held : [last?.command ? `$ ${last.command}` : "", ...causeOf(last)]);
  return { ...record, why: local(outcome.why), words: local(words) };
}

function lastHolds({ repo }: Factory, run: TaskRun): string[] {
  const [lane] = listLanes(repo, run.id).filter(
    (one) => laneStatus(laneFacts(repo, one)) === "open" && existsSync(one.path),
  );
  const receipt = lane && findReceipt(repo, laneWork(repo, assignmentOf(repo, lane)).case);
  return receipt?.verdict === "held" ? receipt.findings.map(describeFinding) : [];
}
