import { setTimeout as sleep } from "node:timers/promises";
import { redrawer } from "../core/terminal.js";
import { openRuns, readRun } from "../flow/runs.js";
import { describeBoard, readBoard } from "../report/board.js";
import type { Context } from "./context.js";

const REDRAW_MS = 1000;
/** Only writing shows that a pipe's reader has gone. */
const REPEAT_MS = 30_000;

/** On a terminal it redraws. Into a pipe it prints a board when more than the time has changed, and twice a minute. */
export async function watchBoard(context: Context, named: string | undefined, json = false): Promise<void> {
  const repo = context.repo();
  const redraw = process.stdout.isTTY && process.env.TERM !== "dumb" && !json ? redrawer(process.stdout) : undefined;
  const watched = new Set<string>();
  let last = "";
  let isRead = true;
  process.stdout.on("error", () => {
    isRead = false;
  });
  for (; isRead; await sleep(REDRAW_MS)) {
    // A run that ends stays on the board, so that its outcome is seen.
    for (const id of named ? [named] : openRuns(repo).map((run) => run.id)) watched.add(id);
    const board = readBoard(
      repo,
      [...watched].map((id) => readRun(repo, id)),
      !named,
    );
    const isOver = board.lanes.length === 0 && board.runs.every(({ status }) => status !== "open");
    const period = Math.floor(performance.now() / REPEAT_MS);
    const state = JSON.stringify([board, period], (key, value) =>
      /^(?:ms|elapsedMs|burn)$/.test(key) ? undefined : value,
    );
    redraw?.(isOver ? [] : describeBoard(board).split("\n"));
    if (isOver || (!redraw && state !== last))
      context.print(board, `${last && !redraw ? "\n" : ""}${describeBoard(board)}`);
    if (isOver) return;
    last = state;
  }
}
