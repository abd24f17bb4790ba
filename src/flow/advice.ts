// Memory's one way into the work: text in a brief. Whatever goes wrong with it, the work goes on.

import { count, lines, oneLine } from "../core/text.js";
import type { Repo } from "../git/repo.js";
import { memoryBudgets } from "../memory/budgets.js";
import { concernsOf } from "../memory/concerns.js";
import { describeEntry } from "../memory/describe.js";
import { ripeSubjects } from "../memory/lessons.js";
import { packNotes } from "../memory/pack.js";
import { entryMaker } from "../memory/recall.js";
import { type Card, openMemory } from "../memory/store.js";

const MOST_SUBJECTS = 2;
const MOST_EPISODES = 5;

/** The team's notes alone: what an agent reads in a brief may end up in a commit. */
async function fromTeamNotes(repo: Repo, advise: (shown: Card[]) => string): Promise<string> {
  try {
    return advise((await openMemory(repo, { personal: false })).shown);
  } catch {
    return "";
  }
}

export interface Subject {
  task: string;
  files: readonly string[];
  /** Its own episodes are left out, as the brief has its last attempt. */
  work: string;
  config: string | undefined;
}

export function notesOn(repo: Repo, { task, files, work, config }: Subject): Promise<string> {
  return fromTeamNotes(repo, (shown) => {
    const others = shown.filter((card) => !card.is("episode") || card.read().work !== work);
    return packNotes(
      repo.root,
      others,
      { query: task, concerns: concernsOf(files), unasked: true },
      memoryBudgets(config).briefTokens,
    ).text;
  });
}

/** For the scribe: what has failed often enough to be worth a lesson. */
export function lessonsDue(repo: Repo): Promise<string> {
  return fromTeamNotes(repo, (shown) => {
    const entryOf = entryMaker(repo.root);
    const subjects = ripeSubjects(shown).slice(0, MOST_SUBJECTS);
    return lines(
      subjects.flatMap(({ subject, episodes }) => {
        const ids = episodes.slice(-MOST_EPISODES).map(({ id }) => id);
        return [
          `### ${oneLine(subject, 100)}: ${count(episodes.length, "episode")}`,
          ...shown.filter(({ id }) => ids.includes(id)).map((card) => describeEntry(entryOf(card), 400)),
          `Keep: lh memory put --shard insights --title "<what to do>" --body "<why>" --sources ${ids.join(" ")}`,
        ];
      }),
    );
  });
}
