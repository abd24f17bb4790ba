// Turns decisions into steps that a caller can carry out as they are written.
import { parseConfig, readConfig } from "../core/config.js";
import { lines } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import { type HostName, hostShell } from "../hosts/detect.js";
import { type Agent, modelFor } from "../hosts/models.js";
import { type Lane, laneKey, readLane } from "../lanes/store.js";
import { type Action, type Decision, decide, decideLane, needsPerson } from "./decide.js";
import { logDecision } from "./decisions.js";
import { rememberEscalation } from "./episodes.js";
import { gatherFacts, gatherLane } from "./facts.js";
import { endOf, type Run } from "./runs.js";

export interface Step extends Decision {
  agent?: Agent;
  model?: string;
  /** For an agent's step, the command that prints its brief. */
  command?: string;
  person?: true;
}

const AGENTS: Partial<Record<Action, Agent>> = {
  specify: "architect",
  split: "splitter",
  replan: "splitter",
  scout: "scout",
  build: "builder",
  integrate: "integrator",
  review: "reviewer",
  scribe: "scribe",
};

export function flags(flag: "--id" | "--lane", lane: string | undefined, run: string | undefined): string {
  return [lane && `${flag} ${lane}`, run && `--run ${run}`].filter(Boolean).join(" ");
}

function commandFor({ action, lane }: Decision, run: Run | undefined): string | undefined {
  const [byId, byLane] = [flags("--id", lane, run?.id), flags("--lane", lane, run?.id)];
  switch (action) {
    case "approve":
      return `lh approve --plan ${run?.kind === "planned" ? run.spec : ""}`;
    case "approve-held":
      return `lh approve --held ${byLane}`;
    case "approve-lane":
      return `lh approve ${byLane}`;
    case "approve-drop":
      return `lh lane drop ${byId} --force`;
    case "create":
    case "merge":
    case "drop":
      return `lh lane ${action} ${byId}`;
    case "check":
      return `lh check ${byLane}`;
    case "end":
      return `lh run end ${byId}`;
    case "escalate":
      return lane === undefined ? `lh run show ${byId}` : `lh lane status ${byId}`;
    case "review":
      return `lh lane brief ${byId} --review`;
    default:
      if (run?.kind === "fast") return `lh check ${byLane}`;
      return lane === undefined ? `lh run brief ${byId}` : `lh lane brief ${byId}`;
  }
}

function toStep(decision: Decision, run: Run | undefined, checkout: string, host: HostName | undefined): Step {
  // On the fast track the main thread does the work itself.
  const agent = run?.kind === "fast" ? undefined : AGENTS[decision.action];
  const model = agent && modelFor(agent, host, readConfig(checkout).models);
  return {
    ...decision,
    agent,
    model,
    command: commandFor(decision, run),
    person: needsPerson(decision.action) || undefined,
  };
}

/** A caller that acts on the steps unattended gives the lanes that it is `busy` in, and has its decisions logged. */
export function nextSteps(repo: Repo, run: Run, host: HostName | undefined, busy?: ReadonlySet<string>): Step[] {
  if (endOf(repo, run)) return [];
  const facts = gatherFacts(repo, run, busy);
  const decisions = decide(facts);
  if (busy) logDecision(repo, run, { facts, decisions });
  for (const { action, lane, why } of decisions) {
    const worked = action === "escalate" && (lane ? readLane(repo, laneKey({ id: lane, run: run.id })) : run);
    if (worked && why) rememberEscalation(repo, worked, why);
  }
  return decisions.map((decision) => toStep(decision, run, run.checkout, host));
}

export function nextLaneStep(repo: Repo, lane: Lane, run: Run | undefined, host?: HostName): Step {
  const decision = decideLane(gatherLane(repo, lane), parseConfig(lane.config).limits);
  // A run's lanes are seen to with the run.
  if (!run && decision.action === "escalate" && decision.why) rememberEscalation(repo, lane, decision.why);
  return toStep(decision, run, lane.checkout, host);
}

export function describeStep({ action, lane, why, agent, model, command, person }: Step): string {
  const what = `${action}${lane ? ` ${lane}` : ""}${why ? ` (${why})` : ""}`;
  if (agent) return `${what}: agent lh:${agent}${model ? `, model ${model}` : ""}, prompt: ${command}`;
  if (action === "build") return `${what}: make the change, then run ${command}`;
  return `${what}: ${person ? "a person decides, " : ""}run ${command}`;
}

export function describeSteps(steps: readonly Step[]): string {
  return lines(steps.map(describeStep));
}

/** For the end of a command's output, so that the conductor need not ask. With `lane`, only that lane's step. */
export function describeNext(repo: Repo, run: Run | undefined, lane?: Lane): string[] {
  if (run?.kind !== "planned") return [];
  const host = hostShell()?.name;
  return (lane ? [nextLaneStep(repo, lane, run, host)] : nextSteps(repo, run, host)).map(
    (step) => `next: ${describeStep(step)}`,
  );
}
