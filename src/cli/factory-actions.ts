import { groupBy } from "../core/groups.js";
import { lines, oneLine } from "../core/text.js";
import { openDisplay } from "../drive/display.js";
import { decideItem } from "../factory/decide.js";
import { type Factory, openFactory, openRemote } from "../factory/factory.js";
import { branchOf, type Item, readItems, readLogs } from "../factory/items.js";
import { holderOf } from "../factory/lease.js";
import { type Swept, sweep, sweepTicket } from "../factory/sweep.js";
import { decide } from "../flow/decide.js";
import { replay } from "../flow/decisions.js";
import { requirePerson } from "../flow/person.js";
import { leaveHostShell } from "../hosts/detect.js";
import { describeCost } from "../report/cost.js";
import type { Context } from "./context.js";

const MOST_FAILURES = 5;
const MOST_FINISHED = 10;

function factoryFor(context: Context): Factory {
  const repo = context.repo();
  requirePerson(repo);
  leaveHostShell();
  return openFactory(repo, openDisplay(context.progress), (run) => describeCost(repo, run));
}

function summarise(item: Item): object {
  const { ticket, title, state, commit, pull = null, revisions, why } = item;
  return {
    ticket,
    title,
    state,
    branch: commit ? branchOf(ticket) : null,
    pull,
    revisions,
    why,
    busy: holderOf(item) === "alive",
  };
}

function describeItem({ ticket, state, title, pull, why }: Item): string {
  return oneLine(
    `#${ticket} ${state}: ${oneLine(title, 60)}${pull ? ` ${pull.url}` : ""}${state === "escalated" ? ` (${why})` : ""}`,
    400,
  );
}

function describeSwept({ ticket, item, actions, isBusy, error }: Swept, dryRun: boolean): string | false {
  if (error) return `#${ticket} failed: ${error.message}\n  ${error.hint}`;
  if (isBusy) return `#${ticket} is another runner's`;
  return actions.length > 0 && (dryRun || !item ? `#${ticket} is due: ${actions[0]}` : describeItem(item));
}

function dataOf({ item, isBusy = false, ...rest }: Swept): object {
  return { ...(item && summarise(item)), ...rest, busy: isBusy };
}

export async function sweepAll(context: Context, tickets: readonly number[], dryRun: boolean): Promise<void> {
  const swept = await sweep(factoryFor(context), tickets, dryRun);
  const due = swept.filter(({ actions, error }) => dryRun && (actions.length > 0 || error)).map(({ ticket }) => ticket);
  const text = lines(swept.map((one) => describeSwept(one, dryRun) || "")) || "Nothing is due";
  context.print({ items: swept.map(dataOf), due }, text, !dryRun && swept.some(({ error }) => error) ? 2 : 0);
}

export async function start(context: Context, ticket: number): Promise<void> {
  const swept = await sweepTicket(factoryFor(context), ticket, { isNamed: true });
  const { item, isBusy } = swept;
  const isStuck = !isBusy && item?.state === "escalated";
  const text = item && !isBusy ? lines(describeItem(item), isStuck && item.words) : describeSwept(swept, false) || "";
  context.print(dataOf(swept), text, isStuck ? 3 : 0);
}

export function status(context: Context): void {
  const items = readItems(openRemote(context.repo())).map(({ item }) => item);
  const failures = Array.from(
    groupBy(
      items.flatMap((item) => item.failures),
      String,
    ),
    ([failure, all]) => ({ failure, times: all.length }),
  )
    .sort((one, other) => other.times - one.times)
    .slice(0, MOST_FAILURES);
  const older = items.filter(({ state }) => state === "merged" || state === "closed").slice(0, -MOST_FINISHED);
  context.print(
    { items: items.map(summarise), failures },
    lines(
      items.filter((item) => !older.includes(item)).map(describeItem),
      items.length === 0 && "No ticket has been claimed yet",
      older.length > 0 && `And ${older.length} older ones that have ended: --json lists them`,
      failures.length > 0 && [
        "Most frequent failures",
        ...failures.map(({ failure, times }) => `- ${times}× ${oneLine(failure)}`),
      ],
    ),
  );
}

export function replayAll(context: Context): void {
  const logs = readLogs(openRemote(context.repo()));
  const own = replay(
    logs.flatMap((log) => log.factory),
    decideItem,
  );
  const driven = replay(
    logs.flatMap((log) => log.drive),
    decide,
  );
  const [replayed, differing] = [own.replayed + driven.replayed, [...own.differing, ...driven.differing]];
  context.print(
    { replayed, differing },
    `Decisions replayed: ${replayed}; different now: ${differing.length}`,
    differing.length > 0 ? 1 : 0,
  );
}
