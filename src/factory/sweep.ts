// One pass over every ticket that is labelled or under way. A fault with one holds up no other.
import { LhError } from "../core/errors.js";
import { maskSecrets } from "../core/secrets.js";
import { type Advanced, advance } from "./advance.js";
import type { Factory } from "./factory.js";
import { readItems } from "./items.js";
import { LeaseLost } from "./lease.js";

export interface Swept extends Advanced {
  ticket: number;
  error?: { message: string; hint: string };
}

/** Oldest first. */
async function ticketsToSee({ remote, forge, config }: Factory): Promise<number[]> {
  const numbers = new Set<number>();
  for (const { label } of config.factory.routes)
    for (const { number } of await forge.openTickets(label)) numbers.add(number);
  for (const { item } of readItems(remote))
    if (item.shown !== item.state || !["merged", "closed"].includes(item.state)) numbers.add(item.ticket);
  return [...numbers].sort((one, other) => one - other);
}

export async function sweepTicket(
  factory: Factory,
  ticket: number,
  options: { isNamed?: boolean; dryRun?: boolean },
): Promise<Swept> {
  try {
    return { ticket, ...(await advance(factory, ticket, options)) };
  } catch (error) {
    if (error instanceof LeaseLost) return { ticket, actions: [], isBusy: true };
    if (options.isNamed || !(error instanceof LhError)) throw error;
    return { ticket, actions: [], error: { message: maskSecrets(error.message), hint: error.hint } };
  }
}

export async function sweep(factory: Factory, only: readonly number[], dryRun: boolean): Promise<Swept[]> {
  const swept: Swept[] = [];
  for (const ticket of only.length > 0 ? only : await ticketsToSee(factory))
    swept.push(await sweepTicket(factory, ticket, { dryRun }));
  return swept;
}
