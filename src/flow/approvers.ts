import { lastFact } from "../core/ledger.js";
import type { Repo } from "../git/repo.js";
import { approvalsOf } from "./approvals.js";
import { type Run, runFacts } from "./runs.js";

/** Who said yes to the run's spec, and to this patch. */
export function approversOf(repo: Repo, run: Run | undefined, patch?: string): string[] {
  const ofPlan = run && lastFact(runFacts(repo, run), "approval");
  return [...new Set([...(ofPlan ? [ofPlan] : []), ...(patch ? approvalsOf(repo, patch) : [])].map(({ by }) => by))];
}
