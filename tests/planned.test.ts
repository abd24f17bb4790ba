import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  actions,
  assertError,
  calc,
  config,
  LANE_FILES,
  LANES,
  MUL,
  messages,
  openLane,
  plan,
  SPEC,
  SPEC_TEXT,
  source,
  specified,
  testFile,
} from "./support/calc.ts";

const approve = (repo) => repo.json(0, "approve", "--plan", "ops");

function finish(repo, id: string, ...met: string[]) {
  repo.json(0, "check", "--lane", id);
  repo.json(0, "review", "--lane", id, "--approve", ...(met.length > 0 ? ["--met", ...met] : []));
  repo.json(0, "lane", "merge", "--id", id);
}

test("lh next leads from an objective to a verified branch, and the user's branch never moves", (t) => {
  const repo = calc(t);
  const head = repo.git("rev-parse", "main");
  const { id, branch } = repo.json(0, "run", "start", "--objective", "More operations", "--spec", "ops");
  assert.deepEqual(actions(repo), ["specify"]);
  repo.write({ [SPEC]: SPEC_TEXT });
  assert.deepEqual(actions(repo), ["approve"]);
  const { run, path } = approve(repo);
  assert.equal(run, id);
  assert.equal(repo.git("status", "--porcelain"), "");
  assert.deepEqual(actions(repo), ["split"]);
  repo.at(path).write(plan());
  assert.deepEqual(actions(repo), ["create mul", "create sub"]);

  for (const lane of ["mul", "sub"]) openLane(repo, lane).write(LANE_FILES[lane]);
  assert.deepEqual(actions(repo), ["check mul", "check sub"]);
  for (const lane of ["mul", "sub"]) repo.json(0, "check", "--lane", lane);
  assertError(repo.lh("lane", "merge", "--id", "mul"), 1, /no review/);
  assert.deepEqual(repo.json(0, "review", "--lane", "sub", "--approve").unmet, ["AC3"]);
  assert.deepEqual(actions(repo), ["review mul", "review sub"]);
  repo.json(0, "review", "--lane", "sub", "--approve", "--met", "ac3");
  finish(repo, "mul");
  assert.deepEqual(actions(repo), ["merge sub"], "another lane's merge voids no review");
  repo.json(0, "lane", "merge", "--id", "sub");

  assert.deepEqual(actions(repo), ["scribe"]);
  repo.at(path).write({
    [/Journal: .*?(\.agents.*)/.exec(repo.lh("run", "brief").stdout)[1]]: "Done.\n",
    ...source("add", "b + a"),
  });
  assert.deepEqual(actions(repo), ["check"]);
  assert.match(messages(repo.json(1, "check", "--run", id)), /src\/add.js outside the scribe's scope/);
  assert.deepEqual(actions(repo), ["replan"]);
  repo.at(path).git("restore", "src/add.js");
  const { tree } = repo.json(0, "check", "--run", id);
  assert.equal(repo.json(0, "run", "end").outcome, "done");

  assert.equal(repo.git("rev-parse", `${branch}^{tree}`), tree);
  assert.equal(repo.git("rev-parse", "main"), head);
  assert.equal(existsSync(path), false);
  repo.git("merge", "-q", branch);
  assert.equal(repo.read(SPEC), SPEC_TEXT);
});

test("no write lane starts before approval or after a rewording, but ticking and rewrapping are free", (t) => {
  const repo = specified(t);
  repo.commit();
  repo.json(0, "run", "start", "--objective", "More", "--spec", "ops");
  assertError(repo.lh("lane", "create", "--id", "mul"), 3, /not approved/);
  const worktree = repo.at(approve(repo).path);

  repo.write({
    [SPEC]: SPEC_TEXT.replace("[ ] AC1", "[X] AC1")
      .replace("It subtracts. ", "It\n  subtracts.\n  ")
      .replaceAll("\n", "\r\n"),
  });
  openLane(repo, "mul");

  for (const copy of [worktree, repo]) {
    copy.write({ [SPEC]: SPEC_TEXT.replace("It subtracts", "It may subtract") });
    assertError(repo.lh("lane", "create", "--id", "sub"), 3, /changed since it was approved/);
    copy.write({ [SPEC]: SPEC_TEXT });
  }
  repo.write({ ".agents/specs/ops/decisions.md": "Only integers.\n" });
  assert.deepEqual(actions(repo), ["approve"]);
});

test("a criterion needs a test that passes now and fails without the change", (t) => {
  const repo = specified(t, source("mul", "a + b"));
  approve(repo);
  const lane = openLane(repo, "mul");
  const attempts = [
    [source("mul", "a * b"), /AC1 is not met: no test's name contains "multiplies"/],
    [testFile("mul", 'test("multiplies", () => assert.equal(mul(2, 2), 4));'), /proves nothing/],
    [testFile("mul", 'test.skip("multiplies", () => assert.equal(mul(2, 3), 6));'), /is skipped/],
  ];
  for (const [files, message] of attempts) {
    lane.write(files);
    assert.match(messages(lane.json(1, "check")), message);
  }
  lane.write(MUL);
  assert.deepEqual(lane.json(0, "check").criteria, [{ id: "AC1", met: true, test: "multiplies" }]);
});

test("a test that passes thanks to an earlier lane proves nothing, unless the plan gives it a lane of tests alone", (t) => {
  const after = (scope: string[]) => [LANES[0], { ...LANES[1], scope, dependsOn: ["mul"] }];
  const repo = specified(t, {}, after(LANES[1].scope));
  const worktree = repo.at(approve(repo).path);
  openLane(repo, "mul").write(MUL);
  finish(repo, "mul");
  const lane = openLane(repo, "sub");
  lane.write({ "test/sub.test.js": MUL["test/mul.test.js"].replace("multiplies", "subtracts") });
  const { newTests, ...refused } = lane.json(1, "check");
  assert.match(messages(refused), /AC2 is not met: "subtracts" proves nothing.*tests alone/);
  assert.equal(newTests[0].failedAtBase, false);
  worktree.write(plan(after(["test", "src/e2e/**", "src/*.test.*", "README.md"])));
  assert.equal(lane.json(0, "check").criteria[0].met, true);
  const brief = repo.lh("lane", "brief", "--id", "sub").stdout;
  assert.match(brief, /Write only the tests.*- mul: merged/s);
  assert.doesNotMatch(brief, /plan.dag.json/);
});

test("a test that only needs the new name to exist proves no criterion", (t) => {
  const repo = specified(t);
  approve(repo);
  const lane = openLane(repo, "mul");
  for (const body of ["mul(2, 3)", 'assert.equal(typeof mul, "function")']) {
    lane.write({ ...MUL, ...testFile("mul", `test("multiplies", () => { ${body}; });`) });
    assert.match(messages(lane.json(1, "check")), /proves nothing/, body);
  }
});

test("a review binds to the patch, and a rejection sends the lane back with its note", (t) => {
  const repo = specified(t);
  approve(repo);
  const lane = openLane(repo, "mul");
  lane.write(MUL);
  lane.json(0, "check");
  assert.match(repo.lh("lane", "brief", "--id", "mul", "--review").stdout, /\+exports.mul/);
  assertError(repo.at(".", { LH_WORKER: "builder" }).lh("review", "--lane", "mul", "--approve"), 3, /cannot review/);
  repo.json(0, "review", "--lane", "mul", "--approve");
  lane.write(source("mul", "b * a"));
  assertError(repo.lh("lane", "merge", "--id", "mul"), 1, /no review/);

  repo.json(0, "review", "--lane", "mul", "--reject", "--note", "Keep the operands in order");
  assert.equal(actions(repo)[0], "build mul");
  assert.match(
    repo.lh("lane", "brief", "--id", "mul").stdout,
    /Yours to meet: AC1[\s\S]*operands in order[\s\S]*src\/add.js/,
  );
});

test("lanes may be added, dropped and re-scoped without a new approval, within the spec's scope", (t) => {
  const repo = specified(t);
  const worktree = repo.at(approve(repo).path);
  const lane = openLane(repo, "mul");
  openLane(repo, "sub");
  lane.write({ ...MUL, "src/util.js": "", "docs/mul.md": "" });
  assert.equal(lane.json(1, "check").findings.length, 2);

  const [mul, sub] = LANES;
  worktree.write(
    plan([
      { ...mul, scope: [...mul.scope, "src/util.js", "docs/**"] },
      { ...sub, id: "minus", dependsOn: ["mul"] },
    ]),
  );
  assert.equal(repo.json(0, "plan", "check", "ops").approved, true);

  assert.match(messages(lane.json(1, "check")), /^docs\/mul.md outside the spec's scope[^\n]*$/);
  assert.deepEqual(actions(repo), ["build mul", "drop sub"]);
  assertError(repo.lh("lane", "create", "--id", "minus"), 1, /waits for mul/);

  worktree.write(plan([{ ...mul, id: "times" }, sub]));
  assert.ok(actions(repo).includes("approve-drop mul"), "dropping a lane with work in it takes a person");
});

test("a read lane's findings reach the lane that depends on it", (t) => {
  const repo = specified(t, {}, [
    { id: "look", kind: "read", title: "How is add exported?" },
    { ...LANES[0], dependsOn: ["look"] },
    LANES[1],
  ]);
  approve(repo);
  openLane(repo, "look");
  assert.deepEqual(actions(repo), ["scout look", "create sub"]);
  repo.json(0, "lane", "merge", "--id", "look", "--note", "Through exports.add");
  openLane(repo, "mul");
  assert.match(repo.lh("lane", "brief", "--id", "mul").stdout, /look: Through exports.add/);
});

test("autonomy auto drops the stop for the spec, and ask_all adds one for each lane", (t) => {
  const auto = specified(t, config({ autonomy: "auto" }));
  auto.json(0, "run", "start", "--objective", "More", "--spec", "ops");
  assert.deepEqual(actions(auto), ["create mul", "create sub"]);

  const careful = specified(t, config({ autonomy: "ask_all", review: "never" }));
  approve(careful);
  openLane(careful, "mul").write(MUL);
  assertError(careful.lh("lane", "merge", "--id", "mul"), 3, /waits for a person/);
  careful.json(0, "approve", "--lane", "mul");
  careful.json(0, "lane", "merge", "--id", "mul");
});

test("each step names its agent, and the model for the host at hand", (t) => {
  const repo = specified(t, config({ models: { copilot: { strong: "big" } } }));
  approve(repo);
  openLane(repo, "mul");
  openLane(repo, "sub").write(LANE_FILES.sub);
  repo.json(0, "check", "--lane", "sub");
  const crew = (env) =>
    repo
      .at(".", env)
      .json(0, "next")
      .steps.map(({ agent, model }) => `${agent} ${model}`);
  assert.deepEqual(crew({ CLAUDECODE: "1" }), ["builder sonnet", "reviewer opus"]);
  assert.deepEqual(crew({ COPILOT_CLI: "1" }), ["builder undefined", "reviewer big"]);
});

test("where the lanes folder is not granted, lanes take turns in the checkout", (t) => {
  const repo = specified(t);
  repo.write({ "notes.txt": "mine\n" });
  const { branch, run } = approve(repo);
  const chat = repo.at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" });
  assert.match(chat.lh("host").stdout, /one at a time[\s\S]*lh init --grant claude/);

  for (const [id, ...met] of [["mul"], ["sub", "AC3"]]) {
    assert.deepEqual(actions(chat), [`create ${id}`]);
    assert.equal(chat.json(0, "lane", "create", "--id", id).path, repo.dir);
    chat.write(LANE_FILES[id]);
    finish(chat, id, ...met);
  }
  chat.json(0, "check", "--run", run);

  assert.equal(chat.json(0, "run", "end").outcome, "done");
  assert.match(repo.git("show", `${branch}:src/mul.js`, `${branch}:src/sub.js`), /mul[\s\S]*sub/);
  assert.doesNotMatch(repo.git("ls-tree", "--name-only", branch), /notes.txt/);
  assert.ok(existsSync(join(repo.dir, "notes.txt")));
});

test("a criterion finds its test as the runner spells it, commands say what is next, and a second review sees the first", (t) => {
  const repo = specified(t);
  repo.write({ [SPEC]: SPEC_TEXT.replace("(test: multiplies)", "(test: Mul/by_two)") });
  assert.match(repo.lh("approve", "--plan", "ops").stdout, /\nnext: create mul: .*\nnext: create sub: /);
  assert.match(repo.lh("lane", "create", "--id", "mul").stdout, /\nnext: build mul: agent lh:builder/);
  const lane = repo.at(repo.json(0, "lane", "status", "--id", "mul").path);
  lane.write({
    ...MUL,
    ...testFile("mul", 'describe("Mul", () => test("by two", () => assert.equal(mul(2, 3), 6)));'),
  });
  lane.json(0, "check");
  repo.json(0, "review", "--lane", "mul", "--reject", "--note", "Name it better");
  assert.match(repo.json(0, "lane", "brief", "--id", "mul", "--review").brief, /Rejected earlier, for\nName it better/);
});

test("a run forks at approval, its branch's check says what is really next, and a slip does not end it", (t) => {
  const repo = specified(t);
  repo.json(0, "run", "start", "--objective", "More", "--spec", "ops");
  repo.git("commit", "-qm", "Prepare", "--allow-empty");
  const { run, path } = approve(repo);
  assert.equal(repo.json(0, "run", "show").base, repo.git("rev-parse", "HEAD"));
  for (const [id, ...met] of [["mul"], ["sub", "AC3"]]) {
    openLane(repo, id).write(LANE_FILES[id]);
    finish(repo, id, ...met);
  }
  repo.at(path).write({ ".agents/specs/ops/decisions.md": "Only integers.\n" });
  assert.match(repo.lh("check", "--run", run).stdout, /^pass.*next: approve/s);
  assertError(repo.lh("run", "end"), 1, /merged lanes would be left unverified/);
  assert.equal(repo.json(0, "run", "end", "--status", "abandoned").outcome, "not-done");
});
