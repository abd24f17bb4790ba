// The evidence that a task is about a file: first from stored words, for all files, then from reading the likeliest.
import { bm25, findTerms, findTermsInLines, type Matches } from "../../core/bm25.js";
import { folderOf } from "../graph/resolve/resolver.js";
import type { Definition } from "../read/definitions.js";
import type { Standing } from "../standing.js";
import { type Passages, passageReader } from "./passages.js";
import { pathMentions, type Task } from "./task.js";
import {
  FILES_READ_CLOSELY,
  FIRST_LOOK,
  IMPORTANCE_AT_FIRST_LOOK,
  NAMED_IN_TITLE,
  RELEVANCE_BY_ROLE,
  type Signal,
} from "./weights.js";
import { TOP_LEVEL, type Words } from "./words.js";

export interface Candidate extends Standing {
  focused: boolean;
  /** From 0 to 1. */
  importance: number;
}

export interface Library {
  words(path: string): Words;
  text(path: string): string;
  definitions(path: string): readonly Definition[];
}

export interface Evidence {
  /** Of every file, from its stored words. */
  firstLook: Float64Array;
  /** By position, for the files that were read closely. */
  close: Map<number, { signals: Record<Signal, number>; named: number; passages: Passages }>;
}

type Scores = ArrayLike<number>;

const NO_WORDS = new Uint32Array(1);
/** A long file defines many names, and is no less likely to be meant for that. */
const NAMES_BM25 = { b: 0.3 };

/** Discounts each score for its file's role, and scales to a best of 1 so that signals can be added. */
function scaled(scores: Scores, factors: Scores): Float64Array {
  const result = new Float64Array(scores.length);
  let best = Number.MIN_VALUE;
  for (let at = 0; at < result.length; at++) {
    result[at] = (scores[at] as number) * (factors[at] as number);
    best = Math.max(best, result[at] as number);
  }
  for (let at = 0; at < result.length; at++) result[at] = (result[at] as number) / best;
  return result;
}

/** Each identifier in the task is shared among the files that define it. */
function sharedAmongDefiners({ sizes, places }: Matches, least: number): Float64Array {
  const scores = new Float64Array(sizes.length);
  for (const pairs of places.values()) {
    const definers = pairs.filter((_, at) => at % 2 === 0 && (pairs[at + 1] as number) >= least);
    for (const at of definers) scores[at] = (scores[at] as number) + 1 / definers.length;
  }
  return scores.map(Math.tanh);
}

function storedSignals(task: Task, files: readonly Candidate[], library: Library, factors: Float64Array) {
  const { title, body, prose, identifiers } = task;
  const paths = files.map(({ path }) => path);
  const words = paths.map(library.words);
  // The names of tests are sentences about other files' code.
  const defined = (field: "names" | "symbols") =>
    words.map((one, at) => (files[at]?.role === "test" ? NO_WORDS : one[field]));
  const inText = findTerms(
    body,
    words.map(({ content }) => content),
  );
  const inNames = findTerms(body, defined("names"));
  const inSymbols = findTerms(identifiers, defined("symbols"));
  const inPaths = findTermsInLines(
    prose,
    paths.map((path) => path.slice(0, path.lastIndexOf(".") >>> 0)),
  );
  const discounted = (scores: Float64Array): Float64Array => scores.map((score, at) => score * (factors[at] as number));
  const signals: Record<keyof typeof FIRST_LOOK, Float64Array> = {
    titleInText: scaled(bm25(title, inText), factors),
    bodyInText: scaled(bm25(body, inText), factors),
    titleInNames: scaled(bm25(title, inNames, NAMES_BM25), factors),
    bodyInNames: scaled(bm25(body, inNames), factors),
    proseInPath: scaled(bm25(prose, inPaths), factors),
    definesName: discounted(sharedAmongDefiners(inSymbols, 1)),
    definesTopName: discounted(sharedAmongDefiners(inSymbols, TOP_LEVEL)),
    pathNamed: discounted(pathMentions(task.paths, paths)),
    size: scaled(
      inText.sizes.map((size) => Math.log1p(size / 100)),
      factors,
    ),
  };
  return { signals, inText, named: pathMentions(task.pathsInTitle, paths) };
}

/** A phrase is shared among the files that have it. */
function phraseScores(readings: readonly Passages[]): number[] {
  const holders = new Map<number, number>();
  for (const phrase of readings.flatMap(({ phrases }) => [...phrases]))
    holders.set(phrase, (holders.get(phrase) ?? 0) + 1);
  return readings.map(
    ({ phrases }) => Math.log1p([...phrases].reduce((sum, one) => sum + 1 / (holders.get(one) ?? 1), 0)) / 2,
  );
}

export function gatherEvidence(task: Task, files: readonly Candidate[], library: Library): Evidence {
  const factors = Float64Array.from(files, ({ role }) => RELEVANCE_BY_ROLE[role]);
  const { signals, inText, named } = storedSignals(task, files, library, factors);
  const { size, ...matching } = signals;
  const match = named.map((share) => NAMED_IN_TITLE * share);
  for (const [name, scores] of Object.entries(matching)) {
    const weight = FIRST_LOOK[name as keyof typeof matching];
    for (let at = 0; at < match.length; at++) match[at] = (match[at] as number) + weight * (scores[at] as number);
  }
  // Size makes a file that matches likelier, and says nothing for one that does not.
  const firstLook = match.map(
    (score, at) =>
      (score > 0 ? score + FIRST_LOOK.size * (size[at] as number) : 0) +
      IMPORTANCE_AT_FIRST_LOOK * (files[at] as Candidate).importance,
  );

  const chosen = files
    .flatMap((_, at) => ((match[at] as number) > 0 ? at : []))
    .sort(
      (a, b) =>
        Number(files[b]?.focused) - Number(files[a]?.focused) || (firstLook[b] as number) - (firstLook[a] as number),
    )
    .slice(0, FILES_READ_CLOSELY);
  const paths = chosen.map((at) => (files[at] as Candidate).path);
  const read = passageReader(task, inText);
  const readings = paths.map((path) => read(library.text(path), library.definitions(path)));
  const theirFactors = chosen.map((at) => factors[at] as number);
  const best = (scores: readonly number[]): number => scores.reduce((most, score) => Math.max(most, score), 0);
  const top = best(chosen.map((at) => firstLook[at] as number));
  const bestBeside = (path: string): number =>
    best(
      chosen
        .filter((_, n) => paths[n] !== path && folderOf(paths[n] ?? "") === folderOf(path))
        .map((at) => firstLook[at] as number),
    );
  const discounted = (scores: number[]): number[] => scores.map((score, n) => score * (theirFactors[n] as number));
  const closer: Record<Exclude<Signal, keyof typeof signals>, Scores> = {
    titleInDefinition: scaled(
      readings.map(({ title }) => best(title)),
      theirFactors,
    ),
    bodyInDefinition: scaled(
      readings.map(({ body }) => best(body)),
      theirFactors,
    ),
    phrases: discounted(phraseScores(readings)),
    branches: scaled(
      readings.map(({ branches }) => Math.log1p(branches)),
      theirFactors,
    ),
    neighbour: discounted(paths.map((path) => (bestBeside(path) / top) ** 2)),
  };
  const rowOf = (columns: Record<string, Scores>, at: number) =>
    Object.entries(columns).map(([name, scores]) => [name, scores[at]]);
  const close = chosen.map((at, n) => {
    const row = Object.fromEntries([...rowOf(signals, at), ...rowOf(closer, n)]);
    return [
      at,
      { signals: row, named: NAMED_IN_TITLE * (named[at] as number), passages: readings[n] as Passages },
    ] as const;
  });
  return { firstLook, close: new Map(close) };
}
