// The report as data. Text, the page and JSON are all made from this.
import { factsOf, lastFact } from "../core/ledger.js";
import { tokensOf } from "../hosts/usage/session.js";
import type { Activity } from "./activity.js";
import { type DeclaredStep, declaredSteps } from "./declared.js";
import { type Failure, frequentFailures } from "./failures.js";
import type { RunRecord } from "./gather.js";
import { type LaneState, laneState } from "./lane-state.js";
import { type Row, type Tally, tallyAll, tallyBy } from "./tally.js";

export interface Report {
  run: string;
  objective: string;
  status: string;
  summary?: string;
  startedAt: string;
  elapsedMs: number;
  failedAttempts: number;
  totals: Tally;
  phases: Row[];
  agents: Row[];
  models: Row[];
  lanes: (Row & Partial<LaneState>)[];
  steps: DeclaredStep[];
  failures: Failure[];
  sessions: { id: string; host: string; tokensElsewhere: number }[];
}

export const NO_LANE = "(no lane)";
const NOTHING = tallyBy([{ kind: "note", name: "", phase: "", start: 0, end: 0 }], () => "")[0] as Row;

const usesAModel = ({ input, output, unmeasured }: Activity): boolean =>
  unmeasured === true || (input ?? output) !== undefined;

function laneRows({ ledger, lanes, papers, activities, end }: RunRecord): Report["lanes"] {
  const tallies = tallyBy(
    activities,
    (activity) => activity.lane ?? (activity.agent || usesAModel(activity) ? NO_LANE : undefined),
  );
  const rows = new Map(tallies.map((row) => [row.name, row]));
  const names = new Set([
    ...(papers?.lanes ?? []).map(({ id }) => id),
    ...lanes.map(({ lane }) => lane.id),
    ...rows.keys(),
  ]);
  const unmade = lastFact(ledger, "end") ? "never made" : "waiting";
  return [...names].map((name) => {
    const made = lanes.find(({ lane }) => lane.id === name);
    const planned = papers?.lanes?.some(({ id }) => id === name) ? { status: unmade } : {};
    return { ...NOTHING, ...rows.get(name), name, ...(made ? laneState(made, activities, end) : planned) };
  });
}

export function buildReport(record: RunRecord): Report {
  const { run, ledger, activities, chats, start, end } = record;
  const ending = lastFact(ledger, "end");
  const lanes = laneRows(record);
  const named = (name: "agent" | "model") => (activity: Activity) =>
    activity[name] ?? (usesAModel(activity) ? "unknown" : undefined);
  return {
    run: run.id,
    objective: run.objective,
    status: ending?.outcome ?? "open",
    summary: ending?.summary,
    startedAt: run.startedAt,
    elapsedMs: end - start,
    failedAttempts: lanes.reduce((sum, lane) => sum + (lane.failedAttempts ?? 0), factsOf(ledger, "attempt").length),
    totals: tallyAll(activities),
    phases: tallyBy(activities, (activity) =>
      activity.end > activity.start || usesAModel(activity) ? activity.phase : undefined,
    ),
    agents: tallyBy(activities, named("agent")),
    models: tallyBy(activities, named("model")),
    lanes,
    steps: declaredSteps(record),
    failures: frequentFailures(record),
    sessions: chats.map(({ id, host, elsewhere }) => ({ id, host, tokensElsewhere: tokensOf(elsewhere) ?? 0 })),
  };
}
