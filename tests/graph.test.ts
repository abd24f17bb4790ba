import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { breadthFirst, components } from "../src/codemap/graph/cycles.js";
import { project } from "./support/project.js";

const CONFIG = ".agents/harness.config.json";
const MANIFEST = ".agents/graph-manifest.json";
const importing = (...names: string[]): string => names.map((name) => `import "${name}.js";\n`).join("");
const configured = (graph: object) => ({
  [CONFIG]: JSON.stringify({ checks: [{ name: "ok", run: "git --version" }], graph }),
});
const found = (report): string[] =>
  report.violations.map(({ rule, line, files }) => `${rule} ${line} ${files.join(" ")}`);

const LOOP = { "a.ts": importing("./b"), "b.ts": `\n${importing("./c")}`, "c.ts": importing("./a") };

test("a cycle is a warning unless set, with its file, line and shortest path", (t) => {
  const repo = project(t, LOOP);
  assert.match(
    repo.lh("graph").stdout,
    /^warn a\.ts:1 \[cycles\] import cycle: a\.ts → b\.ts → c\.ts → a\.ts\n0 errors, 1 warning/,
  );
  assert.equal(repo.lh("graph").status, 0);
  assert.equal(repo.lh("graph", "--severity", "warn").status, 1);
  repo.write(configured({ cycles: "error" }));
  assert.equal(repo.at(".agents").lh("graph").status, 1);
  repo.write({ "c.ts": 'import type { A } from "./a.js";\n' });
  assert.deepEqual(repo.json(0, "graph").violations, []);
  repo.write({ ...LOOP, ...configured({ cycles: "off" }) });
  assert.deepEqual(repo.json(0, "graph").violations, []);
});

test("layers, forbidden files and packages, and ways round through other files", (t) => {
  const rules = [
    { name: "layers", layers: ["cli", ["api", "jobs"], "core"] },
    {
      name: "pure",
      from: "core/**",
      forbid: ["db/**", "!db/types.ts"],
      packages: ["fs"],
      indirect: true,
      severity: "warn",
    },
    { name: "slip", from: "kore/**", forbid: "db" },
  ];
  const repo = project(t, {
    ...configured({ rules }),
    "cli/main.ts": importing("../api/a", "../core/c"),
    "api/a.ts": importing("../jobs/j"),
    "jobs/j.ts": '\nimport type { X } from "../cli/main.js";',
    "core/c.ts": `${importing("../db/types", "../util")}import "node:fs/promises"; import "fs-extra";`,
    "util.ts": importing("./db/pool"),
    "db/pool.ts": "",
    "db/types.ts": "",
  });
  assert.deepEqual(found(repo.json(1, "graph")), [
    "layers 2 jobs/j.ts cli/main.ts",
    "pure 2 core/c.ts util.ts db/pool.ts",
    "pure 3 core/c.ts node:fs/promises",
  ]);
  assert.match(repo.lh("graph").stderr, /Rule slip: no file matches kore/);
});

test("--base shows what is new, blames the import that was added, and forgives a move", (t) => {
  const repo = project(t, {
    ...LOOP,
    "d.ts": importing("./e", "./gone"),
    "e.ts": "",
    "f.ts": "",
    "z.ts": importing("./f"),
  });
  const news = () => found(repo.json(0, "graph", "--base", "HEAD"));
  repo.write({ "a.ts": `// Moved down.\n${LOOP["a.ts"]}` });
  assert.deepEqual(news(), []);
  repo.write({ "e.ts": importing("./d"), "b.ts": LOOP["b.ts"] + importing("./a") });
  assert.deepEqual(news().sort(), ["cycles 1 e.ts d.ts", "cycles 3 b.ts a.ts"]);
  repo.git("checkout", ".");
  repo.git("mv", "b.ts", "moved.ts");
  repo.write({ "a.ts": importing("./moved") });
  rmSync(join(repo.dir, "f.ts"));
  assert.deepEqual(news(), ["unresolved 1 z.ts"]);
  assert.match(repo.lh("graph", "--base", "nowhere").stderr, /No commit is called nowhere\nhint: /);
});

test("--fix-manifest accepts today's violations and no later one", (t) => {
  const repo = project(t, { ...LOOP, ...configured({ cycles: "error" }) });
  repo.json(0, "graph", "--fix-manifest");
  assert.deepEqual(JSON.parse(repo.read(MANIFEST)).accepted, {
    cycles: { "a.ts": ["b.ts"], "b.ts": ["c.ts"], "c.ts": ["a.ts"] },
  });
  assert.equal(repo.json(0, "graph").accepted, 3);
  repo.write({ "a.ts": importing("./b", "./c") });
  assert.deepEqual(found(repo.json(1, "graph")), ["cycles 2 a.ts c.ts"]);
  repo.write({ "c.ts": "" });
  assert.match(repo.lh("graph").stdout, /3 accepted imports can go/);
  repo.write({ [MANIFEST]: '{ "accepted": [' });
  assert.match(repo.lh("graph").stderr, /graph-manifest.json: line 1: not valid JSON.*\nhint: /);
});

test("lh check fails on a new error, notes a new warning, and cannot be talked out of its rules", (t) => {
  const graph = { rules: [{ name: "leaf", from: "core", forbid: "cli" }] };
  const repo = project(t, {
    ...configured(graph),
    "core/old.ts": importing("../cli/a"),
    "cli/a.ts": "",
    "cli/b.ts": "",
  });
  repo.write({ "cli/b.ts": importing("./gone") });
  assert.match(repo.json(0, "check").notes[0], /cli\/b.ts:1 no such file/);
  repo.write({ "core/new.ts": `\n${importing("../cli/b")}` });
  const { findings } = repo.json(1, "check");
  assert.deepEqual(
    findings.map(({ rule, file, line }) => [rule, file, line]),
    [["leaf", "core/new.ts", 2]],
  );
  repo.write(configured({}));
  assert.equal(repo.json(1, "check").verdict, "fail");
  repo.write(configured(graph));
  repo.json(0, "graph", "--fix-manifest");
  assert.equal(repo.json(3, "check").findings[0].rule, "graph-manifest");
});

test("a rule with parts missing is refused by name", (t) => {
  const repo = project(t, configured({ rules: [{ name: "half", from: "src" }], cycles: "fatal" }));
  const { status, stderr } = repo.lh("graph");
  assert.equal(status, 2);
  assert.match(stderr, /graph.cycles: .*graph.rules.0: needs either layers/);
});

test("the drawing counts imports between folders, marks broken rules, and keeps a folder's name as text", (t) => {
  const repo = project(t, {
    ...configured({ rules: [{ name: "leaf", from: "core", forbid: "(a)]" }] }),
    "(a)]/a.ts": importing("../core/b", "../core/c"),
    "(a)]/d.ts": "",
    "core/b.ts": importing("../(a)]/d"),
    "core/c.ts": "",
  });
  const lines = [
    "flowchart TD",
    'f0["#40;a#41;#93;"]',
    'f1["core"]',
    "f0 -->|2| f1",
    "f1 -->|1| f0",
    "linkStyle 1 stroke:#d33,stroke-width:2px",
  ];
  assert.equal(repo.lh("graph", "--format", "mermaid").stdout, `${lines.join("\n  ")}\n`);
});

test("two nodes share a component exactly when each reaches the other, however long the chain", () => {
  const graphs = fc.array(fc.array(fc.nat(7).map(String), { maxLength: 3 }), { minLength: 8, maxLength: 8 });
  const property = fc.property(graphs, (targets) => {
    const nodes = Object.keys(targets);
    const next = (node: string): string[] => targets[node];
    const numbers = components(nodes, next);
    const reaches = (from: string, to: string): boolean => breadthFirst([from], next).has(to);
    for (const a of nodes)
      for (const b of nodes) assert.equal(numbers.get(a) === numbers.get(b), reaches(a, b) && reaches(b, a));
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
  const ring = components(["0"], (node) => [String((Number(node) + 1) % 100_000)]);
  assert.equal(new Set(ring.values()).size, 1);
});

test("a renamed package or a file split off is no new violation, but a copy is", (t) => {
  const loop = (name: string) => ({
    [`${name}/a.py`]: `from ${name}.b import x\n`,
    [`${name}/b.py`]: `from ${name}.a import y\n`,
  });
  const old = `${importing("../cli")}export const long = "${"enough ".repeat(20)}";\n`;
  const rules = [{ name: "leaf", from: "core", forbid: "cli.ts" }];
  const repo = project(t, {
    ...configured({ cycles: "error", rules }),
    ...loop("m"),
    "core/old.ts": old,
    "cli.ts": "",
  });
  repo.git("rm", "-rq", "m");
  repo.write({ ...loop("n"), "core/new.ts": old, "core/old.ts": 'export * from "./new.js";\n' });
  assert.equal(repo.json(0, "check").verdict, "pass");
  repo.json(0, "graph", "--fix-manifest");
  assert.equal(repo.json(0, "check").verdict, "pass");
  rmSync(join(repo.dir, MANIFEST));
  repo.write({ "core/old.ts": `${old}// Kept.\n` });
  assert.equal(repo.json(1, "check").verdict, "fail");
});

test("forbidden packages are matched as each language spells them", (t) => {
  const rules = [{ name: "pure", from: "**", packages: ["@aws-sdk/*", "google.cloud", "std::fs", "serde-json"] }];
  const repo = project(t, {
    ...configured({ rules }),
    "a.ts": 'import "@aws-sdk/client-s3"; import "@aws/other";',
    "b.py": "from google import cloud\nimport google.auth",
    "c.rs": "use serde_json::Value;\nfn f() { std::fs::read(); std::fmt::format(); }",
  });
  assert.deepEqual(
    repo.json(1, "graph").violations.map(({ file, line }) => `${file}:${line}`),
    ["a.ts:1", "b.py:1", "c.rs:1", "c.rs:2"],
  );
});
