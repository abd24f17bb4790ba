// A tiny real project with node:test tests, and the usual ways of setting work up in it.
import assert from "node:assert/strict";
import { join } from "node:path";
import { project } from "./project.ts";

export const CONFIG = ".agents/harness.config.json";
export const SPEC = ".agents/specs/ops/spec.md";
export const PLAN = ".agents/specs/ops/plan.dag.json";

export function source(name: string, expression: string) {
  return { [`src/${name}.js`]: `exports.${name} = (a, b) => ${expression};\n` };
}

export function testFile(name: string, body: string) {
  const head = `const assert = require("node:assert");\nconst { test, describe } = require("node:test");\n`;
  return { [`test/${name}.test.js`]: `${head}const { ${name} } = require("../src/${name}.js");\n${body}\n` };
}

export const ADD_TEST = 'test("adds two numbers", () => {\n  assert.equal(add(2, 3), 5);\n});';
export const ADD = { ...source("add", "a + b"), ...testFile("add", ADD_TEST) };
export const BROKEN_ADD = source("add", "a - b");
export const MUL = {
  ...source("mul", "a * b"),
  ...testFile("mul", 'test("multiplies", () => assert.equal(mul(2, 3), 6));'),
};
export const SUB = {
  ...source("sub", "a - b"),
  ...testFile("sub", 'test("subtracts", () => assert.equal(sub(5, 3), 2));'),
};

export function config(settings = {}) {
  // Straight to node, since npm would double the time of every check.
  return {
    [CONFIG]: JSON.stringify({
      checks: [{ name: "test", run: "node --test" }],
      sandbox: { write: ["../scripts"] },
      ...settings,
    }),
  };
}

export function scripts(entries: Record<string, string>) {
  return { "package.json": JSON.stringify({ name: "calc", scripts: entries }) };
}

export function calc(t, files = {}) {
  return project(t, { ...config(), ...ADD, "README.md": "# calc\n", ...files });
}

export const SPEC_TEXT = `---
scope: ["src/**", "test/**", "README.md"]
---
# More operations
- [ ] AC1: It multiplies. (test: multiplies)
- [ ] AC2: It subtracts. (test: subtracts)
- [ ] AC3: The README says so.
`;

export const LANES = [
  { id: "mul", title: "Multiply", scope: ["src/mul.js", "test/mul.test.js"], criteria: ["AC1"] },
  { id: "sub", title: "Subtract", scope: ["src/sub.js", "test/sub.test.js", "README.md"], criteria: ["AC2", "AC3"] },
];

export const LANE_FILES = { mul: MUL, sub: { ...SUB, "README.md": "# calc\nIt subtracts.\n" } };

export function plan(lanes: object[] = LANES) {
  return { [PLAN]: JSON.stringify({ lanes }) };
}

/** A project with an uncommitted spec and plan. */
export function specified(t, files = {}, lanes: object[] = LANES) {
  const repo = calc(t, files);
  repo.write({ [SPEC]: SPEC_TEXT, ...plan(lanes) });
  return repo;
}

export function openLane(repo, id: string, ...flags: string[]) {
  return repo.at(repo.json(0, "lane", "create", "--id", id, ...flags).path);
}

export function actions(repo, ...flags: string[]) {
  return repo.json(0, "next", ...flags).steps.map(({ action, lane }) => (lane ? `${action} ${lane}` : action));
}

/** A command that runs this JavaScript, with `brief`, `lane`, `turn` (from 1) and `write(files)` in reach. */
export function script(repo, name: string, body: string) {
  const head = `const fs = require("node:fs");
const brief = fs.readFileSync(0, "utf8");
const lane = process.env.LH_LANE;
const log = __filename + "." + lane;
let turn;
// In a sandbox, only a project whose config allows it can keep count.
try {
  fs.appendFileSync(log, JSON.stringify(brief) + "\\n");
  turn = fs.readFileSync(log, "utf8").trim().split("\\n").length;
} catch {}
const write = (files) => Object.entries(files).forEach(([path, text]) => fs.writeFileSync(path, text));
`;
  const folder = repo.at("../scripts");
  folder.write({ [`${name}.cjs`]: head + body });
  return {
    command: `node "${join(folder.dir, `${name}.cjs`)}"`,
    briefs: (lane = "task"): string[] =>
      folder
        .read(`${name}.cjs.${lane}`)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
  };
}

/** One error with its hint, and no stack trace. */
export function assertError(result, status: number, message: RegExp) {
  assert.equal(result.status, status, result.stdout + result.stderr);
  assert.match(result.stderr, message);
  assert.equal(result.stderr.match(/^error: /gm)?.length, 1, result.stderr);
  assert.match(result.stderr, /\nhint: .+\n$/);
  assert.doesNotMatch(result.stderr, /^\s+at /m);
}

export function messages({ findings }) {
  return findings.map(({ file, message }) => `${file ?? ""} ${message}`).join("\n");
}
