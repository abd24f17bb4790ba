// Reads one state of the repository, and maybe the base of a change to it, and says what breaks the rules.
import type { GraphConfig } from "../../core/config-schema.js";
import { globMatcher } from "../../core/globs.js";
import { groupBy } from "../../core/groups.js";
import type { Repo } from "../../git/repo.js";
import type { Files } from "../files.js";
import { folderOf, nameOf } from "../paths.js";
import { steersResolution } from "../roles.js";
import { openSurvey, type Survey } from "../survey.js";
import { withoutExcused } from "./absent.js";
import { type Graph, hasImports, openGraph } from "./graph.js";
import { type Breach, findBreaches, keyOf } from "./rules.js";

export interface Base {
  files: Files;
  /** Where each file that the change moved or split off came from. */
  origins(): ReadonlyMap<string, string>;
}

export interface Inspection {
  graph: Graph;
  /** With a base, only the new ones. */
  breaches: Breach[];
  /** Old or new, of the files that had to be looked at. */
  all: Breach[];
  survey: Survey;
}

interface Difference {
  /** The added ones too. */
  changed: string[];
  added: string[];
  deleted: string[];
}

function differenceBetween(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): Difference {
  const changed = [...after.keys()].filter((path) => before.get(path) !== after.get(path));
  const added = changed.filter((path) => !before.has(path));
  const anyDeleted = before.size + added.length > after.size;
  return { changed, added, deleted: anyDeleted ? [...before.keys()].filter((path) => !after.has(path)) : [] };
}

/** The files whose imports the change can have made wrong. A new cycle passes through one of them. */
function suspects(graph: Graph, { rules }: GraphConfig, { changed, added, deleted }: Difference): readonly string[] {
  // An edit to one of these can change what the imports of other files mean.
  const isLocal = (path: string): boolean => !steersResolution(path) && !/\.(?:rs|java)$|__init__\.py$/.test(path);
  const reachesFar =
    deleted.length > 0 || (added.length > 0 && rules.length > 0) || rules.some(({ indirect }) => indirect);
  return reachesFar || !changed.every(isLocal) ? graph.importers() : changed.filter(hasImports);
}

/** git pairs files by their likeness, which a short file loses when its imports are rewritten. Its name then has to do. */
function originsOf(base: Base, { added, deleted }: Difference): Map<string, string> {
  const origins = new Map(added.length > 0 ? base.origins() : []);
  const taken = new Set(origins.values());
  const gone = groupBy(
    deleted.filter((path) => !taken.has(path)),
    nameOf,
  );
  for (const path of added) {
    const origin = origins.get(path) ?? gone.get(nameOf(path))?.shift();
    if (origin === undefined) continue;
    origins.set(path, origin);
    if (path.endsWith(".go") && deleted.includes(origin)) origins.set(`${folderOf(path)}/`, `${folderOf(origin)}/`);
  }
  return origins;
}

/** Leaves out what the base had too, even under another path. The imports that the change wrote come first. */
function newerThan(
  old: Graph,
  config: GraphConfig,
  breaches: readonly Breach[],
  origins: ReadonlyMap<string, string>,
): Breach[] {
  const origin = (path: string): string => origins.get(path) ?? path;
  // A move rewrites a relative specifier, but not where it points.
  const keysOf = ({ rule, from, to, expected = to }: Breach): string[] =>
    [to, expected].map((one) => keyOf({ rule, from, to: one }));
  const starts = [...new Set(breaches.flatMap(({ from }) => [from, origin(from)]))];
  const known = new Map(
    findBreaches(old, config, starts).flatMap((breach) => keysOf(breach).map((key) => [key, breach])),
  );
  // Each old breach answers for one, so that a copy of a file is not forgiven.
  const spent = new Set<Breach>();
  const isNew = (breach: Breach): boolean => {
    const match = keysOf(breach)
      .map((key) => known.get(key))
      .find((one) => one && !spent.has(one));
    if (match) spent.add(match);
    return match === undefined;
  };
  const fresh = breaches
    .filter(isNew)
    .filter((breach) =>
      [breach.to, origin(breach.to)].every((to) => isNew({ ...breach, from: origin(breach.from), to })),
    );
  const wasThere = ({ from, to }: Breach): boolean =>
    old.edgesFrom(origin(from)).some((edge) => edge.makesCycle && edge.to === origin(to));
  return [...fresh.filter((breach) => !wasThere(breach)), ...fresh.filter(wasThere)];
}

/** `root` is a checkout whose ignore rules apply. */
export function inspect(repo: Repo, root: string, config: GraphConfig, files: Files, base?: Base): Inspection {
  const isIgnored = globMatcher(config.ignore);
  const survey = openSurvey(repo, files);
  const graph = openGraph(survey, isIgnored);
  const difference = base && differenceBetween(base.files.ids(), files.ids());
  const starts = difference ? suspects(graph, config, difference) : graph.importers();
  const all = findBreaches(graph, config, starts);
  let breaches = all;
  survey.save();
  if (base && difference && breaches.length > 0) {
    const before = openSurvey(repo, base.files);
    breaches = newerThan(openGraph(before, isIgnored), config, all, originsOf(base, difference));
    before.save();
  }
  return { graph, all, breaches: withoutExcused(root, files, breaches), survey };
}
