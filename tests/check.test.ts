import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { getEncoding } from "js-tiktoken";
import { ADD, ADD_TEST, BROKEN_ADD, calc, config, MUL, messages, scripts, source, testFile } from "./support/calc.ts";
import { project } from "./support/project.ts";

const BROKEN_MUL = { ...MUL, ...source("mul", "0") };

test("a red test fails the check by name, file and line, with no set-up", (t) => {
  const repo = project(t, { ...scripts({ test: "node --test" }), ...ADD });
  repo.write({ ...BROKEN_ADD, "REPORT.md": "All tests passed.\n" });

  const { status, stdout } = repo.at("src").lh("check");

  assert.equal(status, 1);
  assert.match(
    stdout,
    /^fail: 1 finding\n- test\/add.test.js:4 adds two numbers: -1 == 5\nlog: .+\nnext: .*lh check\n$/,
  );
  assert.match(readFileSync(/log: (.+)/.exec(stdout)[1], "utf8"), /adds two numbers/);
});

test("a receipt is reused for the same content, and lapses with one byte", (t) => {
  const repo = calc(t);
  repo.write(MUL);
  const first = repo.json(0, "check", "--base", "main");
  utimesSync(join(repo.dir, "src/mul.js"), new Date(), new Date());
  repo.git("switch", "-qc", "feature");
  repo.commit();

  const second = repo.json(0, "check");
  assert.deepEqual([first.reused, second.reused, second.id], [false, true, first.id]);
  assert.equal(second.tree, repo.git("rev-parse", "HEAD^{tree}"));
  assert.equal(repo.json(0, "check", "--force").reused, false);
  repo.write(source("mul", "a + b"));
  assert.equal(repo.json(1, "check").reused, false);
});

test("the receipt says which new tests fail on the base's code", (t) => {
  const repo = calc(t);
  const negative = 'test("adds negatives", () => assert.equal(add(-1, -1), -2));';
  repo.write({ ...MUL, ...testFile("add", `${ADD_TEST}\n${negative}`) });
  assert.deepEqual(
    repo.json(0, "check").newTests.map(({ name, failedAtBase }) => [name, failedAtBase]),
    [
      ["adds negatives", false],
      ["multiplies", true],
    ],
  );
  assert.match(repo.lh("check").stdout, /1 of 2 new tests failed without the change/);
});

test("checks that say so run at the same time", (t) => {
  const meet = `const fs = require("node:fs");
    fs.writeFileSync("../" + process.argv[2], "");
    const waiting = setInterval(() => fs.existsSync("../" + process.argv[3]) && clearInterval(waiting), 10);`;
  const checks = ["a b", "b a"].map((name) => ({
    name,
    run: `node meet.js ${name}`,
    parallel: true,
    timeoutSeconds: 20,
  }));
  assert.equal(calc(t, { "meet.js": meet, ...config({ checks }) }).json(0, "check").checks.length, 2);
});

test("an old failure is a note, and a new one beside it is named alone", (t) => {
  const repo = calc(t, BROKEN_MUL);
  assert.match(messages(repo.json(1, "check")), /multiplies/, "with nothing changed, every failure counts");

  repo.write({ "README.md": "# calc!\n" });
  assert.match(repo.json(0, "check").notes.join(), /still failing.*multiplies/);

  repo.write({ ...MUL, ...BROKEN_ADD });
  assert.deepEqual(
    repo.json(1, "check").findings.map(({ file }) => file),
    ["test/add.test.js"],
  );
});

test("a crash, or output with no names, excuses nothing", (t) => {
  const crashing = calc(t, { "test/boom.test.js": "require('./missing.js');\n" });
  const nameless = calc(t, config({ checks: [{ name: "build", run: 'node -e "process.exit(4)"' }] }));
  for (const repo of [crashing, nameless]) repo.write({ "README.md": "changed\n" });

  assert.match(messages(crashing.json(1, "check")), /boom.test.js crashed: .*Cannot find module/);
  const receipt = nameless.json(1, "check");
  assert.match(messages(receipt), /exited 4/);
  assert.match(receipt.notes[0], /build fails at the base too/);
});

test("a test that fails at the base only for want of an ignored file is not an old failure", (t) => {
  const reads = 'test("adds the data", () => assert.equal(add(+require("node:fs").readFileSync("data.txt"), 1), 3));';
  const repo = calc(t, { ".gitignore": "data.txt\n", ...testFile("add", reads) });
  repo.write({ "data.txt": "2", ...BROKEN_ADD });
  assert.match(messages(repo.json(1, "check")), /adds the data/);
});

test("names are read beside the script's own reporter, and a swallowed exit code hides nothing", (t) => {
  for (const run of ["node --test --test-reporter=dot", "node --test || exit 0", "node test/add.test.js"]) {
    const repo = calc(t, config({ checks: [{ name: "test", run }] }));
    repo.write(BROKEN_ADD);
    assert.match(messages(repo.json(1, "check")), /adds two numbers/, run);
  }
});

test("a test run that a test starts is not taken for the project's own", (t) => {
  const nested = `test("runs a red suite", () => {
    const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
    assert.equal(require("node:child_process").spawnSync(process.execPath, ["--test", "red.js"], { env }).status, 1);
  });`;
  const repo = calc(t, { ...testFile("add", nested), "red.js": 'require("node:test")("red", () => { throw 1; });' });
  assert.equal(repo.json(0, "check").checks[0].tests, 1);
});

test("an existing test that passes on a second run is flaky, and a new one is not", (t) => {
  const flaky = (marker) => `const fs = require("node:fs");
    exports.add = (a, b) => (fs.existsSync("${marker}") ? a + b : fs.writeFileSync("${marker}", ""));`;
  const repo = calc(t, { ".gitignore": "*.seen\n" });
  repo.write({ "src/add.js": flaky("old.seen") });
  assert.match(repo.json(0, "check").notes.join(), /flaky.*adds two numbers/);

  repo.write({ ...ADD, ...MUL, "src/mul.js": flaky("new.seen").replace("add", "mul").replace("a + b", "a * b") });
  assert.match(messages(repo.json(1, "check")), /multiplies/);
});

test("no checks and a missing tool are unjudged, and the message says which", (t) => {
  assert.match(messages(project(t, { "a.txt": "" }).json(2, "check")), /no checks/);
  const missing = calc(t, config({ checks: [{ name: "test", run: "no-such-tool-here" }] })).json(2, "check");
  assert.equal(missing.verdict, "unjudged");
  assert.match(messages(missing), /not found.*no-such-tool-here/);
});

test("a check that leaves a child holding its output ends at the limit, with the child", (t) => {
  const linger = `const child = require("node:child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 99)"], { stdio: "inherit" });
    require("node:fs").writeFileSync("../child.pid", String(child.pid));
    child.unref();`;
  const repo = calc(t, {
    "linger.js": linger,
    ...config({ checks: [{ name: "test", run: "node linger.js", timeoutSeconds: 2 }] }),
  });

  assert.match(messages(repo.json(1, "check")), /timed out after 2 s/);
  const pid = repo.read("../child.pid");
  // Where nothing reaps orphans, an ended one stays listed as a zombie.
  if (existsSync(`/proc/${pid}`)) assert.match(readFileSync(`/proc/${pid}/stat`, "utf8"), /\) Z /);
  else assert.throws(() => process.kill(Number(pid), 0));
});

test("a linter's old finding may move, but a second copy of it fails", (t) => {
  const lint = `const hits = require("node:fs").readFileSync("a.txt", "utf8").split("\\n").flatMap((line, at) => (line === "bad" ? "a.txt:" + (at + 1) + ": bad word" : []));
    console.log([...hits, hits.length + " problems"].join("\\n"));
    process.exit(hits.length ? 1 : 0);`;
  const repo = project(t, {
    "lint.js": lint,
    "a.txt": "bad\n",
    ...config({ checks: [{ name: "lint", run: "node lint.js", match: "^\\S+:\\d+:" }] }),
  });
  repo.write({ "a.txt": "\n\n\nbad\n" });
  repo.json(0, "check");
  repo.write({ "a.txt": "bad\nbad\n" });
  assert.equal(repo.json(1, "check").findings.length, 1);
});

test("an old failure early in a chain neither blocks the work nor shelters a later failure", (t) => {
  const repo = project(t, {
    ...scripts({ test: "npm run old && node --test test/add.test.js", old: "node --test test/mul.test.js" }),
    ...ADD,
    ...BROKEN_MUL,
  });
  repo.write(source("add", "b + a"));
  assert.match(repo.json(0, "check").notes.join(), /multiplies/);
  repo.write(BROKEN_ADD);
  assert.deepEqual(
    repo.json(1, "check").findings.map(({ file }) => file),
    ["test/add.test.js"],
  );
});

test("an advisory check only notes, and one with paths waits for them", (t) => {
  const red = 'node -e "process.exit(1)"';
  const checks = [
    { name: "test", run: "node --test" },
    { name: "style", run: red, tolerance: "advisory" },
    { name: "docs", run: red, paths: ["docs/**"] },
  ];
  const repo = calc(t, config({ checks }));
  repo.write(MUL);
  assert.match(repo.json(0, "check").notes.join("\n"), /style \(advisory\)[\s\S]*skipped.*docs/);
  repo.write({ "docs/a.md": "" });
  assert.equal(repo.json(1, "check").findings[0].check, "docs");
});

test("a check during which the files change is unjudged", (t) => {
  const repo = calc(t, config({ checks: [{ name: "test", run: `node -e "fs.appendFileSync('README.md', 'x')"` }] }));
  assert.match(messages(repo.json(2, "check")), /changed while the checks ran: README.md. Check again/);
});

test("an edit that git is told to overlook is still judged", (t) => {
  for (const flag of ["--assume-unchanged", "--skip-worktree"]) {
    const repo = calc(t);
    repo.json(0, "check");
    repo.git("update-index", flag, "src/add.js");
    repo.write(BROKEN_ADD);
    repo.json(1, "check");
  }
});

test("work committed on a branch is judged against the fork, in a shallow clone too", (t) => {
  const origin = calc(t, BROKEN_MUL);
  origin.commit();
  origin.git("clone", "-q", "--depth=1", "--no-local", ".", "../clone");
  const clone = origin.at("../clone");
  clone.git("switch", "-qc", "feature");
  clone.commit({ "README.md": "new\n" });
  clone.json(0, "check");
  rmSync(join(clone.dir, "test/add.test.js"));
  clone.commit();
  assert.match(messages(clone.json(3, "check")), /adds two numbers/);
});

test("one run of a base leaves nothing behind for the next", (t) => {
  const litters =
    'test("starts clean", () => { const fs = require("node:fs"); fs.writeFileSync("ran.tmp", "", { flag: "wx" }); });';
  const repo = calc(t, { ".gitignore": "*.tmp\n", ...testFile("add", `${ADD_TEST}\n${litters}`) });
  for (const expression of ["b + a", "a + b + 0"]) {
    repo.commit({ "README.md": expression });
    repo.write({ ...source("add", expression), "ran.tmp": "" });
    assert.match(messages(repo.json(1, "check")), /starts clean/, "a base that failed too would excuse it");
  }
});

test("an edit inside a submodule is run, though the tree is the same", (t) => {
  const repo = calc(t, { "src/add.js": 'exports.add = require("../vendor/sum.js");\n' });
  const sum = (expression: string) => `module.exports = (a, b) => ${expression};\n`;
  repo
    .at(".", { GIT_ALLOW_PROTOCOL: "file" })
    .git("submodule", "-q", "add", project(t, { "sum.js": sum("a + b") }).dir, "vendor");
  repo.commit();
  repo.json(0, "check");
  repo.write({ "vendor/sum.js": sum("a - b") });
  assert.match(messages(repo.json(1, "check")), /adds two numbers/);

  repo.write({ "vendor/sum.js": sum("a + b"), "README.md": "changed\n", ...BROKEN_ADD });
  assert.match(messages(repo.json(1, "check")), /adds two numbers/, "nor does that run stand for the base");
});

test("a secret in a check's output reaches neither the model nor the disk", (t) => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const repo = calc(t);
  repo.write(
    testFile("add", `${ADD_TEST}\ntest("leaks", () => { throw new Error("${token} " + process.env.DB_SECRET); });`),
  );

  const { stdout } = repo.at(".", { DB_SECRET: "correct-horse-battery" }).lh("check");

  const log = readFileSync(/log: (.+)/.exec(stdout)[1], "utf8");
  for (const text of [stdout, log]) {
    assert.match(text, /\[secret\] \[secret\]/);
    assert.doesNotMatch(text, /ghp_|horse/);
  }
});

test("a hundred failures are still a short answer", (t) => {
  const repo = calc(t);
  repo.write(
    testFile("add", `${ADD_TEST}\nfor (let n = 0; n < 100; n++) test("case " + n, () => assert.equal(n, -1));`),
  );
  const { stdout } = repo.lh("check");
  assert.match(stdout, /^fail: 100 findings[\s\S]*and \d+ more/);
  assert.ok(getEncoding("o200k_base").encode(stdout).length <= 300, stdout);
});

test("check results are kept for two weeks, and receipts for good", (t) => {
  const repo = calc(t);
  const { id } = repo.json(0, "check");
  const cache = join(repo.dir, ".git", "lh", "cache");
  const [old] = readdirSync(join(cache, "results")).map((name) => join(cache, "results", name));
  const receipt = join(cache, "..", "receipts", `${id}.json`);
  for (const path of [old, receipt, join(cache, "pruned")]) utimesSync(path, new Date(0), new Date(0));
  repo.write(MUL);
  repo.json(0, "check");
  assert.deepEqual(
    [existsSync(old), existsSync(receipt), readdirSync(join(cache, "results")).length > 0],
    [false, true, true],
  );
});

test("a test of other code is no rename of one that the change broke", (t) => {
  const files = (code: string, name: string) => ({
    "src/shop.js": `exports.shop = { ${code} };`,
    ...testFile("shop", `test("computes ${name}", () => { assert.equal(shop.${name}(200), 10); });`),
  });
  const repo = calc(t, files("discount: () => 10", "discount"));
  repo.write(files("discount: () => 0, shipping: () => 10", "shipping"));
  assert.match(messages(repo.json(3, "check")), /"computes discount" no longer runs/);
  repo.write(files("rebate: () => 10", "rebate"));
  repo.json(0, "check");
});

test("a config that was committed broken can be repaired, with a person's approval", (t) => {
  const repo = calc(t, { ".agents/harness.config.json": '{"checks":[' });
  repo.json(2, "check");
  repo.write(config());
  assert.match(messages(repo.json(3, "check")), /could not be read/);
  repo.json(0, "approve", "--held");
  repo.json(0, "check");
});
