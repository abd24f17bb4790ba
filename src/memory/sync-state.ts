import { dirname, join } from "node:path";
import { readText } from "../core/files.js";
import { readCached, writeRecord } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import { teamFolder } from "./places.js";

export interface SyncState {
  remote: string;
  /** How many records of this clone's own log that the last sync dealt with. */
  through: number;
}

export function lastSync(repo: Repo): SyncState | undefined {
  return readCached<SyncState>(join(teamFolder(repo), "synced.json"));
}

export function noteSync(repo: Repo, state: SyncState): void {
  writeRecord(join(teamFolder(repo), "synced.json"), state);
}

/** Read from the file, because a hook has no time to start git. */
export function hasRemote(repo: Repo): boolean {
  return /^\s*\[remote "/m.test(readText(join(dirname(repo.state), "config")) ?? "");
}

export const FETCH_HINT = "This clone has not fetched the team's notes. To get any there are, run lh memory sync";
