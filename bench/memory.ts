// What memory costs, in starts of a bare Node, on generated notes of about 45 words.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { join } from "node:path";
import { seeded } from "../tests/support/stress.js";
import { inProject, type Project, printTable, ratio } from "./measure.js";

const SIZES = [100, 10_000, 100_000];
const VOCABULARY = 20_000;
const PEER = `const MiniSearch = require(process.argv[1]), index = new MiniSearch({ fields: ["title", "body"] });
index.addAll(fs.readFileSync(process.argv[2], "utf8").split("\\n").map((line, id) => ({ id, ...JSON.parse(line) })));
console.log(index.search(process.argv[3]).slice(0, 10));`;

/** Made-up words, a few common and most rare, as in real text. */
export function prose(random: () => number, words: number): string {
  const word = (): string =>
    Array.from(
      String(Math.floor(VOCABULARY ** random()) + 100),
      (digit) => "ta re mi lo ku sa ne vi po du".split(" ")[+digit],
    ).join("");
  return Array.from({ length: words }, word).join(" ");
}

export function someNotes(random: () => number, size: number): string {
  const note = (): string => JSON.stringify({ shard: "insights", title: prose(random, 8), body: prose(random, 37) });
  return Array.from({ length: size }, note).join("\n");
}

function measure(repo: Project, size: number): Record<string, number> {
  const random = seeded(size);
  repo.write({ "../notes.jsonl": someNotes(random, size) });
  const bare = (): unknown => spawnSync(process.execPath, ["-e", "0"], { env: repo.env });
  const memory = (...args: string[]): unknown => repo.json(0, "memory", ...args);
  const get = (): unknown => memory("get", "--query", prose(random, 8));
  const put = (): unknown =>
    memory("put", "--shard", "quirks", "--title", prose(random, 8), "--body", prose(random, 37));
  const peer = (): unknown => {
    const library = createRequire(import.meta.url).resolve("minisearch");
    const args = ["-e", PEER, library, join(repo.scratch, "notes.jsonl"), prose(random, 8)];
    if (spawnSync(process.execPath, args, { env: repo.env }).status !== 0) throw new Error("minisearch failed");
    return undefined;
  };
  return {
    "`import`": ratio(1, () => memory("import", "../notes.jsonl"), bare),
    "`put`": ratio(15, put, bare),
    "`get --query`": ratio(15, get, bare),
    "`context --query`": ratio(15, () => memory("context", "--query", prose(random, 8)), bare),
    "`context`": ratio(15, () => memory("context"), bare),
    "Session start hook": ratio(15, () => repo.pipe(JSON.stringify({ cwd: repo.dir }), "hook", "SessionStart"), bare),
    "Times faster than minisearch, loading included": 1 / ratio(size > 10_000 ? 1 : 5, get, peer),
    "`compact`": ratio(1, () => memory("compact"), bare),
    "`export`": ratio(1, () => memory("export"), bare),
    "`get --query`, with shards exported": ratio(9, get, bare),
  };
}

export function run(): void {
  const columns = SIZES.map((size) => inProject({ "README.md": "" }, (repo) => measure(repo, size)));
  printTable("Memory, in bare Node starts", [
    ["", ...SIZES.map((size) => `${size.toLocaleString("en")} notes`)],
    ...Object.keys(columns[0] ?? {}).map((name) => [name, ...columns.map((column) => `${column[name]?.toFixed(1)}x`)]),
  ]);
}
