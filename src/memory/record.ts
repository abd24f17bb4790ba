// The two kinds of line in a memory log. Records only ever hide others, so logs merge by union, in any order.
import * as v from "valibot";
import { FORMAT } from "../core/records.js";
import { SHARD_NAMES } from "./shard-names.js";

export const LIMITS = { title: 1000, body: 50_000, list: 100, word: 500 } as const;

const id = v.pipe(v.string(), v.regex(/^[\da-f]{12}$/));
const word = v.pipe(v.string(), v.maxLength(LIMITS.word));
const stamp = { v: v.literal(FORMAT), at: v.pipe(v.string(), v.isoTimestamp()), id };

const note = v.object({
  ...stamp,
  type: v.literal("note"),
  shard: v.picklist(SHARD_NAMES),
  title: v.pipe(v.string(), v.nonEmpty(), v.maxLength(LIMITS.title)),
  body: v.pipe(v.string(), v.maxLength(LIMITS.body)),
  tags: v.optional(v.pipe(v.array(word), v.maxLength(LIMITS.list))),
  /** Each cited path, with a digest of what it held. */
  files: v.optional(v.pipe(v.record(word, word), v.maxEntries(LIMITS.list))),
  pinned: v.optional(v.boolean()),
  supersedes: v.optional(id),
  /** The episodes that a lesson is drawn from. */
  sources: v.optional(v.pipe(v.array(id), v.maxLength(LIMITS.list))),
  /** "lh" for an episode, an unattended agent's name, or left out. */
  by: v.optional(word),
  /** The run or lane of an episode. */
  work: v.optional(word),
});

const schema = v.variant("type", [note, v.object({ ...stamp, type: v.literal("forget"), target: id })]);

export type Note = v.InferOutput<typeof note>;
export type MemoryRecord = v.InferOutput<typeof schema>;

export function isRecord(value: unknown): value is MemoryRecord {
  return v.is(schema, value);
}

/** The record on a line, or what is wrong with it. */
export function readLine(line: string): MemoryRecord | string {
  let value: { v?: number } | null;
  try {
    value = JSON.parse(line);
  } catch {
    return "is torn or not JSON";
  }
  if (isRecord(value)) return value;
  return (value?.v ?? 0) > FORMAT ? "was written by a newer lh" : "is not a note";
}

export function hiddenBy(record: MemoryRecord): string | undefined {
  return record.type === "forget" ? record.target : record.supersedes;
}

/** All of a note that a person or an agent wrote. */
export function wordsOf({
  title,
  body,
  tags = [],
  files = {},
}: Pick<Note, "title" | "body" | "tags" | "files">): string {
  return [title, body, ...tags, ...Object.keys(files)].join("\n");
}
