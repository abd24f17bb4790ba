import { groupBy } from "../core/groups.js";
import { factsOf, lastFact } from "../core/ledger.js";
import { chatFacts } from "../flow/chats.js";
import { type Run, runFacts } from "../flow/runs.js";
import type { Repo } from "../git/repo.js";
import { type Call, type Session, sumUsage, type Usage } from "../hosts/usage/session.js";
import { type Activity, MAIN_AGENT, phaseOf } from "./activity.js";
import { chatUsage } from "./chat-usage.js";
import { ownerFinder } from "./ownership.js";

export interface Chat {
  id: string;
  host: string;
  activities: Activity[];
  /** What the session used on other things than this run. */
  elsewhere: Usage;
}

function activitiesOf(run: Run, session: string, { threads, prompts }: Session, calls: readonly Call[]): Activity[] {
  const byId = new Map(threads.map((thread) => [thread.id, thread]));
  const about = ({ thread: id, model }: Call): Omit<Activity, "kind" | "start" | "end"> => {
    const thread = byId.get(id ?? "");
    const agent = thread?.agent ?? id ?? MAIN_AGENT;
    // With no plan, the main thread does the work itself.
    const phase = agent === MAIN_AGENT && run.kind !== "planned" ? "build" : phaseOf(agent);
    return { name: agent, agent, phase, model, lane: thread?.lane, session };
  };
  const turnOf = ({ at }: Call): number | undefined => prompts.findLast((prompt) => prompt <= at);
  const spans = [...groupBy(calls, (call) => call.thread ?? turnOf(call)).values()].flatMap((own): Activity[] => {
    const [first, last] = [own[0] as Call, own.at(-1) as Call];
    const span = first.thread ? byId.get(first.thread) : { start: turnOf(first) ?? first.at, end: last.at };
    return span ? [{ ...about(first), kind: "agent", start: span.start, end: span.end }] : [];
  });
  const used = calls.map((call): Activity => {
    const { id: _, thread: __, at, ...usage } = call;
    return { ...usage, ...about(call), kind: "usage", start: at, end: at };
  });
  return [...spans, ...used];
}

export function readChat(repo: Repo, run: Run, session: string): Chat {
  const worked = factsOf(chatFacts(repo, session), "worked");
  const touches = worked.map((fact) => ({ run: fact.run, at: Date.parse(fact.at) }));
  const ends = [...new Set(touches.map((touch) => touch.run))].flatMap((id): [string, number][] => {
    const end = lastFact(runFacts(repo, { id }), "end");
    return end ? [[id, Date.parse(end.at)]] : [];
  });
  const recorded = chatUsage(repo, session) ?? { calls: [], threads: [], prompts: [] };
  const ownerAt = ownerFinder(touches, recorded.prompts, new Map(ends));
  // A subagent's calls all go where it was started.
  const starts = new Map(recorded.threads.map(({ id, start }) => [id, start]));
  const calls = groupBy(recorded.calls, ({ thread = "", at }) => ownerAt(starts.get(thread) ?? at) === run.id);
  const own = (calls.get(true) ?? []).sort((one, other) => one.at - other.at);
  const start = touches.find((touch) => touch.run === run.id)?.at ?? Date.parse(run.startedAt);
  const unknown = { kind: "agent", name: MAIN_AGENT, agent: MAIN_AGENT, phase: phaseOf(MAIN_AGENT), session } as const;
  return {
    id: session,
    host: worked[0]?.host ?? "unknown",
    activities:
      own.length > 0
        ? activitiesOf(run, session, recorded, own)
        : [{ ...unknown, start, end: start, unmeasured: true }],
    elsewhere: sumUsage(calls.get(false) ?? []),
  };
}
