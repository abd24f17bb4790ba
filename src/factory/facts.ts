// Reads what the factory's decider needs from the forge, afresh each time.
import type { Route } from "../core/config-schema.js";
import { tightest } from "../core/shared-policy.js";
import { type CiResult, isSameName, type Ticket } from "../forge/forge.js";
import type { ItemFacts, State } from "./decide.js";
import { type Factory, routeOf } from "./factory.js";
import type { Item } from "./items.js";

/** The facts, and the words behind them, which only a worker or a comment gets. */
export interface Seen {
  facts: ItemFacts;
  ticket?: Ticket;
  route?: Route;
  red: CiResult[];
  requested: string[];
}

export const labelOf = (state: State): string => `lh:${state}`;

export async function look(
  factory: Factory,
  number: number,
  { item, branchTip, isAskedAgain }: { item?: Item; branchTip?: string; isAskedAgain?: boolean },
): Promise<Seen> {
  const { forge, config } = factory;
  const { state, shown, commit, unproposed, revisions = 0, lostRunners = 0 } = item ?? {};
  const ticket = await forge.ticket(number);
  const route = routeOf(factory, ticket);
  const pull = item?.pull && ((await forge.pull(item.pull.number))?.state ?? "closed");
  const isTakenOver = commit !== undefined && branchTip !== commit;
  const followed = pull === "open" && !unproposed && !isTakenOver ? commit : undefined;
  const ci = followed ? await forge.ci(followed) : [];
  const requested = followed && item?.pull ? await forge.requestedChanges(item.pull.number, followed) : [];
  const isShown = shown === state;
  const hasLabel = state !== undefined && ticket?.labels.some(({ name }) => isSameName(name, labelOf(state)));
  const facts: ItemFacts = {
    state,
    isShown,
    isOpen: ticket?.isOpen ?? false,
    hasRoute: route !== undefined,
    isAskedAgain: isAskedAgain ?? (isShown && !hasLabel),
    isPushed: commit !== undefined,
    isUnproposed: unproposed !== undefined,
    pull,
    isTakenOver,
    ci: (["red", "pending", "green"] as const).find((wanted) => ci.some((result) => result.state === wanted)),
    hasRequestedChanges: requested.length > 0,
    revisions,
    lostRunners,
    attempts: tightest(config.limits, route?.limits).attempts,
  };
  return { facts, ticket, route, red: ci.filter((result) => result.state === "red"), requested };
}
