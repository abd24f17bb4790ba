// Where memory lies. A hook asks this too, so nothing here starts git or loads a library.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { dataFolder } from "../core/data-folder.js";
import { SHARDS_FOLDER } from "../core/paths.js";
import type { Repo } from "../git/repo.js";

export function teamFolder(repo: Repo): string {
  return join(repo.state, "memory");
}

/** What was written in this clone, and what sync brought from the others. */
export function teamLog(repo: Repo, name: "written" | "received"): string {
  return join(teamFolder(repo), `${name}.ndjson`);
}

export function shardsFolder(repo: Repo): string {
  return join(repo.root, SHARDS_FOLDER);
}

/** It holds one log for each project. */
export function personalFolder(): string {
  return join(dataFolder(), "memory");
}

export function mayHaveNotes(repo: Repo): boolean {
  return [teamLog(repo, "written"), teamLog(repo, "received"), shardsFolder(repo), personalFolder()].some(existsSync);
}
