// A shard's page. Under each heading a comment holds the rest of the record, and a sum by which a hand edit shows.
// The page ends with the ids that it was written with, so that a deleted note shows too.
import { digest } from "../../core/hash.js";
import type { Note } from "../record.js";
import { SHARDS, type Shard } from "../shard-names.js";

export const NOTE_MARK = /^<!-- lh:note (\{.*\}) -->[ \t]*$/m;
export const LIST_MARK = /^<!-- lh:(shown|hidden) ([\da-f]{12}) -->[ \t]*$/gm;
export const INTRO_MARK = /^<!-- lh: .*-->[ \t]*$/gm;

/** Lines of a body that would read as the page's own: headings, rules that make headings, marks and conflicts. */
const OWN_LINE = String.raw`(?=\\*(?: {0,3}#{1,2}(?:\s|$)|[-=]+\s*$|<!-- lh:|[<>]{7}))`;

export function unescapeBody(text: string): string {
  return text.replace(new RegExp(String.raw`^\\${OWN_LINE}`, "gm"), "").trim();
}

/** White space aside, so that a formatter's rewrapping is no edit. */
export function sumOf(...texts: string[]): string {
  return digest(texts.map((text) => text.replace(/\s+/g, ""))).slice(0, 8);
}

function renderNote({ v: _, type: __, supersedes: ___, shard, title, body, ...rest }: Note): string {
  const mark = JSON.stringify({ ...rest, sum: sumOf(shard, title, body) }).replace(
    /[<>\u2028\u2029]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const text = body.replace(new RegExp(`^${OWN_LINE}`, "gm"), "\\");
  return [`## ${title.replace(/\s+/g, " ")}`, `<!-- lh:note ${mark} -->`, text].filter(Boolean).join("\n\n");
}

/** A line each and in order, so that two branches' lists seldom conflict, and keeping both sides is right. */
function renderIds(name: string, ids: readonly string[]): string {
  return ids
    .toSorted()
    .map((id) => `<!-- lh:${name} ${id} -->`)
    .join("\n");
}

export function renderShard(shard: Shard, notes: readonly Note[], hidden: readonly string[]): string {
  const ids = notes.map(({ id }) => id);
  const parts = [
    `# ${shard.replace(/^./, (letter) => letter.toUpperCase())}`,
    `<!-- lh: ${SHARDS[shard]}. Edit, add or delete notes freely: lh memory export takes that in. -->`,
    ...notes.map(renderNote),
    renderIds("shown", ids),
    renderIds("hidden", hidden),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}
