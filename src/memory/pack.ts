// Fits notes into a number of tokens, exactly, and says what was left out.
import { count, lines, oneLine } from "../core/text.js";
import { countTokens } from "../core/tokens.js";
import { ADVICE, describeEntry, describeTitle, LONGEST_BODY } from "./describe.js";
import { type Entry, entryMaker, newest, type Question, recall } from "./recall.js";
import type { Card } from "./store.js";

export interface Packed {
  text: string;
  tokens: number;
  truncated: boolean;
  entries: Entry[];
}

interface Layout {
  head: string;
  /** The ways to show a note, fullest first. */
  forms(entry: Entry): string[];
  /** `left` notes are not shown at all, and some others not whole. */
  foot(left: number, shortened: boolean): string | false;
}

const LEAST_NOTE_TOKENS = 15;
const MOST_MISSES = 5;
const ASK = 'lh memory get --query "<words>"';

function pack(wanted: Iterable<Entry>, total: number, budget: number, { head, forms, foot }: Layout): Packed {
  const chosen: { entry: Entry; text: string; whole: boolean }[] = [];
  let room = budget - countTokens(`${head}\n`);
  const footTokens = countTokens(`${foot(total, true) || ""}\n`);
  let misses = 0;
  for (const entry of wanted) {
    const [fullest, ...shorter] = forms(entry);
    // The last line may not be needed after the last note.
    const kept = chosen.length + 1 === total ? 0 : footTokens;
    let tokens = 0;
    const text = [fullest, ...shorter].find((form) => {
      tokens = countTokens(`${form}\n`);
      return tokens + kept <= room;
    });
    if (text === undefined) {
      if (++misses === MOST_MISSES) break;
      continue;
    }
    room -= tokens;
    chosen.push({ entry, text, whole: text === fullest && entry.body.length <= LONGEST_BODY });
  }
  // Tokens can join across lines, so only a count of the whole is exact.
  for (; ; chosen.pop()) {
    const [left, shortened] = [total - chosen.length, chosen.some(({ whole }) => !whole)];
    const items = chosen.map(({ text }) => text);
    const text = total === 0 ? "" : lines(items.length > 0 && head, items, foot(left, shortened));
    const [tokens, entries] = [countTokens(text), chosen.map(({ entry }) => entry)];
    const fits = text === "" || Math.max(tokens, countTokens(`${text}\n`)) <= budget;
    if (fits) return { text, tokens, truncated: left > 0 || shortened, entries };
    if (chosen.length === 0) return { text: "", tokens: 0, truncated: true, entries };
  }
}

export function packNotes(
  root: string,
  shown: readonly Card[],
  question: Omit<Question, "most">,
  budget: number,
): Packed {
  const { entries, total } = recall(root, shown, { ...question, most: Math.ceil(budget / LEAST_NOTE_TOKENS) });
  return pack(entries(), total, budget, {
    head: ADVICE,
    forms: (entry) => [describeEntry(entry), describeTitle(entry)],
    foot: (left, shortened) =>
      (left > 0 || shortened) &&
      `Cut to fit${left > 0 ? `, with ${count(left, "note")} left out` : ""}. For more: ${ASK}`,
  });
}

/** What a session starts with: titles alone. The newest leads, so that what was just saved is never crowded out. */
export function packIndex(root: string, shown: readonly Card[], budget: number): Packed {
  const notes = shown.filter((card) => !card.is("episode"));
  function* wanted(): Generator<Entry> {
    const [latest] = newest(notes, 1);
    if (latest) yield entryMaker(root)(latest);
    for (const entry of recall(root, notes, { most: budget }).entries()) if (entry.id !== latest?.id) yield entry;
  }
  return pack(wanted(), shown.length, budget, {
    head: ADVICE,
    forms: ({ title, stale }) => [`- ${oneLine(title, 160)}${stale ? " (stale)" : ""}`],
    foot: (left) => `${left > 0 ? `${count(left, "note")} not shown. ` : ""}To read notes: ${ASK}`,
  });
}
