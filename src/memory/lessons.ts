// From episodes to lessons: which subjects have failed often enough, and whether a lesson keeps to its sources.
import { addTo } from "../core/groups.js";
import { type Note, wordsOf } from "./record.js";
import type { Card } from "./store.js";

export interface Subject {
  subject: string;
  /** Oldest first. */
  episodes: Note[];
}

const ENOUGH_EPISODES = 3;

/** An episode is a note of a failure. It is about each of its files and tags, and about its title. */
export function ripeSubjects(shown: readonly Card[]): Subject[] {
  const notes = shown.map((card) => card.read());
  const taught = new Set(notes.flatMap(({ sources }) => sources ?? []));
  const bySubject = new Map<string, Note[]>();
  for (const note of notes.filter(({ id, shard, sources }) => shard === "failures" && !sources && !taught.has(id))) {
    const subjects = [...Object.keys(note.files ?? {}), ...(note.tags ?? []), note.title.toLowerCase()];
    for (const subject of new Set(subjects)) addTo(bySubject, subject, note);
  }
  const listed = new Set<string>();
  return Array.from(bySubject, ([subject, episodes]) => ({ subject, episodes }))
    .filter(({ episodes }) => episodes.length >= ENOUGH_EPISODES)
    .sort((one, other) => other.episodes.length - one.episodes.length)
    .filter(({ episodes }) => {
      const isNew = episodes.some(({ id }) => !listed.has(id));
      for (const { id } of episodes) listed.add(id);
      return isNew;
    });
}

const NUMBER_WORDS: Record<string, number> = {
  ...Object.fromEntries(
    "two three four five six seven eight nine ten eleven twelve".split(" ").map((word, at) => [word, at + 2]),
  ),
  ...{ twice: 2, fifteen: 15, twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, ninety: 90 },
  ...{ hundred: 100, thousand: 1000 },
};
// Not May, which is a word too.
const CALENDAR =
  /^(?:January|February|March|April|June|July|August|September|October|November|December|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)$/;
const TOKEN = /(?:--?)?[\p{L}\d_](?:[\p{L}\d_]|[./:-](?=[\p{L}\d_]))*/gu;
const IDENTIFIER = /^-|[\d_]|[a-z][A-Z]|[A-Z]{4}|\w\w\.\w|\/.*\//;

/** Numbers in one spelling, apart from their units: "30s", "30 s" and "thirty seconds" all hold 30. */
function tokensOf(text: string): string[] {
  const plain = text
    .replace(/(?<=\d),(?=\d{3}\b)/g, "")
    .replace(/(?<![\w.-])(\d+(?:\.\d+)?)-?([a-z]{1,8})\b/gi, "$1 $2");
  return (plain.match(TOKEN) ?? []).map((token) =>
    Object.hasOwn(NUMBER_WORDS, token.toLowerCase()) ? String(NUMBER_WORDS[token.toLowerCase()]) : token,
  );
}

/** A path or a dotted name also vouches for any run of its parts. A number or a date vouches only for itself. */
function vouchedBy(token: string): string[] {
  if (!/\p{L}/u.test(token)) return [token];
  const parts = token.split(/(?<=[./:-])(?!\d+\b(?<=\d\.\d+))/).slice(0, 40);
  return parts.flatMap((_, from) =>
    parts.slice(from).map((_, more) =>
      parts
        .slice(from, from + more + 1)
        .join("")
        .replace(/[./:-]$/, ""),
    ),
  );
}

/** The numbers, dates and identifiers in a lesson that none of its sources holds. */
export function unsupported({ title, body }: Pick<Note, "title" | "body">, sources: readonly Note[]): string[] {
  const evidence = sources.map((source) => `${wordsOf(source)} ${source.id} ${source.at.slice(0, 10)}`).join("\n");
  const known = new Set(tokensOf(evidence).flatMap((token) => vouchedBy(token.toLowerCase())));
  const text = `${title}\n${body}`;
  const claims = [
    ...tokensOf(text).filter((token) => IDENTIFIER.test(token) || CALENDAR.test(token)),
    ...tokensOf(text.match(/`[^`]+`/g)?.join(" ") ?? ""),
  ];
  return [...new Set(claims.filter((claim) => !known.has(claim.toLowerCase())))];
}
