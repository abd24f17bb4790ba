import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { getEncoding } from "js-tiktoken";
import { project } from "./support/project.js";

const pathsOf = (map): string[] => map.files.map(({ path }) => path);
const numbered = (count: number, entry: (n: number) => [string, string]) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => entry(n)));

const SHOP = {
  "src/money.ts": "export function addMoney(a: number, b: number) { return a + b; }\n",
  "src/all.ts": 'export * from "./money.js";\n',
  "src/cart.ts": 'import { addMoney } from "./all.js";\nexport function cartTotal() { return addMoney(1, 2); }\n',
  "src/invoice.ts": 'import { addMoney } from "@/money";\nexport function printInvoice() { return addMoney(1, 2); }\n',
  "src/session.ts": "export function logIn() {}\nexport function renew() {\n  // Expired cookies are replaced.\n}\n",
  "tests/session.test.ts": "// expired cookie\nexport function expiredCookie() {}\n",
  "deploy/nginx.conf": "proxy_read_timeout 30;\n",
  ".github/release.js": "export function release() {}\n",
};

test("the output is never over budget, and goes from signatures to names to counts", (t) => {
  const functions = (n: number) => [..."abcdef"].map((letter) => `export function ${letter}語${n}(size: number) {}\n`);
  const repo = project(
    t,
    numbered(40, (n) => [`src/part${n % 3}/file${n}.ts`, functions(n).join("")]),
  );
  const o200k = getEncoding("o200k_base");
  for (const budget of [1, 4, 5, 20, 90, 333, 1500]) {
    const { status, stdout } = repo.lh("index", "--budget", String(budget), "--stats");
    const map = repo.json(0, "index", "--budget", String(budget));
    assert.equal(status, 0);
    assert.equal(map.tokens, o200k.encode(stdout).length);
    assert.ok(map.tokens <= budget && map.truncated, stdout);
    assert.deepEqual(pathsOf(map), stdout.match(/^src\S+/gm) ?? []);
    const names = map.files.flatMap(({ symbols }) => symbols.map(({ name }) => name));
    assert.deepEqual(names, stdout.match(/\w語\d+/g) ?? []);
    if (budget !== 333) continue;
    assert.ok(map.tokens > 300);
    assert.match(stdout, /^1 a語\d+\(size: number\)$.*^src\S+ a語\d+:1 \+5$.*^\+\d+ more files \(src\/part/ms);
  }
  const whole = repo.json(0, "index", "--budget", "9000");
  assert.equal(whole.truncated, false);
  assert.equal(repo.json(0, "index", "--budget", String(whole.tokens)).truncated, false);
});

test("a budget of nothing, or of no number, is bad usage", (t) => {
  const repo = project(t);
  assert.match(repo.lh("index", "--budget", "0").stderr, /no room for a map\nhint: /);
  assert.equal(repo.lh("index", "--budget", "-5").status, 2);
  assert.deepEqual(repo.json(0, "index").files, []);
});

test("the file used most comes first, through barrels and aliases, and tests come after the source", (t) => {
  const paths = pathsOf(project(t, SHOP).json(0, "index"));
  assert.equal(paths[0], "src/money.ts");
  assert.ok(paths.indexOf("tests/session.test.ts") > paths.indexOf("src/session.ts"));
});

test("require calls and shared globals count as use, but comments and packages do not", (t) => {
  const repo = project(t, {
    "a-unused.js": "exports.debounce = () => {};\n",
    "y-global.js": "function drawChart() {}\n",
    "z-required/index.js": "module.exports = function () {};\n",
    "page.js": "drawChart();\n",
    ...numbered(3, (n) => [
      `user${n}.js`,
      '// require("./a-unused")\nconst { debounce } = require("lodash");\nfunction f() { require("./z-required")(); }\n',
    ]),
  });
  assert.deepEqual(pathsOf(repo.json(0, "index")).slice(0, 2), ["z-required/index.js", "y-global.js"]);
});

test("a task puts first the file and the symbol that it is about", (t) => {
  const repo = project(t, SHOP);
  const first = (task: string) => pathsOf(repo.json(0, "index", "--task", task))[0];
  assert.equal(first("printInvoice() throws"), "src/invoice.ts");
  assert.equal(first("Crash\n  at C:\\app\\src\\cart.ts:2:31"), "src/cart.ts");
  assert.equal(first("Raise the proxy timeout"), "deploy/nginx.conf");
  assert.equal(first("zzz"), "src/money.ts");
  const { stdout } = repo.pipe("An expiring cookie is lost", "index", "--task", "-", "--budget", "17");
  assert.match(stdout, /^src\/session\.ts renew:2 \+1\n/);
});

test("focused globs, folders and dot files come first, from any folder", (t) => {
  const inside = project(t, SHOP).at("src");
  const paths = pathsOf(inside.json(0, "index", "--focus", "**/release.js", "./tests/", "--task", "addMoney"));
  assert.deepEqual(paths.slice(0, 3), [".github/release.js", "tests/session.test.ts", "src/money.ts"]);
  assert.deepEqual(pathsOf(inside.json(0, "index", "--focus", "tests", "deploy", "!tests/*.ts")).slice(0, 2), [
    "deploy/nginx.conf",
    "src/money.ts",
  ]);
  assert.match(inside.lh("index", "--focus", "nowhere/**").stderr, /No file matches --focus nowhere/);
});

test("generated, vendored, minified and binary files show only when asked for by name", (t) => {
  const code = "export function thing() {}\n";
  const repo = project(t, {
    "src/app.ts": code,
    "src/client.ts": `// Code generated by protoc. DO NOT EDIT.\n${code}`,
    "src/packed.js": "function a(){};".repeat(500),
    "src/video.ts": "G\0\0\0",
    "src/schema.ts": code,
    "vendor/theirs.js": code,
    "vendor/ours.js": code,
    "logo.png": "PNG",
    "package-lock.json": "{}",
    ".gitattributes": "src/schema.ts linguist-generated\nvendor/ours.js -linguist-vendored\n",
  });
  assert.deepEqual(pathsOf(repo.json(0, "index", "--focus", "src/**")), [
    "src/app.ts",
    "vendor/ours.js",
    ".gitattributes",
  ]);
  assert.equal(repo.json(0, "index", "--focus", "vendor/theirs.js").files[0].symbols[0].name, "thing");
});

test("a file whose name is not UTF-8 is counted as skipped", { skip: process.platform !== "linux" }, (t) => {
  const repo = project(t, SHOP);
  writeFileSync(Buffer.concat([Buffer.from(`${repo.dir}/`), Buffer.from("caf\xe9.py", "latin1")]), "def brew(): pass");
  assert.equal(repo.json(0, "index", "--stats").stats.skipped, 1);
});
