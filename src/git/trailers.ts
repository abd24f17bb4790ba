// What each of lh's commits says of where it came from. It travels with the commit, where the records do not.
import { oneLine } from "../core/text.js";
import { git } from "./git.js";

const NAMES = {
  run: "Lh-Run",
  lane: "Lh-Lane",
  receipt: "Lh-Receipt",
  verdict: "Lh-Verdict",
  session: "Lh-Session",
  approver: "Lh-Approved-By",
} as const;

type Key = keyof typeof NAMES;

export function withTrailers(subject: string, values: Partial<Record<Key, string | readonly string[]>>): string {
  const trailers = (Object.keys(NAMES) as Key[]).flatMap((key) =>
    [values[key] ?? []].flat().flatMap((value) => (value ? `${NAMES[key]}: ${oneLine(value, 100)}` : [])),
  );
  return `${oneLine(subject, 72)}\n\n${trailers.join("\n")}`;
}

export function readTrailers(cwd: string, commit: string): Record<Key, string[]> {
  // Not only its last paragraph: a squash on a forge quotes the message inside its own.
  const message = git(cwd, ["log", "-1", "--format=%b", commit]);
  const valuesOf = (name: string): string[] =>
    Array.from(message.matchAll(new RegExp(`^\\s*${name}: (.+)`, "gm")), ([, value = ""]) => oneLine(value));
  return Object.fromEntries(Object.entries(NAMES).map(([key, name]) => [key, [...new Set(valuesOf(name))]])) as Record<
    Key,
    string[]
  >;
}
