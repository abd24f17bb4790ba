import { factsOf, factsSince } from "../core/ledger.js";
import { type LaneFact, spentBy } from "../lanes/store.js";
import type { Effort } from "./decide.js";

export function effort(ledger: readonly LaneFact[], tree: string): Effort {
  const recent = factsSince(ledger, "retry");
  const attempts = factsOf(recent, "attempt");
  return {
    signatures: attempts.map(({ signature }) => signature),
    changedSinceAttempt: attempts.at(-1)?.tree !== tree,
    gaveUp: attempts.at(-1)?.gaveUp === true,
    ...spentBy(ledger),
  };
}
