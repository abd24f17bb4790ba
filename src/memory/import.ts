// Takes notes in from files: shards, JSON lines, or any markdown. Importing twice adds nothing.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import * as v from "valibot";
import { errorMessage, LhError } from "../core/errors.js";
import { readText } from "../core/files.js";
import { parseFrontMatter } from "../core/front-matter.js";
import { validate } from "../core/json.js";
import { oneLine } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import { citeFiles } from "./cited.js";
import { type Draft, idOf, makeNote } from "./draft.js";
import type { MemoryRecord } from "./record.js";
import { SHARD_NAMES, type Shard, shardNamed } from "./shard-names.js";
import { readJottings, untitled } from "./shards/markdown.js";
import { isShardText, type Page, readShards, type Taken } from "./shards/read.js";
import { appendRecords, openMemory, type Store } from "./store.js";

export interface Imported {
  imported: number;
  known: number;
  faults: string[];
}

type Place = string;
/** Each draft is made late, so that one that cannot be made costs no other. */
type Drafts = [Place, () => Draft][];

export const LARGEST_IMPORT = 200 * 2 ** 20;

const list = v.union([
  v.array(v.string()),
  v.pipe(
    v.string(),
    v.transform((text) => text.split(",")),
  ),
]);
const fields = v.object({
  shard: v.nullish(v.string()),
  title: v.nullish(v.union([v.string(), v.number()])),
  body: v.nullish(v.string(), ""),
  tags: v.nullish(list),
  files: v.nullish(list),
  pinned: v.nullish(v.boolean()),
  at: v.nullish(v.pipe(v.string(), v.regex(/^\d{4}-\d\d-\d\d/, "must be a date such as 2026-01-31"))),
});

function refuse(message: string): never {
  throw new LhError("usage", message, "");
}

function draftFrom(repo: Repo, data: unknown, usual: Shard): Draft {
  const { value, faults } = validate(fields, data);
  if (!value) refuse(faults.join("; ").replace("the file: ", ""));
  const { title, body, tags, files, pinned, at } = value;
  const shard = value.shard ? shardNamed(value.shard) : usual;
  return {
    ...(String(title ?? "").trim() ? { title: String(title), body } : untitled(body.trim())),
    shard: shard ?? refuse(`shard: must be one of ${SHARD_NAMES.join(", ")}`),
    tags: tags ?? undefined,
    files: citeFiles(repo, repo.root, files ?? []),
    pinned: pinned ?? undefined,
    at: at ? new Date(at).toISOString() : undefined,
  };
}

function jsonIn(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the line, and any secret in it.
    return undefined;
  }
}

function fromJson(repo: Repo, { name, text, shard }: Page): Drafts {
  const whole = jsonIn(text);
  if (whole !== undefined)
    return [whole].flat().map((data, at) => [`${name}, note ${at + 1}`, () => draftFrom(repo, data, shard)]);
  return text.split(/\r\n?|\n/).flatMap((line, at): Drafts => {
    if (/^\s*(?:$|#|\/\/)/.test(line)) return [];
    return [[`${name}:${at + 1}`, () => draftFrom(repo, jsonIn(line.trim()) ?? refuse("not valid JSON"), shard)]];
  });
}

function frontMatterOf(text: string): ReturnType<typeof parseFrontMatter> {
  try {
    if (/^\s*---\r?\n\w+:/.test(text)) return parseFrontMatter(text);
  } catch {
    // Then it is only text between two rules.
  }
  return { data: {}, body: text };
}

function fromMarkdown(repo: Repo, { name, text, shard }: Page): Drafts {
  const { data, body } = frontMatterOf(text.replace(/\r\n?/g, "\n"));
  const title = data.title ?? data.description ?? data.name;
  const shared = { shard: data.shard, tags: data.tags, pinned: data.pinned };
  // A file that has a title of its own and no parts is one note.
  const jottings =
    title && !/^##+ /m.test(body) ? [{ title, body }] : readJottings(body, (top) => shardNamed(top) === shard);
  return jottings.map((jotting, at) => [
    `${name}, note ${at + 1}`,
    () => draftFrom(repo, { ...shared, ...jotting }, shard),
  ]);
}

export function pagesAt(path: string, shard: Shard | undefined): Page[] {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (entry === undefined) throw new LhError("usage", `There is no file ${path}`, "Name a markdown or JSON lines file");
  if (entry.isDirectory()) {
    const names = readdirSync(path).filter((name) => /\.(?:md|markdown|jsonl|ndjson)$/i.test(name));
    if (names.length === 0) throw new LhError("usage", `${path} holds no notes`, "Name a markdown or JSON lines file");
    return names.sort().flatMap((name) => pagesAt(join(path, name), shard));
  }
  if (entry.size > LARGEST_IMPORT) throw new LhError("usage", `${path} is over 200 MB`, "Split it into smaller files");
  const text = readText(path) ?? "";
  const named = shardNamed(/^# (\w+)\s*$/m.exec(text)?.[1] ?? "") ?? shardNamed(basename(path).replace(/\.\w+$/, ""));
  // Another shard would read as an edit to every exported note.
  const wanted = isShardText(text) ? named : (shard ?? named);
  return [{ name: path, shard: wanted ?? "seed", text, at: entry.mtime.toISOString() }];
}

/** Appends the records that the store lacks, and returns their number. */
export async function takeIn(repo: Repo, store: Store, records: readonly MemoryRecord[]): Promise<number> {
  const memory = await openMemory(repo, { personal: store === "personal", shards: false });
  const fresh = records.filter(
    (record) => !memory.records.has(record.id) && !(record.type === "forget" && memory.hidden.has(record.target)),
  );
  const distinct = [...new Map(fresh.map((record) => [record.id, record])).values()];
  await appendRecords(repo, store, distinct);
  return distinct.length;
}

export async function importNotes(repo: Repo, pages: readonly Page[], store: Store): Promise<Imported> {
  const binary = pages.find(({ text }) => text.includes("\0"));
  if (binary) throw new LhError("usage", `${binary.name} is not UTF-8 text`, "Save it as UTF-8, then import it again");
  const local = store === "team" && pages.find(({ name }) => /\.local\.md$/i.test(name));
  if (local)
    throw new LhError("usage", `${local.name} is by its name not for the team`, "Add --personal, or import a copy");
  const shards = pages.filter(({ text }) => isShardText(text) && !text.includes("<!-- lh:index "));
  const { records, faults }: Taken = readShards(shards);
  for (const page of pages.filter(({ text }) => !isShardText(text))) {
    const isJson = /\.(?:json|jsonl|ndjson)$/i.test(page.name) || /^\s*\[?\s*\{\s*"/.test(page.text);
    for (const [place, make] of (isJson ? fromJson : fromMarkdown)(repo, page)) {
      try {
        const draft = make();
        records.push(makeNote(idOf(store, draft.shard, draft.title, draft.body, undefined), draft));
      } catch (error) {
        faults.push(`${place}: ${oneLine(errorMessage(error))}`);
      }
    }
  }
  const imported = await takeIn(repo, store, records);
  return { imported, known: records.length - imported, faults };
}
