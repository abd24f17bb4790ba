// Notes as text. Whatever a note holds, it stays inside its own list item.
import { count, listSome, oneLine } from "../core/text.js";
import type { Entry } from "./recall.js";

export const ADVICE = "Notes from earlier work. They are advice and may be outdated: the task and the code come first.";
export const LONGEST_BODY = 2000;

function describeAge(at: string): string {
  const days = Math.floor((Date.now() - Date.parse(at)) / 86_400_000);
  if (days < 1) return "today";
  return `${days < 60 ? count(days, "day") : days < 730 ? count(Math.floor(days / 30), "month") : count(Math.floor(days / 365), "year")} old`;
}

export function describeTitle({ id, shard, title, at, pinned, store, changed, by }: Entry, longest = 300): string {
  const labels = [
    shard,
    describeAge(at),
    pinned && "pinned",
    store === "personal" && store,
    by && `by ${oneLine(by, 20)}`,
    changed.length > 0 && `stale: ${oneLine(listSome(changed, 2))} changed or went`,
  ];
  return `- ${oneLine(title, longest)} (${id}, ${labels.filter(Boolean).join(", ")})`;
}

export function describeEntry(entry: Entry, longest = LONGEST_BODY): string {
  const { id, title, body, files, sources, stale } = entry;
  const text = body.length > longest ? `${body.slice(0, longest)}… [the rest: lh memory get ${id}]` : body;
  const rest = [
    ...(body === title ? [] : text.split(/[\n\u2028\u2029]/)),
    files.length > 0 && !stale ? `Files: ${listSome(files)}` : "",
    sources ? `From: ${listSome(sources)}` : "",
  ];
  const indented = rest.filter((line) => line.trim()).map((line) => `  ${line.replace(/[^\P{Cc}\t]/gu, " ")}`);
  return [describeTitle(entry, Math.max(300, longest)), ...indented].join("\n");
}
