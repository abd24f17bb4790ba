// Each decision with the facts that it was made from, so that it can be made again and compared.
import { join } from "node:path";
import { appendRecord, readLog } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import { type Decision, decide, type RunFacts } from "./decide.js";
import type { Run } from "./runs.js";

interface Decided {
  facts: RunFacts;
  decisions: Decision[];
}

const pathOf = (repo: Repo, { id }: Run): string => join(repo.state, "runs", id, "decisions.ndjson");

export function logDecision(repo: Repo, run: Run, decided: Decided): void {
  appendRecord(pathOf(repo, run), decided);
}

export function replayDecisions(
  repo: Repo,
  run: Run,
): { replayed: number; differing: (Decided & { now: Decision[] })[] } {
  const logged = readLog<Decided>(pathOf(repo, run)).map((entry) => ({ ...entry, now: decide(entry.facts) }));
  const differing = logged.filter(({ decisions, now }) => JSON.stringify(decisions) !== JSON.stringify(now));
  return { replayed: logged.length, differing };
}
