// What a person should know about the store, beside any answer.
import { count } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import type { Memory } from "./store.js";
import { FETCH_HINT, hasRemote, lastSync } from "./sync-state.js";

const MOST_FAULTS = 3;

/** A note that has been corrected or forgotten since counts once. The written records come first. */
export function countUnsynced(repo: Repo, { written, records, hidden }: Memory): number {
  const through = lastSync(repo)?.through ?? 0;
  const replaced = hidden.size === 0 ? [] : [...records.keys()].slice(through, written).filter((id) => hidden.has(id));
  return Math.max(0, written - through - replaced.length);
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
