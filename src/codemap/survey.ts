// What the content of each file says, from the cache where possible. The map and the graph share it.
import { once, remembered } from "../core/once.js";
import { fromJson } from "../core/packed.js";
import type { Repo } from "../git/repo.js";
import { type Cache, openCache } from "./cache.js";
import type { Content, Disk, Files } from "./files.js";
import { extensionOf, languageOf } from "./languages/all.js";
import type { Ties } from "./languages/language.js";
import type { Definition } from "./read/definitions.js";
import { readCode } from "./read/outline.js";
import { decodeDefinitions, decodeSummary, type Summary } from "./read/summary.js";

export interface SurveyOptions {
  /** Reads every file again. */
  force?: boolean;
  progress?: (line: string) => void;
}

export interface Survey {
  files: Files;
  read(path: string): Content;
  ties(path: string): Ties;
  /** Parses those of the files that need it. Until then, a file has no summary or definitions. */
  outline(disk: Disk, paths: readonly string[]): Promise<void>;
  summary(path: string): Summary | undefined;
  definitions(path: string): Definition[];
  /** The words that a task is matched against, which `make` works out if they are not stored. */
  terms(path: string, make: (text: string) => Uint32Array): Uint32Array;
  /** How many files had to be parsed, and whether none changed between being listed and being read. */
  outcome(): { parsed: number; steady: boolean };
  save(): void;
}

const NO_TIES: Ties = { imports: [] };
/** A walk from a few changed files may end soon. Past this many reads it will not, and the rest are fetched at once. */
const READS_ONE_BY_ONE = 4;

export function openSurvey(repo: Repo, files: Files, options: SurveyOptions = {}): Survey {
  const opened: Cache[] = [];
  const [ties, outlines, terms] = (["ties", "outlines", "terms"] as const).map((name) =>
    once(() => opened[opened.push(openCache(repo, name, options)) - 1] as Cache),
  ) as [() => Cache, () => Cache, () => Cache];
  // The same bytes read differently in another language.
  const keyOf = remembered((path: string) => `${files.ids().get(path)}.${extensionOf(path)}`);
  const outcome = { parsed: 0, steady: true };
  let reads = 0;

  function read(path: string): Content {
    const content = files.read(path);
    outcome.steady &&= content.asListed;
    return content;
  }

  function readTies(path: string): Ties {
    const language = languageOf(path);
    if (language?.ties === undefined) return NO_TIES;
    const stored = ties().get(keyOf(path));
    if (stored) return fromJson<Ties>(stored);
    if (++reads === READS_ONE_BY_ONE) {
      files.preload?.([...files.ids().keys()].filter((other) => languageOf(other)?.ties && !ties().has(keyOf(other))));
    }
    const { text, asListed } = read(path);
    const found = readCode(language, text).ties;
    ties().set(keyOf(path), JSON.stringify(found), asListed);
    return found;
  }

  return {
    files,
    read,
    ties: remembered(readTies),
    async outline(disk, paths) {
      const missing = paths.filter((path) => languageOf(path) && !outlines().has(keyOf(path)));
      if (missing.length === 0) return;
      const { readAll } = await import("./read/pool.js");
      const wanted = missing.map((path): [string, string] => [path, files.ids().get(path) ?? ""]);
      for (const [at, itsTies, outline, asListed] of await readAll(disk, wanted, options.progress)) {
        const key = keyOf(missing[at] as string);
        ties().set(key, itsTies, asListed);
        outlines().set(key, outline, asListed);
        outcome.steady &&= asListed;
      }
      outcome.parsed += missing.length;
    },
    summary(path) {
      const stored = outlines().get(keyOf(path));
      return stored && decodeSummary(stored);
    },
    definitions: remembered((path) => {
      const stored = outlines().get(keyOf(path));
      return stored ? decodeDefinitions(stored) : [];
    }),
    terms(path, make) {
      const stored = terms().get(keyOf(path));
      if (stored) return new Uint32Array(stored.buffer, stored.byteOffset, stored.length / 4);
      const { text = "", asListed } = read(path);
      const made = make(text);
      terms().set(keyOf(path), made, asListed);
      return made;
    },
    outcome: () => outcome,
    save() {
      const needed = once(() => Array.from(files.ids().keys(), keyOf));
      for (const cache of opened) cache.save(needed);
    },
  };
}
