// The steps that a run's route declares, beside those that the ledgers and the hosts show to have run.
import { parseConfig } from "../core/config.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { laneStatus } from "../lanes/store.js";
import type { RunRecord } from "./gather.js";

export interface DeclaredStep {
  step: string;
  lane?: string;
  /** "pending" may still run; "skipped" never will. */
  status: "ran" | "skipped" | "pending";
  times: number;
  note?: string;
}

function declared(step: string, times: number, isOver: boolean, note?: string | false, lane?: string): DeclaredStep {
  return { step, lane, status: times > 0 ? "ran" : isOver ? "skipped" : "pending", times, note: note || undefined };
}

/** A caller's own account of an agent is no evidence that it ran. */
function turnsOf({ activities }: RunRecord): (agent: string, lane?: string) => number {
  const agents = activities.filter(({ kind }) => kind === "agent");
  return (agent, lane) => agents.filter((turn) => turn.agent === agent && (turn.lane ?? lane) === lane).length;
}

function laneSteps(record: RunRecord, id: string, isRunOver: boolean): DeclaredStep[] {
  const { run, lanes, papers, receipts, activities } = record;
  const { lane, ledger = [] } = lanes.find((made) => made.lane.id === id) ?? {};
  const turns = turnsOf(record);
  const isMerged = laneStatus(ledger) === "merged";
  const isOver = isRunOver || laneStatus(ledger) !== "open";
  const step = (name: string, times: number, note?: string | false): DeclaredStep =>
    declared(name, times, isOver, note, id);
  if ((lane ?? papers?.lanes?.find((planned) => planned.id === id))?.kind === "read")
    return [step("scout", turns("scout", id) || Number(isMerged))];

  const checks = receipts.filter((receipt) => receipt.lane === id).length;
  const opinions = factsOf(ledger, "review").filter(({ carried }) => !carried).length;
  const { review } = parseConfig(run.config);
  const isWatched = activities.some(({ kind }) => kind === "usage");
  const note =
    opinions === 0
      ? review === "never" && "the config says never"
      : isWatched && turns("reviewer", id) === 0 && "no reviewer agent gave it";
  return [
    step("build", turns("builder", id) || Number(checks > 0)),
    step("check", checks),
    ...(run.kind === "planned" || review === "always" || opinions > 0 ? [step("review", opinions, note)] : []),
    step("merge", Number(isMerged)),
  ];
}

export function declaredSteps(record: RunRecord): DeclaredStep[] {
  const { run, ledger, papers, lanes, receipts } = record;
  const isOver = lastFact(ledger, "end") !== undefined;
  const ownChecks = receipts.filter(({ lane }) => lane === undefined).length;
  if (run.kind === "fast") return [declared("check", ownChecks, isOver)];
  const ids = new Set([...(papers?.lanes ?? []).map(({ id }) => id), ...lanes.map(({ lane }) => lane.id)]);
  const ofLanes = [...ids].flatMap((id) => laneSteps(record, id, isOver));
  if (run.kind === "task") return ofLanes;

  const turns = turnsOf(record);
  const written = (step: string, agent: string, exists: boolean): DeclaredStep =>
    declared(step, turns(agent) || Number(exists), isOver, exists && turns(agent) === 0 && `not by the ${agent}`);
  const isAuto = parseConfig(run.config).autonomy === "auto";
  return [
    written("specify", "architect", papers?.spec !== undefined),
    declared(
      "approve",
      factsOf(ledger, "approval").length,
      isOver || isAuto,
      lastFact(ledger, "approval")?.by ?? (isAuto && "autonomy is auto"),
    ),
    written("split", "splitter", papers?.lanes !== undefined),
    ...ofLanes,
    "worker" in (lastFact(ledger, "crew")?.crew ?? {})
      ? declared("scribe", 0, true, "it needs a host")
      : written("scribe", "scribe", lastFact(ledger, "scribed") !== undefined),
    declared("check", ownChecks, isOver),
  ];
}
