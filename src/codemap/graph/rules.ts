// Pure: a graph and the config give every import that breaks a rule.
import type { GraphConfig, Severity } from "../../core/config-schema.js";
import { globMatcher } from "../../core/globs.js";
import { addTo } from "../../core/groups.js";
import { remembered } from "../../core/once.js";
import type { Import } from "../languages/language.js";
import { breadthFirst, components, type Next, wayBack } from "./cycles.js";
import type { Edge, Graph } from "./graph.js";

type Rule = GraphConfig["rules"][number];

/** One import that breaks one rule. It is known by `rule`, `from` and `to`, so moving its line changes nothing. */
export interface Breach {
  rule: string;
  severity: Severity;
  from: string;
  /** A file or a Go package; the specifier when it leads outside or nowhere. */
  to: string;
  line: number;
  why: string;
  /** The files between the two. */
  through?: string[];
  /** Where the file of an unresolved import would be. */
  expected?: string;
  /** Numbers the knot of cycles that the import is part of. */
  knot?: number;
}

export const CYCLES = "cycles";
export const UNRESOLVED = "unresolved";

export function keyOf({ rule, from, to }: Pick<Breach, "rule" | "from" | "to">): string {
  return `${rule}\0${from}\0${to}`;
}

/** A package leads to its files. */
export function successors(graph: Graph, counts: (edge: Edge) => boolean): Next {
  return remembered((node) =>
    node.endsWith("/") ? graph.filesOf(node) : graph.edgesFrom(node).flatMap((edge) => (counts(edge) ? edge.to : [])),
  );
}

type Found = Omit<Breach, "rule" | "severity">;

function cycles(graph: Graph, starts: readonly string[]): Found[] {
  const knots = components(
    starts,
    successors(graph, (edge) => edge.makesCycle),
  );
  return [...knots].flatMap(([node, knot]) =>
    graph
      .edgesFrom(node)
      .filter(({ to, makesCycle }) => makesCycle && knots.get(to) === knot)
      .map(({ from, to, line }) => ({ from, to, line, why: "import cycle", knot })),
  );
}

function unresolved(graph: Graph, from: string): Found[] {
  return graph.linksOf(from).flatMap(({ entry: { specifier, line }, targets }) =>
    targets
      .filter(({ missing }) => missing)
      .map(({ path, label = specifier }) => ({
        from,
        to: label,
        line,
        why: "no such file",
        expected: path,
      })),
  );
}

function layered(graph: Graph, starts: readonly string[], layers: NonNullable<Rule["layers"]>): Found[] {
  const matchers = layers.map((globs) => globMatcher([globs].flat()));
  const layerOf = remembered((path: string) => matchers.findIndex((matches) => graph.filesOf(path).some(matches)));
  const nameOf = (path: string): string => [layers[layerOf(path)]].flat().join(", ");
  return starts
    .filter((from) => layerOf(from) > 0)
    .flatMap((from) => graph.edgesFrom(from))
    .filter(({ from, to }) => layerOf(to) >= 0 && layerOf(to) < layerOf(from))
    .map(({ from, to, line }) => ({ from, to, line, why: `${nameOf(from)} is below ${nameOf(to)}` }));
}

/** For each file outside `isRestricted` that leads to a forbidden one, its next step on a shortest way there. */
function waysTo(
  graph: Graph,
  isForbidden: (path: string) => boolean,
  isRestricted: (path: string) => boolean,
): Map<string, string | undefined> {
  const next = successors(graph, () => true);
  const importers = new Map<string, string[]>();
  for (const node of breadthFirst(graph.importers(), next).keys()) {
    if (!isRestricted(node)) for (const target of next(node)) addTo(importers, target, node);
  }
  return breadthFirst([...importers.keys()].filter(isForbidden), (node) => importers.get(node) ?? []);
}

/** A name covers all that is below it, however the language spells the way there. `*` stands for anything. */
function packageMatcher(packages: readonly string[]): (entry: Import) => boolean {
  const plain = (name: string): string => name.replace(/^node:/, "").replaceAll("_", "-");
  const sources = packages.map((name) =>
    plain(name)
      .replace(/[^\w*]/g, "\\$&")
      .replace(/\*+/g, ".*"),
  );
  const pattern = new RegExp(`^(?:${sources.join("|")})(?:$|[/.:])`);
  // In Python, `from google import cloud` imports google.cloud.
  return ({ specifier, names }) =>
    packages.length > 0 && ["", ...names].some((name) => pattern.test(plain(`${specifier}.${name}`)));
}

function forbidden(
  graph: Graph,
  starts: readonly string[],
  { from = [], forbid = [], packages = [], indirect }: Rule,
): Found[] {
  const isRestricted = globMatcher([from].flat());
  const matches = globMatcher([forbid].flat());
  const isForbidden = remembered((path: string) => graph.filesOf(path).some(matches));
  const ways = indirect ? waysTo(graph, isForbidden, isRestricted) : new Map();
  const isBarred = packageMatcher(packages);
  const why = "forbidden import";

  return starts.filter(isRestricted).flatMap((file) => [
    ...graph
      .edgesFrom(file)
      .filter(({ to }) => to !== file && (isForbidden(to) || ways.has(to)))
      .map(({ to, line }) => {
        const way = isForbidden(to) ? [to] : wayBack(ways, to);
        return { from: file, to: way.at(-1) ?? to, line, why, through: way.slice(0, -1) };
      })
      .sort((one, other) => one.through.length - other.through.length),
    ...graph
      .linksOf(file)
      .filter(({ entry, targets }) => targets.length === 0 && isBarred(entry))
      .map(({ entry }) => ({ from: file, to: entry.specifier, line: entry.line, why })),
  ]);
}

/** The breaches of the `starts`, and all cycles that they reach. */
export function findBreaches(graph: Graph, config: GraphConfig, starts: readonly string[]): Breach[] {
  const breaches = new Map<string, Breach>();
  const apply = (rule: string, severity: Severity, find: () => Found[]): void => {
    for (const found of severity === "off" ? [] : find()) {
      const breach = { rule, severity, ...found };
      if (!breaches.has(keyOf(breach))) breaches.set(keyOf(breach), breach);
    }
  };
  for (const rule of config.rules) {
    apply(rule.name, rule.severity, () =>
      rule.layers ? layered(graph, starts, rule.layers) : forbidden(graph, starts, rule),
    );
  }
  apply(CYCLES, config.cycles, () => cycles(graph, starts));
  apply(UNRESOLVED, config.unresolved, () => starts.flatMap((from) => unresolved(graph, from)));
  return [...breaches.values()];
}

/** A glob with a slip in it would make a rule that cannot fail. */
export function idleGlobs({ rules }: GraphConfig, paths: readonly string[]): string[] {
  return rules.flatMap(({ name, from, forbid, layers = [] }) =>
    [from, forbid, ...layers]
      .flatMap((globs) => (globs === undefined ? [] : [[globs].flat()]))
      .filter((globs) => !paths.some(globMatcher(globs)))
      .map((globs) => `Rule ${name}: no file matches ${globs.join(", ")}`),
  );
}
