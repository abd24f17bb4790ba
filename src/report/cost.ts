import type { Run } from "../flow/runs.js";
import type { Repo } from "../git/repo.js";
import { duration, figure } from "./format.js";
import { gatherRecord } from "./gather.js";
import { tallyAll } from "./tally.js";

/** In one line, for a pull request. */
export function describeCost(repo: Repo, run: Run): string {
  const { activities, start, end } = gatherRecord(repo, run);
  const totals = tallyAll(activities);
  return `Time: ${duration(end - start)}; tokens: ${figure(totals, "tokens")}; cost: ${figure(totals, "dollars")}`;
}
