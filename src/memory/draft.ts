// Every note is made here, so that none is stored without having been measured and scanned.
import { LhError } from "../core/errors.js";
import { digest } from "../core/hash.js";
import { FORMAT } from "../core/records.js";
import { maskSecrets, secretIn } from "../core/secrets.js";
import { oneLine } from "../core/text.js";
import { LIMITS, type MemoryRecord, type Note, wordsOf } from "./record.js";

export type Draft = Omit<Note, "v" | "at" | "id" | "type"> & { at?: string };

/** The same parts give the same id in every clone, so that what two of them record apart is one note. */
export function idOf(...parts: unknown[]): string {
  return digest(...parts).slice(0, 12);
}

function assertFits({ title, body, tags = [], files = {}, sources = [] }: Draft): void {
  const paths = Object.keys(files);
  const fault = [
    title === "" && "has no title",
    title.length > LIMITS.title && `has a title of over ${LIMITS.title} characters`,
    body.length > LIMITS.body && `has a body of over ${LIMITS.body} characters`,
    [tags, paths, sources].some(({ length }) => length > LIMITS.list) &&
      `has over ${LIMITS.list} tags, files or sources`,
    [...tags, ...paths].some(({ length }) => length > LIMITS.word) &&
      `has a tag or path of over ${LIMITS.word} characters`,
  ].find(Boolean);
  if (fault) throw new LhError("usage", `The note ${fault}`, "Keep a note to one lesson, with a one-line title");
}

export function makeNote(id: string, given: Draft): Note {
  const tags = [...new Set(given.tags?.map((tag) => tag.trim().toLowerCase()).filter(Boolean))];
  const draft: Draft = {
    ...given,
    title: given.title.replace(/[\s\0]+/g, " ").trim(),
    body: given.body
      .replace(/\r\n?|[\u2028\u2029]/g, "\n")
      .replaceAll("\0", "")
      .trim(),
    tags: tags.length > 0 ? tags : undefined,
    files: Object.keys(given.files ?? {}).length > 0 ? given.files : undefined,
    pinned: given.pinned || undefined,
  };
  assertFits(draft);
  // With the tags as they were typed: a key is no less leaked for having lost its capitals.
  const words = wordsOf({ ...draft, tags: given.tags });
  const secret = secretIn(words);
  if (secret) {
    const place = /\S{0,12}.{0,16}\[secret\]/.exec(maskSecrets(words))?.[0];
    const hint = `Leave out the value at "${oneLine(place ?? "")}", and say where it is kept`;
    throw new LhError("refused", `The note seems to hold a secret (${secret}), so it was not stored`, hint);
  }
  const now = new Date().toISOString();
  const { at = now, ...fields } = draft;
  return { v: FORMAT, at: Date.parse(at) > Date.now() ? now : at, id, type: "note", ...fields };
}

export function makeForget(target: string): MemoryRecord {
  return { v: FORMAT, at: new Date().toISOString(), id: idOf("forget", target), type: "forget", target };
}

export function secretInRecord(record: MemoryRecord): string | undefined {
  return record.type === "note" ? secretIn(wordsOf(record)) : undefined;
}
