// How far lh graph and dependency-cruiser agree on which file imports which. FOLDER=<checkout> compares that instead.
import { execFileSync } from "node:child_process";
import { CLI } from "../tests/support/project.js";
import { copyCorpus, inCorpus } from "./map/corpora.js";
import { installPeers } from "./map/peers.js";
import { printTable } from "./measure.js";

interface Cruised {
  modules: { source: string; dependencies: { resolved: string; couldNotResolve: boolean; coreModule: boolean }[] }[];
}

const MOST_LISTED = 30;

function compare(name: string, cwd: string, cruiser: string): string[] {
  const output = (...args: string[]) =>
    JSON.parse(String(execFileSync(process.execPath, args, { cwd, maxBuffer: 2 ** 30 })));
  const edges: { from: string; to: string }[] = output(CLI, "graph", "--format", "edges", "--json").edges;
  const ours = new Set(edges.map(({ from, to }) => `${from} → ${to}`));
  const theirs = new Set(
    (output(cruiser, ".") as Cruised).modules.flatMap(({ source, dependencies }) =>
      dependencies
        .filter(
          ({ couldNotResolve, coreModule, resolved }) =>
            !couldNotResolve && !coreModule && !resolved.includes("node_modules/"),
        )
        .map(({ resolved }) => `${source} → ${resolved}`),
    ),
  );
  const [onlyOurs, onlyTheirs] = [
    [...ours].filter((edge) => !theirs.has(edge)),
    [...theirs].filter((edge) => !ours.has(edge)),
  ];
  for (const edge of onlyOurs.slice(0, MOST_LISTED)) console.log(`${name}, only lh: ${edge}`);
  for (const edge of onlyTheirs.slice(0, MOST_LISTED)) console.log(`${name}, only dependency-cruiser: ${edge}`);
  const both = ours.size - onlyOurs.length;
  const agreement = (100 * both) / (ours.size + onlyTheirs.length);
  return [name, ...[both, onlyOurs.length, onlyTheirs.length].map(String), `${agreement.toFixed(2)}%`];
}

export function run(): void {
  const { cruiser } = installPeers();
  const { FOLDER } = process.env;
  const rows = FOLDER
    ? [compare("folder", FOLDER, cruiser)]
    : ["rxjs", "large-ts", "openlayers", "webpack"].map((name) =>
        inCorpus(
          (folder) => copyCorpus(name, folder),
          ({ dir }) => compare(name, dir, cruiser),
        ),
      );
  printTable("Import edges", [["", "Both", "Only lh", "Only dependency-cruiser", "Agreement"], ...rows]);
}
