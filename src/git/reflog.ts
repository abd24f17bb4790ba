import { join } from "node:path";
import { readText } from "../core/files.js";
import { openRepo } from "./repo.js";

export interface Move {
  from: string;
  to: string;
  /** Such as "commit: Add a test", or "checkout: moving from main to work". */
  why: string;
}

/** How a worktree's HEAD has moved, oldest first. Read from the file, which outlasts a branch that was deleted. */
export function movesOfHead(dir: string): Move[] {
  const log = readText(join(openRepo(dir).gitDir, "logs", "HEAD")) ?? "";
  return Array.from(log.matchAll(/^(\w+) (\w+) [^\t\n]*\t?(.*)/gm), ([, from = "", to = "", why = ""]) => ({
    from,
    to,
    why,
  }));
}

/** Whether HEAD has left `start` other than by new commits: by a pull, say, or for another branch. */
export function hasJumped(dir: string, start: string): boolean {
  const moves = movesOfHead(dir);
  const last = moves.findLastIndex(({ to }) => to === start);
  return (
    last >= 0 &&
    moves.slice(last + 1).some(({ from, to, why }) => from !== to && /^(?:pull|checkout|merge|rebase)/.test(why))
  );
}
