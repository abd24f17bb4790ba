// Turns shards back into records: the notes as they were exported, and a record for each thing done to them by hand.
import { errorMessage, LhError } from "../../core/errors.js";
import { FORMAT } from "../../core/records.js";
import { oneLine } from "../../core/text.js";
import { type Draft, idOf, makeForget, makeNote, secretInRecord } from "../draft.js";
import { isRecord, type MemoryRecord, type Note } from "../record.js";
import { type Shard, shardNamed } from "../shard-names.js";
import { readJottings, splitAtHeading, untitled } from "./markdown.js";
import { INTRO_MARK, LIST_MARK, NOTE_MARK, sumOf, unescapeBody } from "./page.js";

export interface Page {
  name: string;
  shard: Shard;
  text: string;
  /** When it was last saved, which dates what was written by hand. */
  at: string;
}

export interface Taken {
  records: MemoryRecord[];
  faults: string[];
}

const LAST_HEADING = /(?:^|\n)#{1,6}[ \t]+(.+)\s*$/;
const ENDS_A_NOTE = "\n\0\n";

export function isShardText(text: string): boolean {
  return /^<!-- lh:/m.test(text);
}

function exportedAs(mark: string, { shard }: Page): (Note & { sum?: string }) | undefined {
  try {
    const note = { v: FORMAT, type: "note", ...JSON.parse(mark), shard, title: "?", body: "" };
    return isRecord(note) && note.type === "note" ? note : undefined;
  } catch {
    return undefined;
  }
}

/** Returns the ids of the exported notes that it met. */
function readPage(page: Page, text: string, { records, faults }: Taken, copied: ReadonlySet<string>): string[] {
  const { shard, at } = page;
  const byHand = (draft: Omit<Draft, "shard">): void => {
    try {
      records.push(makeNote(idOf("team", shard, draft.title, draft.body, draft.supersedes), { ...draft, shard, at }));
    } catch (error) {
      if (!(error instanceof LhError)) throw error;
      const line = page.text.slice(0, page.text.indexOf(draft.title.slice(0, 40))).split("\n").length;
      faults.push(`${page.name}:${line}: ${errorMessage(error)}`);
    }
  };
  const jotted = (rest: string): void => {
    for (const piece of rest.split(ENDS_A_NOTE).filter((text) => text.trim()))
      readJottings(piece, (name) => shardNamed(name) === shard).forEach(byHand);
  };

  // Text and marks in turn. Each mark's heading is the end of the text before it.
  const parts = text.split(NOTE_MARK);
  const met: string[] = [];
  const textAt = (index: number): string =>
    index === parts.length - 1 ? (parts[index] as string) : (parts[index] as string).replace(LAST_HEADING, "");
  jotted(textAt(0));
  for (let index = 1; index < parts.length; index += 2) {
    const heading = LAST_HEADING.exec(parts[index - 1] as string)?.[1]?.trim();
    const { sum, ...old } = exportedAs(parts[index] as string, page) ?? {};
    const [own = "", ...after] = textAt(index + 1).split(ENDS_A_NOTE);
    const isIntact = (raw: string): boolean => sum === sumOf(shard, heading ?? "", unescapeBody(raw));
    const [raw, added] = isIntact(own) ? [own, ""] : splitAtHeading(own);
    const words = heading === undefined ? untitled(unescapeBody(raw)) : { title: heading, body: unescapeBody(raw) };
    const { id, tags, files, pinned } = old as Partial<Note>;
    const note = { ...old, ...words };
    if (isIntact(raw) && isRecord(note)) {
      const secret = secretInRecord(note);
      if (secret) faults.push(`${page.name}: note ${id} seems to hold a secret (${secret})`);
      else records.push(note);
    } else if (words.title && id && copied.has(id)) byHand(words);
    else if (words.title) byHand({ ...words, tags, files, pinned, supersedes: id });
    if (id && words.title) met.push(id);
    jotted([added, ...after].join(ENDS_A_NOTE));
  }
  return met;
}

export function readShards(pages: readonly Page[]): Taken {
  const taken: Taken = { records: [], faults: [] };
  const listed = { shown: [] as string[], hidden: [] as string[] };
  const met = new Set<string>();
  // A note that was copied as a pattern for another brings its mark along.
  const marked = pages.flatMap(({ text }) => text.match(/(?<=^<!-- lh:note .{0,40}"id":")\w+/gm) ?? []).sort();
  const copied = new Set(marked.filter((id, at) => id === marked[at + 1]));
  let isWhole = true;
  for (const page of pages) {
    const conflict = /^(?:<{7}|>{7}) .*/m.exec(page.text)?.[0];
    if (conflict) {
      taken.faults.push(`${page.name} has a merge conflict (${oneLine(conflict, 40)}): keep the notes of both sides`);
      isWhole = false;
      continue;
    }
    const text = page.text
      .replace(/\r\n?/g, "\n")
      .replace(INTRO_MARK, "")
      .replace(LIST_MARK, (_, name: keyof typeof listed, id: string) => {
        listed[name].push(id);
        return ENDS_A_NOTE;
      });
    for (const id of readPage(page, text, taken, copied)) met.add(id);
  }
  // A note that seems gone may have been moved to a page that could not be read.
  const deleted = isWhole ? listed.shown.filter((id) => !met.has(id)) : [];
  return { ...taken, records: taken.records.concat([...deleted, ...listed.hidden].map(makeForget)) };
}
