// Holding a ticket. Every write replaces the very commit that this runner last saw, so one that was replaced can write
// neither the record nor, since the two are pushed as one, the branch.
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { LhError } from "../core/errors.js";
import { digest, randomHex } from "../core/hash.js";
import { isAlive } from "../core/holder.js";
import { pushRefs, type RefUpdate, remoteRefs, unreachable } from "../git/remote.js";
import { commitItem, type Item, itemRef, type Log, type Remote } from "./items.js";

const MACHINE = digest(hostname());
const PUSH_TRIES = 3;
/** A request that a runner sent before it died may still be on its way through the forge. */
const SETTLING_MS = 3000;

export class LeaseLost extends LhError {
  constructor(ticket: number) {
    super("broken", `Another runner has ticket ${ticket}`, "To see where it stands, run lh factory status");
  }
}

/** On this machine there is no need to wait for a dead runner's lease to run out. */
export function holderOf({ lease }: Item, now = Date.now()): "nobody" | "alive" | "dead" | "silent" {
  if (lease === undefined) return "nobody";
  if (lease.machine === MACHINE && (lease.pid === process.pid || !isAlive(lease.pid))) return "dead";
  return lease.until < now ? "silent" : "alive";
}

export class TicketLease {
  log: Log = { factory: [], drive: [] };
  // Two runners that pushed the same commit would both be told that they had won.
  private readonly holder = randomHex(8);
  private heartbeat?: NodeJS.Timeout;

  constructor(
    private readonly remote: Remote,
    private readonly ms: number,
    private tip: string | undefined,
    /** Changes to it are the runner's own until the next save. */
    public item: Item,
  ) {}

  async take(): Promise<void> {
    const { lease, unproposed, lostRunners } = this.item;
    if (holderOf(this.item) === "silent") this.item = { ...this.item, lostRunners: lostRunners + 1 };
    this.save();
    this.heartbeat = setInterval(() => this.renew(), this.ms / 3).unref();
    if (lease && unproposed) await sleep(Math.min(SETTLING_MS, Math.max(0, lease.at + SETTLING_MS - Date.now())));
  }

  private renew(): void {
    try {
      this.save();
    } catch (error) {
      // The next save that matters finds the same, and says so.
      if (error instanceof LeaseLost) clearInterval(this.heartbeat);
    }
  }

  /** With a `branch`, the `changes` count only if that moves too. */
  save(changes: Partial<Item> = {}, branch?: RefUpdate): void {
    const now = Date.now();
    const lease = { holder: this.holder, machine: MACHINE, pid: process.pid, at: now, until: now + this.ms };
    this.push({ ...this.item, lease, ...changes }, branch);
  }

  release(): void {
    clearInterval(this.heartbeat);
    this.save({ lease: undefined });
  }

  private push(item: Item, branch: RefUpdate | undefined): void {
    const { cwd, name } = this.remote;
    const update = {
      ref: itemRef(item.ticket),
      from: this.tip ?? "",
      to: commitItem(this.remote, this.tip, item, this.log),
    };
    for (let tries = 1; ; tries++) {
      const result = pushRefs(cwd, name, [update, ...(branch ? [branch] : [])]);
      // A failure may be a lost race, a passing lock, or a reply that was lost after the push had landed.
      const now = result.status === 0 ? update.to : remoteRefs(cwd, name, [update.ref]).get(update.ref);
      if (now === update.to) break;
      if (now !== this.tip) throw new LeaseLost(item.ticket);
      if (tries === PUSH_TRIES) throw unreachable(name, result);
    }
    [this.tip, this.item, this.log] = [update.to, item, { factory: [], drive: [] }];
  }
}
