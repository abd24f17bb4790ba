// Reads the files that looked likeliest, for the signals that stored words cannot give.
import { folderOf } from "../paths.js";
import type { Definition } from "../read/definitions.js";
import type { Candidate, FirstLook } from "./first-look.js";
import { type Passages, passageReader } from "./passages.js";
import { discounted, greatest, type Scores, scaled } from "./scores.js";
import type { Task } from "./task.js";
import { RELEVANCE_BY_ROLE, type Signal } from "./weights.js";

export interface CloseLook {
  signals: Record<Signal, number>;
  named: number;
  passages: Passages;
}

interface Reading extends Passages {
  at: number;
  folder: string;
  factor: number;
  score: number;
}

const MOST_FILES = 30;
/** Past the first few files, reading stops here, so that very long files cannot make a task slow. */
const FEWEST_FILES = 12;
const MOST_CHARACTERS = 1_200_000;

/** A phrase is shared among the files that have it. */
function phraseScores(readings: readonly Reading[]): number[] {
  const holders = new Map<number, number>();
  for (const { phrases } of readings) for (const phrase of phrases) holders.set(phrase, (holders.get(phrase) ?? 0) + 1);
  const shares = readings.map(({ phrases }) => [...phrases].reduce((sum, one) => sum + 1 / (holders.get(one) ?? 1), 0));
  return shares.map((share) => Math.log1p(share) / 2);
}

/** A fix often takes in the file beside the one that the task speaks of. */
function neighbourScores(readings: readonly Reading[]): number[] {
  const best = (some: readonly Reading[]): number => greatest(some.map(({ score }) => score));
  const beside = (one: Reading): Reading[] => readings.filter((other) => other !== one && other.folder === one.folder);
  return readings.map((one) => (best(beside(one)) / best(readings)) ** 2);
}

/** By the file's position. */
export function takeCloseLook(
  task: Task,
  files: readonly Candidate[],
  first: FirstLook,
  open: (path: string) => { text: string; definitions: readonly Definition[] },
): Map<number, CloseLook> {
  const likeliest = files
    .map((file, at) => ({ file, at, score: first.scores[at] as number }))
    .filter(({ at }) => (first.match[at] as number) > 0)
    .sort((a, b) => Number(b.file.focused) - Number(a.file.focused) || b.score - a.score);
  const read = passageReader(task, first.inText);
  const readings: Reading[] = [];
  let characters = 0;
  for (const { file, at, score } of likeliest.slice(0, MOST_FILES)) {
    if (readings.length >= FEWEST_FILES && characters > MOST_CHARACTERS) break;
    const { text, definitions } = open(file.path);
    characters += text.length;
    readings.push({
      ...read(text, definitions),
      at,
      score,
      folder: folderOf(file.path),
      factor: RELEVANCE_BY_ROLE[file.role],
    });
  }

  const factors = readings.map(({ factor }) => factor);
  const scaledBy = (score: (reading: Reading) => number): Scores => scaled(readings.map(score), factors);
  const closer: Record<Exclude<Signal, keyof FirstLook["signals"]>, Scores> = {
    titleInDefinition: scaledBy(({ title }) => greatest(title)),
    bodyInDefinition: scaledBy(({ body }) => greatest(body)),
    branches: scaledBy(({ branches }) => Math.log1p(branches)),
    phrases: discounted(phraseScores(readings), factors),
    neighbour: discounted(neighbourScores(readings), factors),
  };
  const rowOf = (columns: Record<string, Scores>, at: number): [string, unknown][] =>
    Object.entries(columns).map(([name, scores]) => [name, scores[at]]);
  return new Map(
    readings.map((passages, row) => {
      const { at } = passages;
      const signals = Object.fromEntries([...rowOf(first.signals, at), ...rowOf(closer, row)]) as CloseLook["signals"];
      return [at, { signals, named: first.named[at] as number, passages }];
    }),
  );
}
