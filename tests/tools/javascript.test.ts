import assert from "node:assert/strict";
import { test } from "node:test";
import { scripts } from "../support/calc.ts";
import { checked, found, listed, TOUCH } from "./checked.ts";

const FILE = "test/a.test.js";
const SUITE = `const assert = require("node:assert");
describe("sum", () => {
  it("is old", () => assert.fail("old"));
  it("adds", () => assert.equal(require("../sum.js")(2, 3), 5));
  it.skip("waits", () => {});
});
`;
const FILES = { [FILE]: SUITE, "sum.js": "module.exports = (a, b) => a + b;" };
const BROKEN = { "sum.js": "module.exports = (a, b) => a - b;" };
const NAMES = [`fail ${FILE} sum > is old`, `pass ${FILE} sum > adds`, `skip ${FILE} sum > waits`];
const RUNNERS = { vitest: "vitest run --globals --bail=1", jest: "jest --bail", mocha: "mocha --bail" };

for (const [tool, command] of Object.entries(RUNNERS)) {
  test(`${tool} names every test behind npm test, and only a new failure counts`, (t) => {
    const repo = checked(t, "npm test", { ...scripts({ test: command }), ...FILES });
    repo.write(TOUCH);
    const result = repo.result(0);
    assert.deepEqual(listed(result), NAMES);
    assert.match(result.versions[tool], /^\d+\.\d+/);

    repo.write(BROKEN);
    assert.match(found(repo.json(1, "check")), /^test\/a.test.js:4 sum > adds: .*5.*$/);
  });

  test(`${tool}: a file that does not load is a crash, even an old one`, (t) => {
    const repo = checked(t, command, { ...scripts({}), [FILE]: '\nthrow new Error("boom");' });
    repo.write(TOUCH);
    assert.match(found(repo.json(1, "check")), /test\/a.test.js:2 crashed: .*boom/);
  });
}

test("an unhandled error is a crash", (t) => {
  const late =
    'it("leaks", async () => { Promise.reject(new Error("late")); await new Promise((go) => setTimeout(go, 20)); });';
  assert.match(found(checked(t, RUNNERS.vitest, { [FILE]: late }).json(1, "check")), /crashed: late/);
});

test("a test that ends the process with 0 is no pass", (t) => {
  for (const command of ["jest -i", "mocha"]) {
    const repo = checked(t, command, scripts({}));
    repo.write({ [FILE]: 'it("leaves", () => require("node:vm").runInThisContext("process").reallyExit(0));' });
    assert.match(found(repo.json(1, "check")), /ended before its report/, command);
  }
});

test("a test is counted once, whatever else its runner writes", (t) => {
  const cases: [string, object?][] = [
    ["mocha --reporter tap && node -v"],
    ["mocha --parallel --jobs 2"],
    ["mocha --reporter xunit --reporter-option output=out.xml", { report: ["out.xml"] }],
    ["vitest run --globals --reporter=tap"],
    ["vitest run --globals --reporter=junit --outputFile=out.xml", { report: ["*.xml"] }],
  ];
  for (const [command, settings] of cases) {
    assert.deepEqual(listed(checked(t, command, FILES, settings).result(1)), NAMES, command);
  }
});

test("a run that a test starts is not the project's own", (t) => {
  const nested =
    'it("runs mocha", () => { require("node:child_process").spawnSync("mocha -R tap red.js", { shell: true, stdio: "inherit" }); }).timeout(0);';
  const repo = checked(t, "mocha", { [FILE]: nested, "red.js": 'it("red", () => { throw new Error(); });' });
  assert.deepEqual(listed(repo.result(0)), [`pass ${FILE} runs mocha`]);
});

test("an old failure shelters neither a step that it keeps from running nor a coverage threshold", (t) => {
  const chained = checked(t, "npm test", { ...scripts({ test: "mocha && node other.js" }), ...FILES });
  const scripted = checked(t, "sh all.sh", { "all.sh": "set -e\nmocha\nnode other.js\n", ...FILES });
  const threshold = JSON.stringify({
    jest: { coverageThreshold: { global: { functions: 100 } }, coverageReporters: [] },
  });
  const covered = checked(t, "jest --coverage", { "package.json": threshold, ...FILES });
  for (const repo of [chained, scripted]) repo.write(TOUCH);
  covered.write({ "sum.js": `${FILES["sum.js"]}\nmodule.exports.unused = () => {};` });

  assert.match(found(chained.json(1, "check")), /node other.js exited 1/);
  assert.match(found(scripted.json(1, "check")), /may hide a new failure: node other.js may not have run/);
  assert.match(found(covered.json(1, "check")), /coverage is below/);
});

for (const command of ["npm test --workspaces", "pnpm -r run test"]) {
  test(`${command}: an old failure does not shelter a package that fails without a name`, (t) => {
    const repo = checked(t, command, {
      "pnpm-workspace.yaml": "packages: [a, b]\n",
      "package.json": JSON.stringify({ workspaces: ["a", "b"] }),
      ".gitignore": "node_modules\n*-lock.*\n",
      "a/package.json": JSON.stringify({ name: "a", scripts: { test: "mocha" } }),
      [`a/${FILE}`]: SUITE,
      "a/sum.js": FILES["sum.js"],
      "b/package.json": JSON.stringify({ name: "b", scripts: { test: "node index.js" } }),
      "b/index.js": "",
    });
    repo.write(TOUCH);
    assert.equal(repo.result(0).tests[0].file, `a/${FILE}`);
    repo.write({ "b/index.js": "process.exit(1);" });
    assert.match(found(repo.json(1, "check")), /b failed without naming/);
  });
}

test("tape's assertions are named by their tests", (t) => {
  const suite = (sum: number) => `const test = require("tape");
test("sum", (t) => { t.equal(${sum}, 5, "adds"); t.ok(false, "is old"); t.skip("waits"); t.end(); });`;
  const repo = checked(t, "tape t.js", { "t.js": suite(5) });
  repo.write(TOUCH);
  assert.deepEqual(listed(repo.result(0)), ["fail t.js sum > is old", "pass  sum > adds", "skip  sum > waits"]);
  repo.write({ "t.js": suite(4) });
  assert.match(found(repo.json(1, "check")), /^t.js:2 sum > adds: expected 5, got 4/);
});
