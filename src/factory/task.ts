// A ticket as a worker's task. Anybody may have written it, so each line is quoted and none can pass for the brief's own.
import { lines, oneLine } from "../core/text.js";
import type { Ticket } from "../forge/forge.js";
import type { Seen } from "./facts.js";

const LONGEST_TICKET = 70_000;
const LONGEST_FEEDBACK = 6000;
const MOST_RED = 3;

/** A title becomes a commit's subject, where a forge would act on "fixes #5" or "[skip ci]". */
function inert(title: string): string {
  return title
    .replace(/(?:[#!]|\bGH-|\/(?:issues|pulls?)\/)(?=\d)/gi, " no. ")
    .replace(/\[((?:skip|no) \w+|\w+ skip)\]/gi, "($1)")
    .replace(/ +/g, " ");
}

function quoted(text: string, longest: number): string[] {
  const kept = text.length > longest ? `${text.slice(0, longest)}\n[cut]` : text;
  return kept
    .trim()
    .split(/\r\n|[\n\r\u0085\u2028\u2029]/)
    .map((line) => `> ${line.replace(/[^\P{Cc}\t]/gu, "")}`);
}

/** What CI or the reviewers hold against the pull request, in their own words. */
export async function feedbackOf({ red, requested }: Seen): Promise<string> {
  const said: string[] = [];
  for (const { name, words } of red.slice(0, MOST_RED))
    said.push(`CI ${name} failed: ${(await words()).slice(-LONGEST_FEEDBACK / MOST_RED)}`);
  return lines(
    said,
    requested.map((text) => `A reviewer asks: ${text}`),
  );
}

export function taskOf({ number, title, body }: Ticket, feedback: string): string {
  return lines(
    `Ticket ${number}: ${inert(oneLine(title))}`,
    body.trim() && quoted(body, LONGEST_TICKET),
    feedback && ["A change for it is already here. Now put this right:", ...quoted(feedback, 2 * LONGEST_FEEDBACK)],
  );
}
