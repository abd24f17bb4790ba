// The one function that decides what happens next. It reads no disk, clock or environment, and no agent's words.
import type { Verdict } from "../gate/types.js";

export interface Limits {
  attempts: number;
  minutes: number;
  tokens?: number;
  dollars?: number;
}

/** Undefined when no receipt names the current tree. "unverified" is sound work with no check to run. */
export type Evidence = Verdict | "unverified" | undefined;

/** What has been spent on the work since its last retry. */
export interface Effort {
  /** How each attempt failed. */
  signatures: readonly string[];
  changedSinceAttempt: boolean;
  gaveUp: boolean;
  workedMs: number;
  tokens?: number;
  dollars?: number;
}

export interface WorkFacts extends Effort {
  evidence: Evidence;
  empty: boolean;
  conflicted: boolean;
  /** Its last worker failed or was killed, so what passes may be half the job. */
  unfinished: boolean;
  review: "approved" | "missing" | "rejected";
  awaitsSignOff: boolean;
}

export interface LaneFacts {
  id: string;
  kind: "read" | "write";
  dependsOn: readonly string[];
  /** "landed": its merge was cut short, before or after the target moved. "withdrawn": open, but gone from the plan. */
  state: "planned" | "unready" | "open" | "busy" | "landed" | "merged" | "withdrawn";
  work?: WorkFacts;
}

export interface RunFacts {
  limits: Limits;
  parallel: number;
  /** Lanes take turns in the user's checkout. */
  oneFolder?: boolean;
  /** What stands between a planned run and its lanes. */
  paperwork?: "specify" | "approve" | "split";
  lanes: readonly LaneFacts[];
  /** A fast-track run's work in the checkout. */
  checkout?: WorkFacts;
  /** A planned run's branch, once its lanes have merged. */
  branch?: { scribed: boolean; evidence: Evidence; unmet: readonly string[] };
}

export type Action =
  | "specify"
  | "approve"
  | "split"
  | "create"
  | "scout"
  | "build"
  | "integrate"
  | "check"
  | "review"
  | "approve-held"
  | "approve-lane"
  | "approve-drop"
  | "merge"
  | "drop"
  | "escalate"
  | "scribe"
  | "replan"
  | "end";

export interface Decision {
  action: Action;
  lane?: string;
  why?: string;
}

const SAME_FAILURE_LIMIT = 3;

export function limitReached(work: Effort, { attempts, minutes, tokens, dollars }: Limits): string | undefined {
  const { signatures, gaveUp, workedMs } = work;
  const repeats = signatures.filter((signature) => signature === signatures.at(-1)).length;
  if (gaveUp) return "the agent cannot go on";
  if (signatures.length >= attempts) return `the limit of ${attempts} attempts is reached`;
  if (repeats >= SAME_FAILURE_LIMIT) return `no progress: it failed the same way ${repeats} times`;
  if (signatures.length > 0 && workedMs >= minutes * 60_000) return `the time limit of ${minutes} minutes is reached`;
  if (tokens !== undefined && (work.tokens ?? 0) >= tokens) return `the limit of ${tokens} tokens is reached`;
  if (dollars !== undefined && (work.dollars ?? 0) >= dollars) return `the cost limit of $${dollars} is reached`;
  return undefined;
}

/** What the work needs, limits aside. */
export function need(work: WorkFacts): Decision {
  if (work.conflicted) return { action: "integrate" };
  if (work.empty) return { action: "build" };
  if (work.unfinished) return { action: "build", why: "its last worker did not finish" };
  if (work.evidence === undefined) return { action: "check" };
  if (work.evidence === "fail" || work.evidence === "unjudged")
    return { action: "build", why: "its check did not pass" };
  if (work.evidence === "held") return { action: "approve-held", why: "the change weakens its own checks" };
  if (work.review === "rejected") return { action: "build", why: "the reviewer rejected it" };
  if (work.review === "missing") return { action: "review" };
  return { action: work.awaitsSignOff ? "approve-lane" : "merge" };
}

function decideWork(work: WorkFacts, limits: Limits): Decision {
  const needed = need(work);
  const spendsAttempt = needed.action === "build" || needed.action === "integrate";
  // Work that has changed since it last failed may be right now, so it is still judged.
  const judgesAgain = (needed.action === "check" || needed.action === "review") && !work.changedSinceAttempt;
  const why = spendsAttempt || judgesAgain ? limitReached(work, limits) : undefined;
  return why === undefined ? needed : { action: "escalate", why };
}

export function decideLane({ id, kind, state, work }: LaneFacts, limits: Limits): Decision {
  if (state === "withdrawn" && work?.empty === false)
    return { lane: id, action: "approve-drop", why: "it holds work but is no longer in the plan" };
  if (state === "withdrawn") return { lane: id, action: "drop", why: "it is no longer in the plan" };
  if (state === "landed") return { lane: id, action: "merge" };
  if (work === undefined) return { lane: id, action: "create" };
  const decision = decideWork(work, limits);
  return { lane: id, ...decision, action: kind === "read" && decision.action === "build" ? "scout" : decision.action };
}

function decideLanes({ lanes, limits, parallel, oneFolder }: RunFacts): Decision[] {
  const merged = new Set(lanes.filter(({ state }) => state === "merged").map(({ id }) => id));
  const busy = lanes.filter(({ state }) => state === "busy").length;
  const open = lanes
    .filter(({ state }) => !["planned", "busy", "merged"].includes(state))
    .map((lane) => decideLane(lane, limits));
  // A lane that waits for a person holds up only its dependants, unless there is one folder for all to work in.
  const room = oneFolder ? 1 - open.length : parallel - busy - open.filter(({ action }) => !needsPerson(action)).length;
  const due = lanes.filter(({ state, dependsOn }) => state === "planned" && dependsOn.every((id) => merged.has(id)));
  return [...open, ...due.slice(0, Math.max(0, room)).map((lane) => decideLane(lane, limits))];
}

function decideBranch({ scribed, evidence, unmet }: NonNullable<RunFacts["branch"]>): Decision {
  if (unmet.length > 0) return { action: "replan", why: `no reviewer has found ${unmet.join(", ")} met` };
  if (evidence === undefined) return { action: scribed ? "check" : "scribe" };
  if (evidence === "held") return { action: "approve-held", why: "the change weakens its own checks" };
  if (evidence === "fail" || evidence === "unjudged")
    return { action: "replan", why: "the run's branch does not pass its check" };
  return { action: "end" };
}

export function needsPerson(action: Action): boolean {
  return action.startsWith("approve") || action === "escalate";
}

/** Everything that can be done now, at the same time. Empty only while a lane is busy. */
export function decide(facts: RunFacts): Decision[] {
  if (facts.paperwork) return [{ action: facts.paperwork }];
  if (facts.checkout) {
    const decision = decideWork(facts.checkout, facts.limits);
    return [decision.action === "merge" ? { action: "end" } : decision];
  }
  if (facts.lanes.every(({ state }) => state === "merged"))
    return [facts.branch ? decideBranch(facts.branch) : { action: "end" }];
  const decisions = decideLanes(facts);
  const moving = decisions.length > 0 || facts.lanes.some(({ state }) => state === "busy");
  return moving ? decisions : [{ action: "escalate", why: "every lane waits for one that will never merge" }];
}
