// Putting, correcting, forgetting and promoting. Each appends one record.
import { LhError } from "../core/errors.js";
import { randomHex } from "../core/hash.js";
import { listSome } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import { digestFile } from "./cited.js";
import { type Draft, makeForget, makeNote } from "./draft.js";
import { unsupported } from "./lessons.js";
import { type Note, wordsOf } from "./record.js";
import { similarTo } from "./similar.js";
import { appendRecords, type Card, findNote, type Memory, type Store } from "./store.js";
import { countNoteTerms } from "./words.js";

/** A second correction of one note would leave two in view. */
function findShown(memory: Memory, id: string): Card {
  const card = findNote(memory, id);
  if (!memory.hidden.has(card.id)) return card;
  const successor = [...memory.records.values()].find((other) => other.read().supersedes === card.id);
  throw new LhError(
    "usage",
    `Note ${card.id} ${successor ? `has been replaced by ${successor.id}` : "has been forgotten"}`,
    successor ? `To read that, run lh memory get ${successor.id}` : "To say it again, put a new note",
  );
}

function assertSupported(note: Note, sources: readonly Card[]): void {
  const invented = unsupported(
    note,
    sources.map((source) => source.read()),
  );
  if (invented.length === 0) return;
  throw new LhError(
    "refused",
    `The lesson is withheld: none of its sources holds ${listSome(invented, 8)}`,
    "Keep to what the sources say, then put it again",
  );
}

/** What a correction leaves out. It vouches for the files as they are now, and an old body needs its old title. */
function inherited(repo: Repo, { title, body, tags, files, pinned }: Draft, old: Note): Partial<Draft> {
  const cited = Object.keys(old.files ?? {}).map((path) => [path, digestFile(repo.root, path)]);
  return {
    body: body.trim() === "" && title.trim() === old.title ? old.body : body,
    tags: tags ?? old.tags,
    files: files ?? Object.fromEntries(cited),
    pinned: pinned ?? old.pinned,
  };
}

export interface Put {
  note: Note;
  store: Store;
  replaced?: Note;
  similar: Card[];
}

export async function putNote(repo: Repo, memory: Memory, draft: Draft, wanted: Store): Promise<Put> {
  const old = draft.supersedes === undefined ? undefined : findShown(memory, draft.supersedes);
  const sources = draft.sources?.map((id) => findNote(memory, id));
  const note = makeNote(randomHex(6), {
    ...draft,
    ...(old && inherited(repo, draft, old.read())),
    supersedes: old?.id,
    sources: sources?.map(({ id }) => id),
  });
  if (sources) assertSupported(note, sources);
  // Only promote takes a note across.
  const store = [old, ...(sources ?? [])].some((card) => card?.store === "personal") ? "personal" : wanted;
  await appendRecords(repo, store, [note]);
  const similar = similarTo(countNoteTerms(wordsOf(note)), memory.shown).filter((card) => card !== old);
  return { note, store, replaced: old?.read(), similar };
}

function earlierVersions({ records }: Memory, card: Card): Card[] {
  const chain = new Set([card]);
  for (const later of chain) {
    const older = records.get(later.read().supersedes ?? "");
    if (older) chain.add(older);
  }
  return [...chain].slice(1);
}

/** Its earlier versions too: a forgotten note is never sent, so it could not hide them elsewhere. */
export async function forgetNote(repo: Repo, memory: Memory, id: string): Promise<Card> {
  const card = findNote(memory, id);
  const records = [card, ...earlierVersions(memory, card)].map((version) => makeForget(version.id));
  await appendRecords(
    repo,
    card.store,
    records.filter((record) => !memory.records.has(record.id)),
  );
  return card;
}

/** The team's copy takes the original's place in view. */
export async function promoteNote(repo: Repo, memory: Memory, id: string): Promise<Note> {
  const card = findShown(memory, id);
  if (card.store === "team")
    throw new LhError("usage", `Note ${card.id} is the team's already`, "To share it, run lh memory sync");
  const { shard, title, body, tags, files, pinned } = card.read();
  const note = makeNote(randomHex(6), { shard, title, body, tags, files, pinned, supersedes: card.id });
  // A team note that it corrected in private is now corrected for all.
  const replaced = earlierVersions(memory, card).filter(({ store }) => store === "team");
  await appendRecords(repo, "team", [note, ...replaced.map((old) => makeForget(old.id))]);
  return note;
}
