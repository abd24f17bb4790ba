// npm run bench -- recall <notes.jsonl> <queries.jsonl>
// The share of the notes that answer a question which are among the first k recalled. A note is {id, group, text}, and
// a query {group, query, relevant}. Each group is a store of its own.
import { readFileSync } from "node:fs";
import MiniSearch from "minisearch";
import { groupBy } from "../src/core/groups.js";
import { openRepo } from "../src/git/repo.js";
import { recall } from "../src/memory/recall.js";
import { openMemory } from "../src/memory/store.js";
import { project } from "../tests/support/project.js";
import { printTable, withCleanUp } from "./measure.js";

interface Sample {
  id: string;
  group: string;
  text: string;
}
interface Asked {
  group: string;
  query: string;
  relevant: string[];
}

const DEPTHS = [5, 10];

function linesOf<T>(path: string): T[] {
  return readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export async function run([notesPath, queriesPath]: string[]): Promise<void> {
  if (!notesPath || !queriesPath) throw new Error("Give a file of notes and a file of queries");
  const queries = groupBy(linesOf<Asked>(queriesPath), ({ group }) => group);
  const shares: Record<string, number[][]> = { "`lh memory get`": [], minisearch: [] };
  for (const [group, samples] of groupBy(linesOf<Sample>(notesPath), (sample) => sample.group)) {
    await withCleanUp(async (t) => {
      const repo = project(t, {});
      // In an order of their own, so that nothing can be gained from the order of a dialogue.
      const shuffled = samples.toSorted((one, other) => one.text.length - other.text.length);
      repo.pipe(shuffled.map(({ text }) => JSON.stringify({ title: text })).join("\n"), "memory", "import", "-");
      const idOf = new Map(samples.map(({ id, text }) => [text.replace(/\s+/g, " ").trim(), id]));
      const { shown } = await openMemory(openRepo(repo.dir), { personal: false });
      const peer = new MiniSearch({ fields: ["text"] });
      peer.addAll(samples);
      for (const { query, relevant } of queries.get(group) ?? []) {
        const ours = Array.from(recall(repo.dir, shown, { query, most: 10 }).entries(), ({ title }) => idOf.get(title));
        [ours, peer.search(query).map(({ id }) => id)].forEach((ids, at) => {
          const found = (depth: number): number => relevant.filter((id) => ids.slice(0, depth).includes(id)).length;
          Object.values(shares)[at]?.push(DEPTHS.map((depth) => found(depth) / relevant.length));
        });
      }
    });
  }
  const mean = (rows: number[][], at: number): string =>
    ((100 * rows.reduce((sum, row) => sum + (row[at] ?? 0), 0)) / rows.length).toFixed(1);
  printTable("Recall, in percent", [
    ["", ...DEPTHS.map((depth) => `Top ${depth}`)],
    ...Object.entries(shares).map(([name, rows]) => [name, ...DEPTHS.map((_, at) => mean(rows, at))]),
  ]);
}
