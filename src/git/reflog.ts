import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../core/files.js";
import { digest } from "../core/hash.js";
import { tryGit } from "./git.js";
import { openRepo } from "./repo.js";

export interface Move {
  to: string;
  /** In seconds since 1970. */
  at: string;
  /** Such as "commit: Add a test", or "checkout: moving from main to work". */
  why: string;
}

function movesIn(log: string, line: RegExp): Move[] {
  return Array.from(log.matchAll(line), ([, to = "", at = "", why = ""]) => ({ to, at, why }));
}

/** Where a ref has pointed, oldest first. */
export function movesOf(dir: string, ref: string, most = -1): Move[] {
  const format = ["--date=unix", "--format=%H %gD %gs"];
  const args = ["log", "--walk-reflogs", `--max-count=${most}`, ...format, ref, "--"];
  return movesIn(tryGit(dir, args).stdout.toString(), /^(\w+) \S+@\{(\d+)\} ?(.*)/gm).reverse();
}

/** The same for a worktree's HEAD, without starting git where the log is a plain file. */
export function movesOfHead(dir: string): Move[] {
  const { gitDir } = openRepo(dir);
  if (existsSync(join(gitDir, "reftable"))) return movesOf(dir, "HEAD");
  return movesIn(readText(join(gitDir, "logs", "HEAD")) ?? "", /^\w+ (?!0+ )(\w+) [^\t\n]*> (\d+) \S+\t?(.*)/gm);
}

/** Names this moment in HEAD's log. Undefined where git keeps none. */
export function markOfHead(dir: string): string | undefined {
  const last = movesOfHead(dir).at(-1);
  return last && digest(last);
}

export function hasMark(dir: string, mark: string): boolean {
  return movesOfHead(dir).some((move) => digest(move) === mark);
}

/** If git has expired the mark, all that is left is taken to be newer. */
export function movesSince(dir: string, mark: string): Move[] {
  const moves = movesOfHead(dir);
  return moves.slice(moves.findIndex((move) => digest(move) === mark) + 1);
}
