// The structural gate: what the change adds to the import graph, judged by the rules at the base.
import { filesOfTree } from "../codemap/files.js";
import { hasImports } from "../codemap/graph/graph.js";
import { inspect } from "../codemap/graph/inspect.js";
import { parseManifest, readManifest } from "../codemap/graph/manifest.js";
import { keyOf } from "../codemap/graph/rules.js";
import { violationsOf } from "../codemap/graph/violations.js";
import { steersResolution } from "../codemap/roles.js";
import type { GraphConfig } from "../core/config-schema.js";
import { MANIFEST_PATH } from "../core/paths.js";
import { count } from "../core/text.js";
import { originsBetween } from "../git/trees.js";
import { hold } from "./findings.js";
import type { Court } from "./trial.js";
import type { Finding } from "./types.js";

const MOST_NOTES = 5;

export function judgeStructure(
  { bench, sides, baseTree, tree }: Court,
  config: GraphConfig,
): { findings: Finding[]; notes: string[] } {
  const { before, after, changes } = sides;
  const matters = changes.some(
    ({ path, status }) => hasImports(path) || steersResolution(path) || status === "deleted",
  );
  if (!matters) return { findings: [], notes: [] };

  const accepted = parseManifest(after(MANIFEST_PATH));
  const base = { files: filesOfTree(before), origins: () => originsBetween(bench.dir, baseTree, tree) };
  const { graph, breaches, all } = inspect(bench.repo, bench.dir, config, filesOfTree(after), base);
  // Writing down what the base already did weakens nothing.
  const fresh = new Set(breaches);
  const harmless = new Set([
    ...readManifest(before(MANIFEST_PATH)).accepted,
    ...all.filter((breach) => !fresh.has(breach)).map(keyOf),
  ]);
  const added = [...accepted].filter((key) => !harmless.has(key));
  const holds =
    added.length > 0
      ? [
          hold(
            "graph-manifest",
            `accepts ${count(added.length, "more import")} against the rules`,
            MANIFEST_PATH,
            added,
          ),
        ]
      : [];
  const violations = violationsOf(
    graph,
    breaches.filter((breach) => !accepted.has(keyOf(breach))),
  );
  const warnings = violations.filter(({ severity }) => severity === "warn");
  const more = warnings.length - MOST_NOTES;
  return {
    findings: [
      ...violations
        .filter(({ severity }) => severity === "error")
        .map(
          ({ rule, file, line, message }): Finding => ({
            verdict: "fail",
            check: "graph",
            rule,
            file,
            line,
            message: `${rule}: ${message}`,
          }),
        ),
      ...holds,
    ],
    notes: [
      ...warnings.slice(0, MOST_NOTES).map(({ file, line, message }) => `${file}:${line} ${message}`),
      ...(more > 0 ? [`${count(more, "more warning")} from lh graph --base ${bench.base.slice(0, 12)}`] : []),
    ],
  };
}
