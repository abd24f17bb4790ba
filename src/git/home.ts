// Where the repository was when its runs and lanes were recorded. Their records hold absolute paths.
import { join } from "node:path";
import { readCached, writeRecord } from "../core/records.js";

export interface Home {
  main: string;
  state: string;
}

export function readHome(state: string): Home | undefined {
  return readCached<Home>(join(state, "home.json"), ["main", "state"]);
}

export function writeHome({ main, state }: Home): void {
  writeRecord(join(state, "home.json"), { main, state });
}

export function noteHome(repo: Home): void {
  if (readHome(repo.state) === undefined) writeHome(repo);
}
