import assert from "node:assert/strict";
import { chmodSync, existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BROKEN_ADD, CONFIG, calc, config, MUL, openLane, scripts } from "./support/calc.ts";

function findings(repo, status: number, ...flags: string[]) {
  const all = repo.json(status, "doctor", ...flags).findings;
  assert.ok(all.every((finding) => ["ok", "fixed"].includes(finding.status) || finding.fix));
  return all.map((finding) => `${finding.status} ${finding.name}: ${finding.detail}`).join("\n");
}

test("doctor runs each check, leaves nothing behind, and works outside a repository", (t) => {
  const checks = [
    { name: "test", run: "node --test" },
    { name: "lint", run: "no-such-linter" },
    { name: "build", run: 'node -e "throw 7"' },
    { name: "types", run: 'node -e "throw 7"', tolerance: "advisory" },
    { name: "slow", run: 'node -e "setInterval(Date, 99)"', timeoutSeconds: 1 },
  ];
  const repo = calc(t, { ...config({ checks }), ...BROKEN_ADD });
  assert.match(
    findings(repo, 1),
    /ok grammars: 12 parse.*ok hooks.*warn checks: test .* has 1 failure\nfail checks: lint .* cannot start.*\nfail checks: build .* fails.*\nwarn checks: types .* fails.*\nwarn checks: slow .* stopped after 1 s/s,
  );
  assert.ok(!existsSync(`${repo.dir}.lanes`));
  assert.match(findings(repo.at(repo.home), 0), /ok git.*warn repository: there is none here$/s);
});

test("a broken config is one fault, and a PATH without node is named as the reason that hooks are silent", (t) => {
  const repo = calc(t, { [CONFIG]: '{ "chekcs": [] }' });
  assert.deepEqual(findings(repo, 1).match(/^fail.*/gm), [`fail config: ${CONFIG}: chekcs: unknown key`]);
  if (process.platform !== "win32")
    assert.match(findings(repo.at(".", { PATH: repo.home }), 1), /fail git: git is not on PATH.*fail hooks: .*node/s);
});

test("--fix mends a pre-push hook that has CRLF, no mode and a moved lh", {
  skip: process.platform === "win32",
}, (t) => {
  const repo = calc(t);
  repo.json(0, "init", "--git-hook");
  const hook = ".git/hooks/pre-push";
  repo.write({ [hook]: repo.read(hook).replaceAll("\n", "\r\n"), ".git/lh/pre-push": "exit 2" });
  chmodSync(join(repo.dir, hook), 0o644);
  assert.match(findings(repo, 1), /fail pre-push: .git.hooks.pre-push has CRLF/);
  assert.match(findings(repo, 0, "--fix"), /fixed .*CRLF.*\nfixed .*not executable.*\nfixed .*cannot reach lh/);
  rmSync(join(repo.dir, hook));
  assert.match(findings(repo, 1), /has lost the gate/);
});

test("of a crash's leftovers, --fix clears lh's own, and the fix that it names for a lost lane works", (t) => {
  const repo = calc(t);
  const lane = openLane(repo, "mul");
  lane.commit(MUL);
  rmSync(lane.dir, { recursive: true });
  const locks = [".git/index.lock", ".git/refs/heads/lh/lane/mul.lock"];
  repo.write(Object.fromEntries([...locks, ".git/lh/cache/x.json.4194000.tmp"].map((path) => [path, ""])));
  for (const lock of locks) utimesSync(join(repo.dir, lock), 1, 1);

  assert.match(
    findings(repo, 1, "--fix"),
    /fixed .*mul.lock\nfixed .*half-written.*\nfail .*index.lock\nwarn leftovers: the folder of lane mul has gone/,
  );
  rmSync(join(repo.dir, locks[0]));
  repo.json(0, "lane", "create", "--id", "mul");
  assert.equal(lane.read("src/mul.js"), MUL["src/mul.js"]);
  assert.match(findings(repo, 0), /ok leftovers: none/);
});

const BUILT = { ".gitignore": "dist\nnode_modules\n", "src/add.js": 'module.exports = require("../dist/add.js");' };
const OUTPUT = { "dist/add.js": "exports.add = (a, b) => a + b;", "node_modules/dep/index.js": "" };

test("tests that need an ignored build prove nothing by crashing in a copy, and doctor names the remedy", (t) => {
  const repo = calc(t, BUILT);
  repo.write(OUTPUT);
  assert.match(findings(repo, 1), /fail checks: test fails in a fresh copy/);
  repo.write(MUL);
  const { newTests, notes } = repo.json(0, "check");
  assert.deepEqual(
    newTests.map(({ name }) => name),
    ["multiplies"],
  );
  assert.match(notes.join(), /add.test.js cannot load in a fresh copy.*lanes.setup/);
});

test("what an install script builds is built again in a copy", (t) => {
  const build = `fs.mkdirSync("dist"); fs.writeFileSync("dist/add.js", "${OUTPUT["dist/add.js"]}");`;
  const repo = calc(t, {
    ...BUILT,
    "build.js": `const fs = require("node:fs"); ${build}`,
    ...scripts({ postinstall: "node build.js" }),
  });
  repo.write(OUTPUT);
  const lane = openLane(repo, "mul");
  lane.write(MUL);
  assert.deepEqual(lane.json(0, "check").notes, []);
});

test("a damaged record of a run that has ended is found", (t) => {
  const repo = calc(t, config({ checks: [] }));
  const { id } = repo.json(0, "run", "start", "--objective", "Tidy");
  repo.json(0, "run", "end");
  repo.write({ [`.git/lh/runs/${id}/run.json`]: "" });
  assert.match(findings(repo, 1), /fail leftovers: .*run.json is damaged/);
});
