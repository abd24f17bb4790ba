import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { openCache } from "../src/codemap/cache.js";
import { openRepo } from "../src/git/repo.js";
import { CLI, project } from "./support/project.js";

const FILES = { "a.ts": "export function alpha() {}\n", "b.ts": "export function beta() {}\n" };
const namesOf = (map): string[] => map.files.flatMap(({ symbols }) => symbols.map(({ name }) => name)).sort();
const parsedBy = (repo, ...flags: string[]): number => repo.json(0, "index", "--stats", ...flags).stats.parsed;
const cacheOf = (repo): string => join(repo.dir, ".git", "lh", "cache", "codemap");

test("edits and new files show at once; ignored and deleted ones do not", (t) => {
  const repo = project(t, { ...FILES, "c.ts": "export function gamma() {}\n", ".gitignore": "local.ts\n" });
  assert.deepEqual(namesOf(repo.json(0, "index")), ["alpha", "beta", "gamma"]);
  repo.git("update-index", "--assume-unchanged", "c.ts");
  repo.write({
    "a.ts": "export function omega() {}\n",
    "c.ts": "export function delta() {}\n",
    "new/d.ts": "export function fresh() {}\n",
    "local.ts": "export function ignored() {}\n",
  });
  rmSync(join(repo.dir, "b.ts"));
  assert.deepEqual(namesOf(repo.json(0, "index")), ["delta", "fresh", "omega"]);
  repo.write({ "a.ts": "export function sigma() {}\n" });
  assert.deepEqual(namesOf(repo.json(0, "index")), ["delta", "fresh", "sigma"]);
});

test("content is parsed once, across commits and worktrees", (t) => {
  const repo = project(t);
  repo.write(FILES);
  assert.equal(parsedBy(repo), 2);
  repo.commit({ "b.ts": "export function changed() {}\n" });
  assert.equal(parsedBy(repo), 1);
  repo.git("worktree", "add", "-q", "../lane");
  const lane = repo.at("../lane");
  lane.write({ "c.ts": "export function onlyInLane() {}\n" });
  assert.equal(parsedBy(lane), 1);
  assert.deepEqual(namesOf(repo.json(0, "index")), ["alpha", "changed"]);
  assert.equal(parsedBy(repo, "--force"), 2);
});

test("a damaged or unwritable cache changes nothing in the answer", (t) => {
  const repo = project(t, FILES);
  const answer = () => repo.lh("index", "--task", "beta").stdout;
  const expected = answer();
  assert.match(expected, /^b\.ts\n/);
  const damages = [(text: string) => text.replaceAll("beta", "zeta"), (text: string) => text.slice(0, 5)];
  for (const damage of damages) {
    for (const name of readdirSync(cacheOf(repo))) {
      const path = join(cacheOf(repo), name);
      writeFileSync(path, damage(readFileSync(path, "latin1")), "latin1");
    }
    assert.equal(answer(), expected);
  }
  assert.equal(parsedBy(repo), 0);
  rmSync(cacheOf(repo), { recursive: true });
  writeFileSync(cacheOf(repo), "not a folder");
  assert.equal(answer(), expected);
});

test("racing first runs, each on several threads, print the same bytes and leave a whole cache", async (t) => {
  const padding = `// ${"padding ".repeat(20)}\n`.repeat(400);
  const entries = Array.from({ length: 30 }, (_, n) => [`f${n}.ts`, `${padding}export function f${n}() {}\n`]);
  const repo = project(t, Object.fromEntries(entries));
  const run = () => promisify(execFile)(process.execPath, [CLI, "index"], { cwd: repo.dir, env: repo.env });
  const outputs = (await Promise.all([run(), run(), run()])).map(({ stdout }) => stdout);
  assert.equal(new Set(outputs).size, 1);
  assert.equal(outputs[0].match(/^401 f\d+\(\)$/gm)?.length, 30);
  assert.equal(parsedBy(repo, "--budget", "50"), 0);
});

test("the cache drops its oldest entries rather than grow", (t) => {
  const checkout = project(t);
  const repo = openRepo(checkout.dir);
  for (let n = 0; n < 30; n++) {
    const cache = openCache(repo, "answers");
    cache.set(`key${n}`, Buffer.alloc(100_000));
    cache.save();
  }
  assert.ok(statSync(join(cacheOf(checkout), "answers")).size < 700_000);
  assert.ok(openCache(repo, "answers").get("key28"));
  assert.equal(openCache(repo, "answers").get("key0"), undefined);
});

test("after each kind of edit the stored ranking gives what a fresh one does", (t) => {
  const repo = project(t, {
    ...FILES,
    "c.ts": 'import { later } from "./all.js";\n',
    "all.ts": 'export * from "./b.js";\n',
  });
  const edits = [
    { "a.ts": `\n${FILES["a.ts"]}export function unused() {}\n` },
    { "b.ts": `${FILES["b.ts"]}export function later() {}\n` },
    { "c.ts": 'import { alpha } from "@shop/a";\n' },
    { "tsconfig.json": '{ "compilerOptions": { "paths": { "@shop/*": ["./none/*"] } } }' },
    { "tsconfig.json": '{ "compilerOptions": { "paths": { "@shop/*": ["./*"] } } }' },
  ];
  repo.lh("index");
  for (const edit of edits) {
    repo.write(edit);
    assert.equal(repo.lh("index").stdout, repo.lh("index", "--force").stdout);
  }
});
