// All that a task says about which files and definitions it concerns.
import { termSequence, WHOLE } from "../../core/terms.js";
import type { Definition } from "../read/definitions.js";
import type { Survey } from "../survey.js";
import { type CloseLook, takeCloseLook } from "./close-look.js";
import { type Candidate, type FirstLook, takeFirstLook } from "./first-look.js";
import type { Passages } from "./passages.js";
import { greatest } from "./scores.js";
import { readTask, type Task } from "./task.js";
import { packWords, symbolOf, unpackWords } from "./words.js";

export interface Evidence {
  first: FirstLook;
  close: ReadonlyMap<number, CloseLook>;
  /** Of each definition in the file at that position. */
  relevanceOf(at: number, definitions: readonly Definition[]): number[];
}

/** By its name and, where the file was read closely, by its lines. */
function relevanceOf(definitions: readonly Definition[], task: Task, passages: Passages | undefined): number[] {
  const inName = ({ name }: Definition): number => {
    const terms = termSequence(name);
    let worth = 0;
    for (let at = 0; at < terms.length; at++) {
      const term = (terms[at] as number) & ~WHOLE;
      if (task.body.has(term)) worth += task.title.has(term) ? 1 : 0.4;
    }
    return worth / (terms.length + 1);
  };
  const shareOf = (scores: readonly number[] = []): ((at: number) => number) => {
    const best = greatest(scores) || 1;
    return (at) => (scores[at] ?? 0) / best;
  };
  const [title, body] = [shareOf(passages?.title), shareOf(passages?.body)];
  return definitions.map(
    (definition, at) =>
      inName(definition) + (title(at) + body(at)) / 2 + Number(task.identifiers.has(symbolOf(definition))) / 2,
  );
}

export function gatherEvidence(text: string, files: readonly Candidate[], survey: Survey): Evidence {
  const task = readTask(text);
  const words = files.map(({ path }) =>
    unpackWords(survey.terms(path, (content) => packWords(content, survey.definitions(path)))),
  );
  const first = takeFirstLook(task, files, words);
  const close = takeCloseLook(task, files, first, (path) => ({
    text: survey.read(path).text ?? "",
    definitions: survey.definitions(path),
  }));
  return { first, close, relevanceOf: (at, definitions) => relevanceOf(definitions, task, close.get(at)?.passages) };
}
