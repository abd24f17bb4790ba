// Breaches as a reader wants them: all the imports on one cycle are one violation.
import type { Severity } from "../../core/config-schema.js";
import { groupBy } from "../../core/groups.js";
import { count, oneLine } from "../../core/text.js";
import { breadthFirst, wayBack } from "./cycles.js";
import type { Graph } from "./graph.js";
import { type Breach, CYCLES, keyOf, successors, UNRESOLVED } from "./rules.js";

export interface Violation {
  rule: string;
  severity: Severity;
  file: string;
  line: number;
  /** The shortest path from `file`, each importing the next. In a cycle, the last imports the first. */
  files: string[];
  message: string;
}

/** A knot of a hundred files holds more cycles than anyone will read. */
const MOST_CYCLES_PER_KNOT = 10;
/** The shortest are picked from among this many. */
const MOST_SEARCHES_PER_KNOT = 50;
const LONGEST_PATH_SHOWN = 12;

function describePath(path: readonly string[]): string {
  const hidden = path.length - LONGEST_PATH_SHOWN;
  const shown = hidden > 1 ? [...path.slice(0, LONGEST_PATH_SHOWN - 2), `(${hidden} more)`, ...path.slice(-2)] : path;
  return shown.map((file) => oneLine(file, 300)).join(" → ");
}

function violationOf({ rule, severity, from, line }: Breach, files: string[], message: string): Violation {
  return { rule, severity, file: from, line, files, message };
}

function cyclesOf(graph: Graph, knot: readonly Breach[], next: (node: string) => readonly string[]): Violation[] {
  const covered = new Set<string>();
  const found: { breach: Breach; cycle: string[] }[] = [];
  const keysOn = (cycle: readonly string[]): string[] =>
    cycle.map((from, at) => keyOf({ rule: CYCLES, from, to: cycle[(at + 1) % cycle.length] ?? "" }));
  for (const breach of knot) {
    if (covered.has(keyOf(breach)) || found.length === MOST_SEARCHES_PER_KNOT) continue;
    const { from, to } = breach;
    const cycle = [
      from,
      ...wayBack(breadthFirst([to], next, from), from)
        .slice(1)
        .reverse(),
    ];
    for (const key of keysOn(cycle)) covered.add(key);
    found.push({ breach, cycle });
  }
  const shown = found.sort((one, other) => one.cycle.length - other.cycle.length).slice(0, MOST_CYCLES_PER_KNOT);
  const onShown = new Set(shown.flatMap(({ cycle }) => keysOn(cycle)));
  const rest = knot.filter((breach) => !onShown.has(keyOf(breach))).length;
  return shown.map(({ breach, cycle }, at) => {
    const files = cycle.filter((node) => graph.filesOf(node)[0] === node);
    const more = rest > 0 && at === shown.length - 1 ? `; ${count(rest, "more import")} in this knot of cycles` : "";
    return violationOf(breach, files, `${breach.why}: ${describePath([...files, breach.from])}${more}`);
  });
}

/** Of the imports on a cycle, the one that comes first in `breaches` is blamed. */
export function violationsOf(graph: Graph, breaches: readonly Breach[]): Violation[] {
  const next = successors(graph, (edge) => edge.makesCycle);
  const violations = [...groupBy(breaches, ({ knot }) => knot)].flatMap(([knot, group]) =>
    knot !== undefined
      ? cyclesOf(graph, group, next)
      : group.map((breach) => {
          const { rule, from, through = [], to, why } = breach;
          if (rule === UNRESOLVED) return violationOf(breach, [from], `${why}: ${oneLine(to, 300)}`);
          const path = [from, ...through, to];
          return violationOf(breach, path, `${why}: ${describePath(path)}`);
        }),
  );
  return violations.sort((one, other) => Number(other.severity === "error") - Number(one.severity === "error"));
}
