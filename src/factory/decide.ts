// What a ticket needs next. Like the run's decider, it reads nothing but its facts, and those hold nobody's words.
export const STATES = ["working", "proposed", "review", "escalated", "merged", "closed"] as const;
export type State = (typeof STATES)[number];

export interface ItemFacts {
  /** Left out until the ticket is first claimed. */
  state?: State;
  /** Whether the forge has been told of that state. */
  isShown: boolean;
  isOpen: boolean;
  hasRoute: boolean;
  /** A person has taken a stopped ticket's label off, or has started it by name. */
  isAskedAgain: boolean;
  isPushed: boolean;
  /** What was pushed is not yet in the pull request's text. */
  isUnproposed: boolean;
  pull?: "open" | "merged" | "closed";
  /** Somebody else has pushed to the branch. */
  isTakenOver: boolean;
  /** Left out while no CI has reported, which is never taken for green. */
  ci?: "pending" | "red" | "green";
  hasRequestedChanges: boolean;
  revisions: number;
  /** Runners whose lease ran out while they held it. */
  lostRunners: number;
  attempts: number;
}

export type ItemDecision =
  | { action: "none" | "restart" | "build" | "propose" }
  | { action: "revise"; cause: "ci" | "review" }
  | { action: "mark"; state: State; why?: string };

function isStopped(state: State | undefined): boolean {
  return state === "escalated" || state === "closed";
}

export function decideItem(facts: ItemFacts): ItemDecision {
  const { state, isOpen, hasRoute, pull, ci, attempts } = facts;
  const settle = (wanted: State, why?: string): ItemDecision =>
    state === wanted && facts.isShown ? { action: "none" } : { action: "mark", state: wanted, why };
  if (state === undefined) return { action: isOpen && hasRoute ? "build" : "none" };
  if (pull === "merged" || state === "merged") return settle("merged");
  const isReopened = state === "closed" && pull === "open";
  if (isStopped(state) && (facts.isAskedAgain || isReopened) && isOpen && hasRoute) return { action: "restart" };
  if (!isOpen || pull === "closed") return settle("closed");
  if (isStopped(state)) return settle(state);
  if (facts.isUnproposed) return { action: "propose" };
  if (facts.isTakenOver) return settle("review");

  const cause = ci === "red" ? "ci" : facts.hasRequestedChanges ? "review" : undefined;
  if (facts.isPushed && cause === undefined) return settle(ci === "green" ? "review" : "proposed");
  if (!hasRoute) return { action: "none" };
  if (facts.lostRunners >= attempts) return settle("escalated", `${facts.lostRunners} runners were lost at work on it`);
  if (cause === undefined) return { action: "build" };
  if (facts.revisions < attempts) return { action: "revise", cause };
  return settle(
    "escalated",
    `${cause === "ci" ? "CI is red" : "changes are requested"}, and the limit of ${attempts} revisions is reached`,
  );
}
