// Writes the team's notes as markdown, after taking in whatever was done to that markdown by hand.
import { join } from "node:path";
import { LhError } from "../../core/errors.js";
import { readText, writeAtomic } from "../../core/files.js";
import { count, lines, listSome, oneLine } from "../../core/text.js";
import type { Repo } from "../../git/repo.js";
import { secretInRecord } from "../draft.js";
import { takeIn } from "../import.js";
import { shardsFolder } from "../places.js";
import type { Note } from "../record.js";
import { SHARD_NAMES, SHARDS } from "../shard-names.js";
import { openMemory } from "../store.js";
import { readPages, shardPath } from "./files.js";
import { renderShard, sumOf } from "./page.js";
import { readShards } from "./read.js";

export interface Exported {
  notes: number;
  /** Notes, corrections and deletions that were only in the shards. */
  takenIn: number;
  /** The titles that were in the shards, and have been corrected or forgotten. */
  dropped: string[];
  files: string[];
  faults: string[];
}

const INDEX_MARK = /^<!-- lh:index (\w+) -->/m;
const MOST_PINNED = 8;

function renderIndex(notes: readonly Note[]): string {
  const pinned = notes.filter((note) => note.pinned).slice(-MOST_PINNED);
  const shards = SHARD_NAMES.map((shard) => `- [${shard}](${shard}.md): ${SHARDS[shard]}`);
  const text = [
    "# Memory",
    'Advice from earlier work. Search it with `lh memory get --query "<words>"`.',
    lines(shards),
    pinned.length > 0 && `## Pinned\n\n${lines(pinned.map(({ title }) => `- ${oneLine(title, 100)}`))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
  return `${text}\n\n<!-- lh:index ${sumOf(text)} -->\n`;
}

function isEditedIndex(text: string | undefined): boolean {
  return Boolean(text?.trim()) && INDEX_MARK.exec(text ?? "")?.[1] !== sumOf(text?.replace(INDEX_MARK, "") ?? "");
}

export async function exportShards(repo: Repo): Promise<Exported> {
  const edits = readShards(readPages(repo));
  if (edits.faults.length > 0) {
    const message = `Nothing was exported, as that would overwrite what could not be read. ${listSome(edits.faults, 3)}`;
    throw new LhError("refused", message, "Correct that, then run lh memory export");
  }
  const takenIn = await takeIn(repo, "team", edits.records);
  const { shown, hidden, faults } = await openMemory(repo, { personal: false, shards: false });
  // By title, so that two branches' new notes seldom land on the same line.
  const key = ({ title, id }: Note): string => `${title.toLowerCase()} ${id}`;
  const notes = shown.map((card) => card.read()).sort((one, other) => (key(one) < key(other) ? -1 : 1));
  const leaks = notes.filter(secretInRecord).length;
  if (leaks > 0) {
    const message = `Nothing was exported: there may be a secret in ${count(leaks, "note")}`;
    throw new LhError("refused", message, "To see which, run lh memory scan");
  }

  const pages = SHARD_NAMES.map((shard): [string, string] => {
    const own = notes.filter((note) => note.shard === shard);
    return [shardPath(repo, shard), renderShard(shard, own, shard === "corrections" ? [...hidden] : [])];
  });
  const index = join(shardsFolder(repo), "INDEX.md");
  if (!isEditedIndex(readText(index))) pages.push([index, renderIndex(notes)]);
  else faults.push(`${index} was edited by hand, so it is kept. Move what you added into a shard, and delete it`);
  const changed = pages.filter(([path, text]) => readText(path)?.replaceAll("\r\n", "\n") !== text);
  for (const [path, text] of changed) writeAtomic(path, text);
  const dropped = edits.records.flatMap((record) =>
    record.type === "note" && hidden.has(record.id) ? record.title : [],
  );
  return { notes: notes.length, takenIn, dropped, files: changed.map(([path]) => path), faults };
}
