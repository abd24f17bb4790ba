// One owner for a lane, so that two people or sessions do not work in it at once.
import { LhError } from "../core/errors.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import type { Repo } from "../git/repo.js";
import { type Claim, type Lane, type LaneFact, laneFacts, laneKey, laneStatus, recordLaneFact } from "./store.js";

export function claimOn(ledger: readonly LaneFact[], now = Date.now()): Claim | undefined {
  const last = laneStatus(ledger) === "open" ? lastFact(ledger, "claim") : undefined;
  return last && Date.parse(last.expires) > now ? { owner: last.owner, expires: last.expires } : undefined;
}

/** Claiming again renews it, and a claim of no hours gives the lane up. One that has expired is anybody's to take. */
export function claimLane(repo: Repo, lane: Lane, owner: string, hours: number): Promise<Claim> {
  return withLock(repo.state, `claim-${laneKey(lane)}`, () => {
    const held = claimOn(laneFacts(repo, lane));
    if (held && held.owner !== owner) {
      throw new LhError(
        "refused",
        `Lane ${lane.id} belongs to ${held.owner} until ${held.expires}`,
        "Take another lane from lh lane list",
      );
    }
    const claim = { owner, expires: new Date(Date.now() + hours * 3_600_000).toISOString() };
    recordLaneFact(repo, lane, { type: "claim", ...claim });
    return claim;
  });
}
