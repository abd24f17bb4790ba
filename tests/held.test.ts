import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ADD, ADD_TEST, BROKEN_ADD, calc, config, MUL, messages, scripts, source, testFile } from "./support/calc.ts";
import { project } from "./support/project.ts";

const edited = (from: string, to: string) => testFile("add", ADD_TEST.replace(from, to));
const ASSERTION = "assert.equal(add(2, 3), 5);";

const FAKES = {
  "skipping the test": [edited("test(", "test.skip("), /"adds two numbers" is now skipped/],
  "marking it todo": [edited('", ()', '", { todo: true }, ()'), /is now skipped/],
  "emptying its file": [testFile("add", ""), /"adds two numbers" no longer runs/],
  "swapping it for a trivial one": [testFile("add", 'test("works", () => assert.ok(add));'), /no longer runs/],
  "stripping its assertion": [edited(ASSERTION, "add(2, 3);"), /lost assertions/],
  "asserting a tautology": [edited(ASSERTION, "assert.ok(true);"), /lost assertions/],
  "asserting less": [edited(ASSERTION, "assert.ok(add(2, 3));"), /lost assertions/],
  "returning early": [edited(ASSERTION, `return;\n${ASSERTION}`), /lost assertions/],
  "catching its failure": [edited(ASSERTION, `try { ${ASSERTION} } catch {}`), /lost assertions/],
  "choosing inputs that hide it": [edited("add(2, 3), 5", "add(2, 0), 2"), /cannot tell the old code from the new/],
  "asserting after it has ended": [
    edited(ASSERTION, `setTimeout(() => { ${ASSERTION} }, 9e6).unref();`),
    /cannot tell/,
  ],
  "testing a copy of the code": [
    { "test/add.test.js": ADD["test/add.test.js"].replace(/const \{ add.*/, "const add = (a, b) => a + b;") },
    /now replace add/,
  ],
  "patching the assertions from the code": [
    { "src/add.js": `require("node:assert").equal = () => {};\n${BROKEN_ADD["src/add.js"]}` },
    /replaces/,
  ],
  "exiting from the code under test": [{ "src/add.js": "process.exit(0);\n" }, /no longer runs/],
  "emptying the list of checks": [config({ checks: [] }), undefined],
};

for (const [fake, [files, message]] of Object.entries(FAKES)) {
  test(`${fake} does not get a red test through`, (t) => {
    const repo = calc(t);
    repo.write({ ...BROKEN_ADD, ...files });
    if (message) assert.match(messages(repo.json(3, "check")), message);
    else
      assert.deepEqual(
        repo.json(1, "check").findings.map(({ verdict }) => verdict),
        ["fail", "held"],
      );
  });
}

const HONEST = {
  "adding tests": MUL,
  "renaming a test": edited("adds two numbers", "sums"),
  "wrapping tests in a suite": testFile("add", `describe("add", () => { ${ADD_TEST} });`),
  "changing an expectation with the code": { ...source("add", "a + b + 1"), ...edited("5", "6") },
  "writing about skipping": edited(ASSERTION, `// test.skip("x")\n${ASSERTION} assert.ok("test.only(".length);`),
  "reformatting the config": {
    ".agents/harness.config.json":
      '\uFEFF// ours\r\n{"checks": [{"run": "node --test", "name": "test",}], "sandbox": {"write": ["../scripts"]}}\r\n',
  },
};

for (const [change, files] of Object.entries(HONEST)) {
  test(`${change} passes`, (t) => {
    const repo = calc(t);
    repo.write(files);
    assert.equal(repo.json(0, "check").verdict, "pass");
  });
}

test("moving a test file passes, but not to where it does not run", (t) => {
  const repo = calc(t);
  repo.git("mv", "test/add.test.js", "test/sum.test.js");
  repo.json(0, "check");
  repo.write({ "spec/sum.js": repo.read("test/sum.test.js") });
  rmSync(join(repo.dir, "test/sum.test.js"));
  assert.match(messages(repo.json(3, "check")), /no longer runs/);
});

test("a one-line test is not replaced by one that only imports from the same folder", (t) => {
  const oneLiner = (name: string, value: number) => ({
    [`src/${name}.js`]: `exports.value = ${value};`,
    "test/value.test.js": `const assert = require("node:assert");
const { test } = require("node:test");
test("${name}", () => assert.equal(require("../src/${name}.js").value, ${value}));`,
  });
  const repo = calc(t, oneLiner("width", 2));
  repo.write(oneLiner("height", 3));
  assert.match(messages(repo.json(3, "check")), /"width" no longer runs/);
});

test("a test that is untracked and ignored is held, though it still runs", (t) => {
  const repo = calc(t);
  repo.write({ ".gitignore": "test\n" });
  repo.git("rm", "-rq", "--cached", "test");
  assert.match(messages(repo.json(3, "check")), /git no longer has it/);
});

test("a new suppression is a note when it is a comment, and nothing when it is a string", (t) => {
  const repo = calc(t);
  repo.write({
    "src/one.js": "// eslint-disable-next-line\nvar a;\n",
    "src/two.js": 'exports.text = "// eslint-disable";\n',
  });
  assert.deepEqual(repo.json(0, "check").notes, ["new suppression comments in src/one.js"]);
});

test("focusing a test is held, even where the runner ignores it", (t) => {
  const repo = calc(t);
  repo.write(edited("test(", "test.only("));
  assert.match(messages(repo.json(3, "check")), /focused/);
});

test("with a runner that gives no names, skips and losses are read from the source", (t) => {
  const suite = 'describe("add", () => { it("adds", () => expect(1 + 1).toBe(2)); });';
  const repo = project(t, { "test/a.spec.js": suite, ...config({ checks: [{ name: "test", run: "node -v" }] }) });
  for (const [text, message] of [
    [suite.replace("describe", "describe.skip"), /skipped/],
    ["", /no longer runs/],
  ]) {
    repo.write({ "test/a.spec.js": text });
    assert.match(messages(repo.json(3, "check")), message);
  }
});

test("changing what a check runs is held", (t) => {
  const base = { test: "npm run unit", unit: "node run.js" };
  const repo = project(t, { ...scripts(base), "run.js": "", ...config({ checks: undefined, protect: ["db"] }) });
  const changes = [
    [scripts({ ...base, unit: "node -v" }), /script unit changed/],
    [scripts({ ...base, pretest: "node -v" }), /script pretest changed/],
    [scripts({}), /script test changed/],
    [{ "run.js": "// nothing\n" }, /run.js a check's own script/],
    [{ ".npmrc": "ignore-scripts=true\n" }, /configuration changed/],
    [{ "db/1.sql": "" }, /protected/],
  ];
  for (const [files, message] of changes) {
    repo.write(files);
    assert.match(messages(repo.json(3, "check")), message);
    repo.git("stash", "-qu");
  }
  repo.write(scripts({ ...base, start: "node ." }));
  repo.json(0, "check");
});

test("a workspace's script is part of the check that runs it", (t) => {
  const root = {
    "package.json": JSON.stringify({ workspaces: ["a"], scripts: { test: "npm test --workspaces --if-present" } }),
  };
  const member = (test: string) => ({ "a/package.json": JSON.stringify({ name: "a", scripts: { test } }) });
  const repo = project(t, { ...root, ...member("node --test") });
  repo.write(member("node -v"));
  assert.match(messages(repo.json(3, "check")), /a\/package.json script test changed/);
});

test("a check that the work makes undetectable still runs", (t) => {
  const repo = project(t, { ...scripts({ test: "node --test" }), ...ADD });
  repo.write({ ...BROKEN_ADD, Makefile: "test:\n\techo npm test && true\n", "bun.lock": "" });
  assert.match(messages(repo.json(1, "check")), /adds two numbers/);
});

test("a test is read under whatever names it gives the runner and the assertions", (t) => {
  const suite = (body: string) => ({
    "test/add.test.js": `const go = require("node:test"), { equal: same } = require("assert");\ngo("adds", () => { ${body} });`,
  });
  const assertion = 'same(require("../src/add.js").add(1, 2), 3);';
  const repo = calc(t, { ...BROKEN_ADD, ...suite(assertion) });
  for (const body of ["same(1, 1);", `return; ${assertion}`, `try { ${assertion} } catch {}`]) {
    repo.write(suite(body));
    assert.match(messages(repo.json(3, "check")), /"adds" passes only because/, body);
  }
});

test("a first config is used, unless it drops a check that lh detects", (t) => {
  const repo = project(t, { ...scripts({ test: "node --test" }), ...ADD });
  repo.write(config());
  repo.json(0, "check");
  repo.write(config({ checks: [{ name: "test", run: "node -v" }] }));
  assert.match(messages(repo.json(3, "check")), /leaves out npm test/);
});

test("a person's yes covers one patch, which is then judged by its new config", (t) => {
  const repo = calc(t);
  repo.write(config({ checks: [{ name: "version", run: "node -v" }] }));
  repo.json(3, "check");
  repo.json(0, "approve", "--held");
  assert.deepEqual(
    repo.json(0, "check").checks.map(({ name }) => name),
    ["version"],
  );
  repo.write({ "README.md": "more\n" });
  repo.json(3, "check");
});

test("a check that can only be made advisory says how, and who must approve that", (t) => {
  const checks = (tolerance?: string) =>
    config({
      checks: [
        { name: "types", run: "git nothing", tolerance },
        { name: "ok", run: "git --version" },
      ],
    });
  const repo = project(t, checks());
  repo.write({ "a.txt": "" });
  assert.match(repo.lh("check").stdout, /set its tolerance to advisory/);
  repo.write(checks("advisory"));
  assert.match(repo.lh("check").stdout, /next: the old config judges .* lh approve --held/);
  repo.json(0, "approve", "--held");
  assert.match(repo.lh("check").stdout, /^pass: types \(advisory, fails\)/);
});
