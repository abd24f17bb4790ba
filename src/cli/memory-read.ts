// The `lh memory` commands that recall.
import { lines } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import { workerRole } from "../hosts/detect.js";
import { ADVICE, describeEntry, describeTitle } from "../memory/describe.js";
import { type Entry, entryMaker, newest, type Recalled, recall } from "../memory/recall.js";
import type { Shard } from "../memory/shard-names.js";
import { countUnsynced, describeFaults, describeUnsynced } from "../memory/standing.js";
import { findNote, type Memory, openMemory } from "../memory/store.js";
import type { Output } from "./context.js";

const LISTED = 30;
const LONGEST_RECALLED_BODY = 600;

/** What a worker reads may end up in a commit. */
export function openVisibleMemory(repo: Repo): Promise<Memory> {
  return openMemory(repo, { personal: workerRole() === undefined });
}

export function withStanding(repo: Repo, memory: Memory, output: Output, added = 0): Output {
  const unsynced = countUnsynced(repo, memory) + added;
  const reminder = workerRole() === undefined ? describeUnsynced(repo, unsynced) : undefined;
  return {
    ...output,
    data: { ...output.data, unsynced, faults: memory.faults },
    warnings: [...(output.warnings ?? []), ...describeFaults(memory.faults), ...(reminder ? [reminder] : [])],
  };
}

function explained({ score, parts }: Recalled): string {
  const factors = Object.entries(parts).map(([name, factor]) => `${name} ${factor.toFixed(2)}`);
  return `  score ${score.toFixed(2)} = ${factors.join(" × ")}`;
}

function describeHidden(memory: Memory, { id }: Entry, text: string): string {
  return memory.hidden.has(id) ? text.replace(/^- /, "- [hidden] ") : text;
}

interface GetFlags {
  ids: string[];
  query?: string;
  shard?: Shard;
  limit: number;
  explain?: boolean;
}

export async function get(repo: Repo, { ids, query, shard, limit, explain }: GetFlags): Promise<Output> {
  const memory = await openVisibleMemory(repo);
  if (ids.length > 0) {
    const entries = ids.map((id) => findNote(memory, id)).map(entryMaker(repo.root));
    const whole = entries.map((entry) => describeHidden(memory, entry, describeEntry(entry, Number.POSITIVE_INFINITY)));
    const marked = entries.map((entry) => ({ ...entry, hidden: memory.hidden.has(entry.id) }));
    return withStanding(repo, memory, { data: { entries: marked }, text: lines(ADVICE, whole) });
  }
  const { total, entries: ranked } = recall(repo.root, memory.shown, {
    query: query?.trim() || undefined,
    shard,
    most: limit,
  });
  const entries: Recalled[] = [];
  for (const entry of limit > 0 ? ranked() : []) if (entries.push(entry) === limit) break;
  const items = entries.map((entry) => lines(describeEntry(entry, LONGEST_RECALLED_BODY), explain && explained(entry)));
  return withStanding(repo, memory, {
    data: { entries: explain ? entries : entries.map(({ parts: _, ...entry }) => entry), total },
    text: total === 0 ? "No note matches" : lines(ADVICE, items, total > limit && `+${total - limit} more`),
  });
}

interface ListFlags {
  shard?: Shard;
  limit?: number;
  personal?: boolean;
  all?: boolean;
  json?: boolean;
}

export async function list(repo: Repo, { shard, limit, personal, all, json }: ListFlags): Promise<Output> {
  const memory = await openVisibleMemory(repo);
  const notes = all ? [...memory.records.values()].filter((card) => !card.is("forget")) : memory.shown;
  const cards = notes.filter((card) => (!shard || card.shard === shard) && (!personal || card.store === "personal"));
  const entries = newest(cards, limit ?? (json ? cards.length : LISTED))
    .map(entryMaker(repo.root))
    .map((entry) => (all ? { ...entry, hidden: memory.hidden.has(entry.id) } : entry));
  const left = cards.length - entries.length;
  const titles = json ? [] : entries.map((entry) => describeHidden(memory, entry, describeTitle(entry)));
  return withStanding(repo, memory, {
    data: { entries, total: cards.length },
    text: lines(titles, left > 0 && `+${left} more: raise --limit`) || "No notes yet",
  });
}

export async function context(
  repo: Repo,
  flags: { budget: number; query?: string; files?: string[] },
): Promise<Output> {
  const [memory, { packNotes }] = await Promise.all([openVisibleMemory(repo), import("../memory/pack.js")]);
  const concerns = flags.files && (await import("../memory/concerns.js")).concernsOf(flags.files);
  const packed = packNotes(
    repo.root,
    memory.shown,
    { query: flags.query?.trim() || undefined, concerns },
    flags.budget,
  );
  const warnings = packed.text ? [] : [packed.truncated ? "The budget has no room for a note" : "No note matches"];
  return withStanding(repo, memory, { data: packed, text: packed.text, warnings });
}
