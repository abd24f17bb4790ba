import { type Event, GEN_AI } from "../core/events.js";
import type { Stamped } from "../core/records.js";
import type { HostName } from "../hosts/detect.js";
import { readSession } from "../hosts/usage/read.js";
import { type Activity, phaseOf } from "./activity.js";

const STEP_PHASES = new Map([
  ["create", "set up"],
  ["merge", "merge"],
]);

const text = (value: unknown): string | undefined => (typeof value === "string" && value !== "" ? value : undefined);
const amount = (value: unknown): number | undefined => (typeof value === "number" && value >= 0 ? value : undefined);

function activityOf(event: Stamped<Event>, kind: Activity["kind"], phase?: string): Activity {
  const [end, agent] = [Date.parse(event.at), text(event[GEN_AI.agent])];
  return {
    kind,
    name: text(event.name) ?? kind,
    phase: phase ?? phaseOf(agent),
    agent,
    model: text(event[GEN_AI.model]),
    lane: text(event.lane),
    session: text(event[GEN_AI.session]),
    status: text(event.status) ?? (event.exit_code ? "error" : undefined),
    operation: text(event[GEN_AI.operation]),
    start: end - (amount(event.duration_ms) ?? 0),
    end,
    input: amount(event[GEN_AI.input]),
    output: amount(event[GEN_AI.output]),
    cacheRead: amount(event[GEN_AI.cacheRead]),
    cacheWrite: amount(event[GEN_AI.cacheWrite]),
    dollars: amount(event.dollars),
    unmeasured: false,
    reported: event.reported === true,
  };
}

/** A worker that is at work, or that was killed with its drive: its host's own record says how far it got. */
function unfinished(event: Stamped<Event>, workingUntil: number | undefined): Activity[] {
  const begun = activityOf(event, "agent");
  const [host, home] = [text(event.host) as HostName | undefined, text(event.home)];
  const calls = host && home && begun.session ? readSession({ host, home, session: begun.session }).calls : [];
  const end = workingUntil ?? Math.max(begun.end, calls.at(-1)?.at ?? 0);
  const model = calls[0]?.model ?? begun.model;
  return [
    { ...begun, model, end, status: workingUntil ? "working" : "cut off", unmeasured: calls.length === 0 },
    ...calls.map(
      ({ id: _, thread: __, at, ...used }): Activity => ({ ...begun, ...used, kind: "usage", start: at, end: at }),
    ),
  ];
}

/** `now` is given while a drive is running. */
export function fromEvents(events: readonly Stamped<Event>[], now: number | undefined): Activity[] {
  const activities: Activity[] = [];
  const started = new Map<unknown, Stamped<Event>>();
  const measured = new Set<unknown>();
  let lastDrive = "";
  for (const event of events) {
    const { type, name } = event;
    if (event.reported === true) activities.push(activityOf(event, "note"));
    else if (type === "drive-start") lastDrive = event.at;
    else if (type === "agent-start") started.set(event.shift, event);
    else if (type === "check" && !event.reused) activities.push(activityOf(event, "check", "check"));
    else if (type === "usage") {
      measured.add(event.shift);
      activities.push(activityOf(event, "usage"));
    } else if (type === "agent") {
      started.delete(event.shift);
      activities.push({ ...activityOf(event, "agent"), unmeasured: !measured.has(event.shift) });
    } else if (type === "step" || type === "command") {
      const phase = STEP_PHASES.get(String(name).replace("lane ", ""));
      if (phase) activities.push(activityOf(event, "step", phase));
    }
  }
  const open = [...started].filter(([shift]) => !measured.has(shift));
  return activities.concat(open.flatMap(([, event]) => unfinished(event, event.at >= lastDrive ? now : undefined)));
}
