// Takes one ticket as far as it can go now: look, decide, act, and again.
import { errorMessage, LhError } from "../core/errors.js";
import { randomHex } from "../core/hash.js";
import { codeBlock, plainText } from "../core/markdown.js";
import { maskSecrets } from "../core/secrets.js";
import { lines, oneLine } from "../core/text.js";
import { describeForReview, proposalTitle, withPart } from "../flow/proposal.js";
import type { Crew } from "../flow/runs.js";
import { ForgeError } from "../forge/api.js";
import { treeOf } from "../git/refs.js";
import { decideItem, type ItemDecision, STATES, type State } from "./decide.js";
import type { Factory } from "./factory.js";
import { labelOf, look, type Seen } from "./facts.js";
import { branchOf, type Item, readItem } from "./items.js";
import { holderOf, TicketLease } from "./lease.js";
import { abandonEarlierRuns, crewFor, driveRound, isOutdated, type Round } from "./round.js";
import { feedbackOf, taskOf } from "./task.js";

export interface Advanced {
  item?: Item;
  /** What was done or, in a dry run, what is due first. */
  actions: ItemDecision["action"][];
  isBusy?: boolean;
}

/** A ticket that is held. */
interface Turn {
  factory: Factory;
  lease: TicketLease;
  branchTip?: string;
  crew?: Crew;
}

const KEPT_FAILURES = 50;
const LONGEST_WORDS = 8000;
/** Far more than a pass needs: build, propose and mark, for each revision that CI rejects at once. */
const MOST_STEPS = 400;

const newRound = (): string => randomHex(4);

function commentOn({ why = "", words }: Item): string {
  const again = `To try again, take the label \`${labelOf("escalated")}\` off.`;
  return [`lh has stopped, and a person is needed: ${plainText(why, 600)}`, words && codeBlock(words), again]
    .filter(Boolean)
    .join("\n\n");
}

async function show({ factory: { forge }, lease }: Turn, { ticket }: Seen): Promise<void> {
  const { item } = lease;
  if (ticket && item.state === "escalated") await forge.commentOnce(ticket.number, commentOn(item));
  const others = STATES.filter((state) => state !== item.state).map(labelOf);
  if (ticket) await forge.relabel(ticket, labelOf(item.state), others);
  lease.item = { ...lease.item, shown: item.state };
}

/** Saved before the forge is told, so that a runner which has been replaced says nothing. */
function escalate({ lease }: Turn, why: string, words: string, more: Partial<Item> = {}): void {
  lease.save({ ...more, state: "escalated", why: maskSecrets(why), words: maskSecrets(words).slice(-LONGEST_WORDS) });
}

async function work(turn: Turn, seen: Seen, crew: Crew): Promise<void> {
  const { factory, lease } = turn;
  const { ticket, route, red } = seen;
  if (!ticket || !route) return;
  const [branch, before] = [branchOf(ticket.number), lease.item.commit];
  if (before === undefined && turn.branchTip !== undefined && turn.branchTip !== lease.item.discarded)
    return escalate(turn, `the branch ${branch} is in the way. Delete it once nothing on it is needed`, "");
  lease.item = { ...lease.item, state: "working" };
  if (lease.item.shown !== "working") await show(turn, seen);

  const feedback = await feedbackOf(seen);
  const task = taskOf(ticket, feedback);
  if (isOutdated(factory, lease.item, task)) lease.save({ round: newRound() });
  await abandonEarlierRuns(factory, lease.item);
  const round = await driveRound(factory, lease.item, { ticket, route, crew, task }).catch((error: unknown): Round => {
    if (!(error instanceof LhError && error.kind === "needs-person")) throw error;
    return { why: `${error.message}. ${error.hint}`, words: "", failures: [], decisions: [] };
  });
  lease.log.drive.push(...round.decisions);
  const met = [...red.map(({ name }) => `CI ${name} failed`), ...round.failures].map((failure) =>
    maskSecrets(oneLine(failure)),
  );
  const failures = [...lease.item.failures, ...met].slice(-KEPT_FAILURES);
  if ("why" in round) return escalate(turn, round.why, lines(feedback, round.words), { failures });

  const { shipped } = round;
  if (shipped.receipt.tree === treeOf(factory.repo.main, factory.trunk.commit))
    return escalate(turn, "its revision takes the whole change back", feedback, { failures });
  const unproposed = {
    title: proposalTitle(shipped),
    body: describeForReview(factory.repo, shipped, factory.cost),
  };
  const revisions = lease.item.revisions + (before ? 1 : 0);
  const changes = { commit: shipped.commit, unproposed, failures, revisions, round: newRound(), lostRunners: 0 };
  try {
    lease.save(changes, { ref: `refs/heads/${branch}`, from: turn.branchTip ?? "", to: shipped.commit });
    turn.branchTip = shipped.commit;
  } catch (error) {
    // Otherwise each sweep would pay for the work again. A lost lease or a dead remote fails this save too.
    escalate(turn, `the remote refused ${branch}`, errorMessage(error), { failures });
  }
}

async function propose(turn: Turn): Promise<void> {
  const [{ forge, trunk }, lease] = [turn.factory, turn.lease];
  const { ticket, unproposed: { title = "", body = "" } = {} } = lease.item;
  const proposal = { branch: branchOf(ticket), base: trunk.name, title, body: `Closes #${ticket}\n\n${body}` };
  try {
    const { number, url } = await forge.propose(proposal, (present) => withPart(present, body));
    lease.item = { ...lease.item, unproposed: undefined, pull: { number, url } };
  } catch (error) {
    const isRefusal =
      error instanceof ForgeError && [403, 422].includes(error.status) && !/rate limit/i.test(error.message);
    if (!isRefusal) throw error;
    escalate(turn, "the forge refused the pull request", error.message);
  }
}

/** With its pull request closed, nothing that was pushed is built on. */
function restart({ lease }: Turn, { facts }: Seen): void {
  const afresh =
    facts.pull === "closed"
      ? { discarded: lease.item.commit, commit: undefined, pull: undefined, unproposed: undefined }
      : {};
  lease.save({
    ...afresh,
    state: "working",
    shown: undefined,
    round: newRound(),
    revisions: 0,
    lostRunners: 0,
    why: undefined,
    words: undefined,
  });
}

async function mark(turn: Turn, seen: Seen, state: State, why: string | undefined): Promise<void> {
  if (why) escalate(turn, why, await feedbackOf(seen));
  else turn.lease.item = { ...turn.lease.item, state };
  await show(turn, seen);
}

async function act(turn: Turn, seen: Seen, decision: ItemDecision): Promise<void> {
  if (decision.action === "mark") return mark(turn, seen, decision.state, decision.why);
  if (decision.action === "propose") return propose(turn);
  if (decision.action === "restart") return restart(turn, seen);
  if (seen.route) await work(turn, seen, turn.crew ?? (await crewFor(turn.factory, seen.route)));
}

export async function advance(
  factory: Factory,
  number: number,
  { isNamed = false, dryRun = false },
): Promise<Advanced> {
  const { stored, branchTip } = readItem(factory.remote, number);
  if (stored && holderOf(stored.item) === "alive") return { item: stored.item, actions: [], isBusy: true };
  let seen = await look(factory, number, { item: stored?.item, branchTip, isAskedAgain: isNamed || undefined });
  let decision = decideItem(seen.facts);
  if (isNamed && !stored && decision.action === "none") throw cannotStart(factory, number, seen);
  if (decision.action === "none" || dryRun)
    return { item: stored?.item, actions: decision.action === "none" ? [] : [decision.action] };

  // Before the claim: a machine that cannot do the work leaves the ticket to one that can.
  const isWork = decision.action === "build" || decision.action === "revise";
  const crew = isWork && seen.route ? await crewFor(factory, seen.route) : undefined;
  const title = maskSecrets(oneLine(seen.ticket?.title ?? stored?.item.title ?? ""));
  const fresh: Item = {
    ticket: number,
    title,
    state: "working",
    round: newRound(),
    revisions: 0,
    lostRunners: 0,
    failures: [],
  };
  const lease = new TicketLease(factory.remote, factory.config.factory.leaseMinutes * 60_000, stored?.tip, {
    ...fresh,
    ...stored?.item,
    title,
  });
  const [turn, actions]: [Turn, Advanced["actions"]] = [{ factory, lease, branchTip, crew }, []];
  await lease.take();
  try {
    while (decision.action !== "none" && actions.length < MOST_STEPS) {
      factory.display.say(
        `ticket ${number}: ${decision.action}${decision.action === "mark" ? ` ${decision.state}` : ""}`,
      );
      lease.log.factory.push({ facts: seen.facts, decisions: decision });
      actions.push(decision.action);
      await act(turn, seen, decision);
      // A label that was just set may not show yet, and must not be taken for one that a person removed.
      seen = await look(factory, number, { item: lease.item, branchTip: turn.branchTip, isAskedAgain: false });
      decision = decideItem(seen.facts);
    }
    await abandonEarlierRuns(factory, lease.item);
  } finally {
    lease.release();
  }
  return { item: lease.item, actions };
}

function cannotStart({ config }: Factory, number: number, { ticket }: Seen): LhError {
  if (!ticket?.isOpen)
    return new LhError("usage", `There is no open ticket ${number}`, "Give the number of an open issue");
  const labels = config.factory.routes.map(({ label }) => label).join(", ");
  return new LhError("usage", `Ticket ${number} has no route's label`, `Give it one of: ${labels}`);
}
