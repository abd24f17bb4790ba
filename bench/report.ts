// What the record costs as it grows, in starts of a bare Node.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { eventsPath, withGenAiNames } from "../src/core/events.js";
import { appendLines, recordLine } from "../src/core/records.js";
import { plannedLanes, worker } from "../tests/support/stress.js";
import { printTable, ratio, withCleanUp } from "./measure.js";

const EVENTS = [10_000, 100_000, 1_000_000];
const OLD_RUNS = 500;

/** Each has tokens and a duration, which is the most work that an event can be. */
function eventLine(run: string, at: number): string {
  const who = { agent: `agent${at % 7}`, model: `model${at % 3}`, lane: `lane${at % 8}` };
  return recordLine(
    withGenAiNames({ type: "usage", name: "call", run, ...who, input: at, output: 50, duration_ms: at % 900 }),
  );
}

export async function run(): Promise<void> {
  const rows = await withCleanUp((t) => {
    const repo = plannedLanes(t, [{ id: "a" }, { id: "b" }]);
    const state = join(repo.dir, ".git", "lh");
    const bare = (): unknown => spawnSync(process.execPath, ["-e", "0"], { env: repo.env });
    const cost = (rounds: number, ...args: string[]): number => ratio(rounds, () => repo.json(0, ...args), bare);
    repo.json(0, "drive", "--worker", worker(0));
    const figures: Record<string, number> = {
      "`lh report`, a run of two lanes": cost(9, "report"),
      "`lh report --html`": cost(9, "report", "--html", "../page.html"),
      "`lh report <commit>`": cost(9, "report", `lh/${repo.run}`),
    };

    const { id } = repo.json(0, "run", "start", "--objective", "Edit");
    figures["`lh next`"] = cost(15, "next");
    for (let at = 0; at < OLD_RUNS; at++) {
      cpSync(join(state, "runs", repo.run), join(state, "runs", `old-${at}`), { recursive: true });
      cpSync(join(state, "lanes", `${repo.run}.a`), join(state, "lanes", `old-${at}.a`), { recursive: true });
    }
    figures[`\`lh next\`, after ${OLD_RUNS} runs`] = cost(15, "next");
    EVENTS.forEach((size, step) => {
      const added = Array.from({ length: size - (EVENTS[step - 1] ?? 0) }, (_, at) => eventLine(id, at));
      appendLines(eventsPath(state, id), added);
      figures[`\`lh report\`, ${size.toLocaleString("en")} events`] = cost(size > 100_000 ? 1 : 5, "report");
    });
    return Object.entries(figures).map(([name, times]) => [name, `${times.toFixed(1)}x`]);
  });
  printTable("The record, in bare Node starts", [["", "Wall time"], ...rows]);
}
