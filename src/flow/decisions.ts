// Each decision with the facts that it was made from, so that it can be made again and compared.
import { join } from "node:path";
import { appendRecord, readLog } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import type { Decision, RunFacts } from "./decide.js";
import type { Run } from "./runs.js";

export interface Decided {
  facts: RunFacts;
  decisions: Decision[];
}

const pathOf = (repo: Repo, { id }: Run): string => join(repo.state, "runs", id, "decisions.ndjson");

export function logDecision(repo: Repo, run: Run, decided: Decided): void {
  appendRecord(pathOf(repo, run), decided);
}

export function loggedDecisions(repo: Repo, run: Run): Decided[] {
  return readLog<Decided>(pathOf(repo, run));
}

/** Makes each decision again, with `decider`, from its facts. */
export function replay<Facts, Made>(
  logged: readonly { facts: Facts; decisions: Made }[],
  decider: (facts: Facts) => Made,
): { replayed: number; differing: { facts: Facts; decisions: Made; now: Made }[] } {
  const again = logged.map((entry) => ({ ...entry, now: decider(entry.facts) }));
  const differing = again.filter(({ decisions, now }) => JSON.stringify(decisions) !== JSON.stringify(now));
  return { replayed: logged.length, differing };
}
