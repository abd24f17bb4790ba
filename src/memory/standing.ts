// What a person should know about the store, beside any answer.
import { count } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import type { Memory } from "./store.js";
import { FETCH_HINT, hasRemote, lastSync } from "./sync-state.js";

const MOST_FAULTS = 3;

export function countUnsynced(repo: Repo, { written }: Memory): number {
  return Math.max(0, written - (lastSync(repo)?.through ?? 0));
}

export function describeUnsynced(repo: Repo, unsynced: number): string | undefined {
  if (!hasRemote(repo)) return undefined;
  if (unsynced > 0) return `${count(unsynced, "note")} unsynced. To share with the team, run lh memory sync`;
  return lastSync(repo) ? undefined : FETCH_HINT;
}

export function describeFaults(faults: readonly string[]): string[] {
  const more = faults.length > MOST_FAULTS ? [`and ${faults.length - MOST_FAULTS} more: --json lists them`] : [];
  return [...faults.slice(0, MOST_FAULTS).map((fault) => `skipped: ${fault}`), ...more];
}
