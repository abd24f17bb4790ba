// lh index and lh graph beside their peers, as whole processes on the same Node. CORPUS=<name> takes one corpus alone.
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, rmSync, statSync } from "node:fs";
import { extname, join } from "node:path";
import { CLI } from "../tests/support/project.js";
import { CORPORA, copyCorpus, filesBelow, inCorpus } from "./map/corpora.js";
import { installPeers } from "./map/peers.js";
import { median, type Project, printTable, timed } from "./measure.js";

const TASKS = [
  "Closing a stream twice throws an error when the buffer is empty",
  "The default timeout is ignored\nAfter setting `options.timeout`, a request that is retried waits for ever.",
  "Add a way to list the keys of a cache, sorted by when they were last used",
  "Wrong result for negative numbers\n```\nparse('-0.5') // gives 0\n```\nI expected -0.5, as the docs say.",
  "Memory grows when a listener is removed while events are being sent",
];
const NEW_FUNCTION: Record<string, (name: string) => string> = {
  ".py": (name) => `def ${name}():\n    return 1`,
  ".go": (name) => `func ${name}() int { return 1 }`,
  ".rs": (name) => `pub fn ${name}() -> i32 { 1 }`,
};
const NEW_IMPORT: Record<string, (name: string) => string> = {
  ".py": (name) => `import ${name}`,
  ".rs": (name) => `use ${name};`,
};
/** Has the process write its peak memory in KiB, its threads included, as it exits. */
const REPORT_MEMORY = `data:text/javascript,import{writeFileSync as w}from"node:fs";process.on("exit",()=>w(process.env.PEAK,""+process.resourceUsage().maxRSS))`;

type Command = readonly string[];

function tools(repo: Project) {
  const peak = join(repo.scratch, "peak");
  const start = (command: Command): void => {
    const options = { cwd: repo.dir, env: { ...repo.env, PEAK: peak }, maxBuffer: Number.POSITIVE_INFINITY };
    const { status, stderr } = spawnSync(process.execPath, command, options);
    if (status !== 0) throw new Error(`${command.join(" ")} failed: ${stderr}`);
  };
  const forget = (): void => {
    for (const cache of [".git/lh", ".codegraph"]) rmSync(join(repo.dir, cache), { recursive: true, force: true });
  };
  /** The median milliseconds of each command. They take turns, so that a busy moment slows them all. */
  const race = (
    rounds: number,
    commands: (round: number) => Command[],
    prepare = (_: number): void => {},
  ): number[] => {
    const times = Array.from({ length: rounds }, (_, round) => {
      prepare(round);
      return commands(round).map((command) => timed(() => start(command)));
    });
    return commands(0).map((_, at) => median(times.map((round) => round[at] as number)));
  };
  const memoryOf = (command: Command): number => {
    forget();
    start(["--import", REPORT_MEMORY, ...command]);
    return Number(readFileSync(peak, "utf8")) / 1024;
  };
  return { start, forget, race, memoryOf };
}

function measure(repo: Project, peers: ReturnType<typeof installPeers>): Record<string, string> {
  const { start, forget, race, memoryOf } = tools(repo);
  const files = filesBelow(repo.dir);
  const bySize = [...files].sort((one, other) => statSync(one).size - statSync(other).size);
  const edited = bySize[Math.floor(files.length / 2)] as string;
  const [index, graph, build] = [
    [CLI, "index"],
    [CLI, "graph"],
    [peers.codegraph, "build"],
  ] as [Command, Command, Command];
  const repomix = [peers.repomix, "--compress", "--quiet", "--output", join(repo.scratch, "packed.xml")];
  const cruise = /\.[jt]sx?$/.test(edited) ? [[peers.cruiser, "."]] : [];
  const faster = ([ours = 0, ...theirs]: number[]): string =>
    `${(Math.min(...theirs) / ours).toFixed(1)}x (${Math.round(ours)} ms)`;
  const edit = (round: number): void => {
    const write = NEW_FUNCTION[extname(edited)] ?? ((name: string) => `function ${name}() { return 1; }`);
    appendFileSync(edited, `\n${write(`added${round}`)}\n`);
  };
  const addImport = (round: number): void => {
    const write = NEW_IMPORT[extname(edited)] ?? ((name: string) => `import "${name}";`);
    appendFileSync(edited, `\n${write(`added${round}`)}\n`);
  };

  const cold = race(files.length < 500 ? 15 : 5, () => [index, build, repomix], forget);
  const [unchanged, repomixAgain] = [race(15, () => [index, build]), race(1, () => [repomix])];
  const afterEdit = race(9, () => [index, build], edit);
  const afterImport = race(9, () => [index, build], addImport);
  const [firstTask = 0] = race(1, () => [[...index, "--task", "Start"]]);
  const [task = 0, bare = 0] = race(15, (round) => [
    [...index, "--task", `${TASKS[round % TASKS.length]} ${round}`],
    ["-e", "0"],
  ]);
  const [ourGraph = 0, built = 0, asked = 0, ...cruised] = race(
    3,
    () => [graph, build, [peers.codegraph, "cycles"], ...cruise],
    forget,
  );
  start(graph);
  const [warmGraph = 0] = race(9, () => [graph]);
  const [ourMemory = 0, ...theirMemory] = [index, build, repomix].map(memoryOf);
  return {
    "Files, MB": `${files.length}, ${(files.reduce((sum, path) => sum + statSync(path).size, 0) / 1e6).toFixed(1)}`,
    "Index, cold": faster(cold),
    "Index, unchanged": faster([...unchanged, ...repomixAgain]),
    "Index, one edit": faster([...afterEdit, ...repomixAgain]),
    "Index, one edit that adds an import": faster([...afterImport, ...repomixAgain]),
    "Graph, cold": faster([ourGraph, built + asked, ...cruised]),
    "Graph unchanged, in Node starts": (warmGraph / bare).toFixed(1),
    "First task, in Node starts": (firstTask / bare).toFixed(1),
    "Later tasks, in Node starts": (task / bare).toFixed(1),
    "Peak MiB; least of the peers": `${Math.round(ourMemory)}; ${Math.round(Math.min(...theirMemory))}`,
  };
}

/** Each copy's files differ from the others', so that none is served from another's cache entry. */
function copies(count: number): (folder: string) => void {
  return (folder) => {
    for (let copy = 0; copy < count; copy++) {
      copyCorpus("large-ts", join(folder, `copy${copy}`));
      for (const path of filesBelow(join(folder, `copy${copy}`))) appendFileSync(path, `\n// ${copy}\n`);
    }
  };
}

function measureGrowth(): void {
  const [one = [], ten = []] = [1, 10].map((count) =>
    inCorpus(copies(count), (repo) => {
      const { forget, race, memoryOf } = tools(repo);
      const cold = (command: string): number[] => race(3, () => [[CLI, command]], forget);
      const [graph, index] = [cold("graph"), cold("index")];
      const task = race(5, (round) => [[CLI, "index", "--task", TASKS[round] as string]]);
      return [...index, ...graph, ...task, ...race(5, () => [[CLI, "index"]]), memoryOf([CLI, "index"])];
    }),
  );
  printTable("Ten copies of large-ts against one", [
    ["Index, cold", "Graph, cold", "Later tasks", "Index, unchanged", "Peak memory"],
    ten.map((figure, at) => `${(figure / (one[at] as number)).toFixed(1)}x`),
  ]);
}

export function run(): void {
  const peers = installPeers();
  const names = Object.keys(CORPORA).filter((name) => name === (process.env.CORPUS ?? name));
  const columns = names.map((name) =>
    inCorpus(
      (folder) => copyCorpus(name, folder),
      (repo) => measure(repo, peers),
    ),
  );
  const rows = Object.keys(columns[0] ?? {}).map((row) => [row, ...columns.map((column) => column[row] ?? "")]);
  printTable("Times faster than the fastest peer", [["", ...names], ...rows]);
  if (process.env.CORPUS === undefined) measureGrowth();
}
