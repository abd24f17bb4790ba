// Reads all that a report is made from. Nothing here changes a run.
import { type Event, GEN_AI, readEvents } from "../core/events.js";
import { lastFact } from "../core/ledger.js";
import { isLocked } from "../core/lock.js";
import type { Stamped } from "../core/records.js";
import { type Papers, readLastPapers } from "../flow/papers.js";
import { type Run, type RunFact, runFacts } from "../flow/runs.js";
import { readReceipt } from "../gate/receipts.js";
import type { Receipt } from "../gate/types.js";
import type { Repo } from "../git/repo.js";
import { type Lane, type LaneFact, laneFacts, listLanes } from "../lanes/store.js";
import type { Activity } from "./activity.js";
import { type Chat, readChat } from "./from-chats.js";
import { fromEvents } from "./from-events.js";

export interface LaneRecord {
  lane: Lane;
  ledger: Stamped<LaneFact>[];
}

export type Checked = Receipt & { lane?: string; at: number };

export interface RunRecord {
  run: Run;
  ledger: Stamped<RunFact>[];
  papers?: Papers;
  lanes: LaneRecord[];
  /** Each once, oldest first. */
  receipts: Checked[];
  /** In order of their start. */
  activities: Activity[];
  chats: Chat[];
  start: number;
  /** Now, while it is open. */
  end: number;
}

function receiptsIn(repo: Repo, events: readonly Stamped<Event>[]): Checked[] {
  const checks = new Map<string, Stamped<Event>>();
  for (const event of events)
    if (event.type === "check" && typeof event.receipt === "string" && !checks.has(event.receipt))
      checks.set(event.receipt, event);
  return [...checks].flatMap(([id, { lane, at }]) => {
    const receipt = readReceipt(repo, id);
    return receipt ? { ...receipt, lane, at: Date.parse(at) } : [];
  });
}

/** A Copilot subagent's shell names a session that has no record. What it used is in its parent's. */
function withoutPhantoms(chats: Chat[]): Chat[] {
  const isRecorded = ({ activities }: Chat): boolean => activities.some(({ kind }) => kind === "usage");
  const hasParent = chats.some((chat) => chat.host === "copilot" && isRecorded(chat));
  return chats.filter((chat) => !hasParent || chat.host !== "copilot" || isRecorded(chat));
}

export function gatherRecord(repo: Repo, run: Run, now = Date.now()): RunRecord {
  const events = readEvents(repo.state, run.id).filter(({ at }) => typeof at === "string");
  const ledger = runFacts(repo, run);
  const sessions = new Set(events.map((event) => event.type === "command" && !event.reported && event[GEN_AI.session]));
  const chats = withoutPhantoms(
    [...sessions].flatMap((session) => (typeof session === "string" ? readChat(repo, run, session) : [])),
  );
  const start = Date.parse(run.startedAt);
  const activities = fromEvents(events, isLocked(repo.state, `drive-${run.id}`) ? now : undefined)
    .concat(chats.flatMap((chat) => chat.activities))
    .filter((activity) => Number.isFinite(activity.start))
    // A caller's account of how long it took cannot reach back before the run.
    .map((activity) => (activity.reported && activity.start < start ? { ...activity, start } : activity))
    .sort((one, other) => one.start - other.start);
  const ended = lastFact(ledger, "end");
  return {
    run,
    ledger,
    papers: run.kind === "planned" ? readLastPapers(repo, run) : undefined,
    lanes: listLanes(repo, run.id).map((lane) => ({ lane, ledger: laneFacts(repo, lane) })),
    receipts: receiptsIn(repo, events),
    activities,
    chats,
    start,
    end: ended ? Date.parse(ended.at) : now,
  };
}
