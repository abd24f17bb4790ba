// Reads one state of the repository, and maybe the base of a change to it, and says what breaks the rules.
import type { GraphConfig } from "../../core/config-schema.js";
import { globMatcher } from "../../core/globs.js";
import type { Repo } from "../../git/repo.js";
import type { Files } from "../files.js";
import { steersResolution } from "../roles.js";
import { openSurvey, type Survey } from "../survey.js";
import { withoutExcused } from "./absent.js";
import { type Graph, hasImports, openGraph } from "./graph.js";
import { type Breach, findBreaches, keyOf, UNRESOLVED } from "./rules.js";

export interface Base {
  files: Files;
  /** The new path of each file that the change moved, by its old one. */
  renames(): ReadonlyMap<string, string>;
}

export interface Inspection {
  graph: Graph;
  /** With a base, only the new ones. */
  breaches: Breach[];
  survey: Survey;
}

interface Difference {
  changed: string[];
  added: boolean;
  deleted: boolean;
}

function differenceBetween(before: ReadonlyMap<string, string>, after: ReadonlyMap<string, string>): Difference {
  const changed: string[] = [];
  for (const [path, id] of after) if (before.get(path) !== id) changed.push(path);
  const added = changed.filter((path) => !before.has(path)).length;
  return { changed, added: added > 0, deleted: before.size + added > after.size };
}

/** The files whose imports the change can have made wrong. A new cycle passes through one of them. */
function suspects(graph: Graph, { rules }: GraphConfig, { changed, added, deleted }: Difference): readonly string[] {
  // In Rust and Java, an edit to one file can change what another's imports mean.
  const isLocal = (path: string): boolean => !steersResolution(path) && !/\.(?:rs|java)$/.test(path);
  const reachesFar = deleted || (added && rules.length > 0) || rules.some(({ indirect }) => indirect);
  return reachesFar || !changed.every(isLocal) ? graph.importers() : changed.filter(hasImports);
}

/** Leaves out what the base had too, even under another path. The imports that the change wrote come first. */
function newerThan(
  old: Graph,
  config: GraphConfig,
  breaches: readonly Breach[],
  renames: ReadonlyMap<string, string>,
): Breach[] {
  const origins = new Map(Array.from(renames, ([was, is]) => [is, was]));
  const packageOf = (path: string): string => `${path.slice(0, path.lastIndexOf("/"))}/`;
  for (const [was, is] of renames) if (is.endsWith(".go")) origins.set(packageOf(is), packageOf(was));
  const origin = (path: string): string => origins.get(path) ?? path;
  const starts = [...new Set(breaches.map(({ from }) => origin(from)))];
  const known = new Set<string>();
  for (const breach of findBreaches(old, config, starts)) {
    known.add(keyOf(breach));
    // A move rewrites a relative specifier, but not where it points.
    if (breach.rule === UNRESOLVED) known.add(keyOf({ ...breach, to: breach.expected ?? "" }));
  }
  const isKnown = ({ rule, from, to, expected = to }: Breach): boolean =>
    [to, origin(to), expected].some((one) => known.has(keyOf({ rule, from: origin(from), to: one })));
  const wasThere = ({ from, to }: Breach): boolean =>
    old.edgesFrom(origin(from)).some((edge) => edge.makesCycle && edge.to === origin(to));
  const fresh = breaches.filter((breach) => !isKnown(breach));
  const existing = new Set(fresh.filter(wasThere));
  return [...fresh.filter((breach) => !existing.has(breach)), ...existing];
}

/** `root` is a checkout whose ignore rules apply. */
export function inspect(repo: Repo, root: string, config: GraphConfig, files: Files, base?: Base): Inspection {
  const isIgnored = globMatcher(config.ignore);
  const survey = openSurvey(repo, files);
  const graph = openGraph(survey, isIgnored);
  const difference = base && differenceBetween(base.files.ids(), files.ids());
  const starts = difference ? suspects(graph, config, difference) : graph.importers();
  let breaches = findBreaches(graph, config, starts);
  survey.save();
  if (base && difference && breaches.length > 0) {
    const before = openSurvey(repo, base.files);
    const renames = difference.added && difference.deleted ? base.renames() : new Map();
    breaches = newerThan(openGraph(before, isIgnored), config, breaches, renames);
    before.save();
  }
  return { graph, breaches: withoutExcused(root, files, breaches), survey };
}
