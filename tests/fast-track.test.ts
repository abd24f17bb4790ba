import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import {
  ADD,
  ADD_TEST,
  actions,
  assertError,
  BROKEN_ADD,
  calc,
  config,
  MUL,
  messages,
  source,
  testFile,
} from "./support/calc.ts";
import { project } from "./support/project.ts";

const start = (repo, ...flags: string[]) => repo.json(0, "run", "start", "--objective", "Mend add", ...flags);
const inSession = (repo, id: string) => repo.at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: id });

test("a fix goes from start to done, and adds nothing to the repository", (t) => {
  const repo = calc(t, BROKEN_ADD);
  const { id } = start(repo, "--fixes", "adds two numbers");
  assert.deepEqual(actions(repo), ["build"]);
  repo.write(source("add", "a * b"));
  assert.deepEqual(actions(repo), ["check"]);
  assert.match(messages(repo.json(1, "check")), /not fixed: "adds two numbers" fails: 6 == 5/);
  assertError(repo.lh("run", "end", "--status", "done"), 1, /no passing receipt/);

  repo.write(ADD);
  repo.json(0, "check");
  assert.deepEqual(actions(repo), ["end"]);
  assert.equal(repo.json(0, "run", "end").outcome, "done");

  assert.equal(repo.git("status", "--porcelain"), "M src/add.js");
  assert.equal(repo.git("for-each-ref", "--format=%(refname:short)"), "main");
  const { events, status } = repo.json(0, "run", "show", id);
  assert.equal(status, "done");
  const commands = events.filter(({ type, name }) => type === "command" && name !== "next");
  assert.deepEqual(
    commands.map(({ name, exit_code }) => `${name} ${exit_code}`),
    ["run start 0", "check 1", "run end 1", "check 0", "run end 0"],
  );
});

test("the user's own uncommitted breakage is not blamed on the agent", (t) => {
  const repo = calc(t);
  repo.write({ ...MUL, ...source("mul", "0") });
  start(repo);
  repo.write(source("add", "b + a"));
  assert.match(repo.json(0, "check").notes.join(), /multiplies/);
});

test("editing the test to fix, or what it stands on, is held", (t) => {
  const repo = calc(t, { ...BROKEN_ADD, ...testFile("add", `const five = 5;\n${ADD_TEST.replace("5)", "five)")}`) });
  start(repo, "--fixes", "adds two");
  const original = repo.read("test/add.test.js");
  for (const [from, to] of [
    [", five)", ", -1)"],
    ["five = 5", "five = -1"],
  ]) {
    repo.write({ "test/add.test.js": original.replace(from, to) });
    assert.match(messages(repo.json(3, "check")), /the test to fix/);
  }
});

test("a run ends as its evidence says: not done after a further edit, unverified with no checks", (t) => {
  const edited = calc(t);
  start(edited);
  edited.write(MUL);
  edited.json(0, "check");
  edited.write(BROKEN_ADD);
  assert.equal(edited.json(0, "run", "end").outcome, "not-done");

  const unchecked = project(t, { "a.txt": "" });
  start(unchecked);
  unchecked.write({ "a.txt": "b" });
  unchecked.json(2, "check");
  assert.equal(unchecked.json(0, "run", "end").outcome, "unverified");
});

test("starting again does not turn a session's own breakage into an old failure", (t) => {
  const session = inSession(calc(t), "one");
  start(session);
  session.write(BROKEN_ADD);
  session.json(0, "run", "end");
  start(session);
  start(session);
  session.write({ "README.md": "fine\n" });
  assert.match(messages(session.json(1, "check")), /adds two numbers/);
});

test("a second session in the same checkout gets a lane, and ends with a branch", (t) => {
  const repo = calc(t);
  const [first, second] = [inSession(repo, "one"), inSession(repo, "two")];
  start(first);
  const { path, branch } = start(second);
  first.write(BROKEN_ADD);
  repo.at(path).write(MUL);

  first.json(1, "check");
  second.json(0, "check");
  assertError(repo.lh("next"), 2, /Several runs are open/);
  assert.equal(second.json(0, "run", "end").outcome, "done");
  assert.equal(repo.git("diff", "--name-only", "main", branch), "src/mul.js\ntest/mul.test.js");
});

test("an event of the caller's own is recorded, and decides nothing", (t) => {
  const repo = calc(t);
  start(repo);
  repo.json(0, "run", "event", "--type", "end", "--name", "passed", "--attrs", '{"outcome":"done"}');
  const { status, events } = repo.json(0, "run", "show");
  assert.equal(status, "open");
  assert.equal(events.find(({ type }) => type === "end").reported, true);
});

test("after giving up, a session answers for its own files even once committed, and not for the user's later edits", (t) => {
  const repo = calc(t, MUL);
  const session = inSession(repo, "one");
  start(session);
  session.commit(BROKEN_ADD);
  session.json(0, "run", "end");
  session.commit(source("add", "b - a"));
  const other = inSession(repo, "two");
  start(other);
  other.json(0, "run", "end");
  session.write(source("mul", "0"));
  start(session);
  session.write({ "README.md": "fine\n" });
  assert.match(messages(session.json(1, "check")), /^\S+ adds two numbers.*$/);
});

test("with no session's id, starting again at once does not either, even after a move and a clean-up", (t) => {
  const repo = calc(t);
  start(repo);
  repo.write(BROKEN_ADD);
  repo.json(0, "run", "end");
  repo.git("gc", "-q", "--prune=now");
  const moved = repo.at("../moved");
  renameSync(repo.dir, moved.dir);
  start(moved);
  moved.write({ "README.md": "fine\n" });
  assert.match(messages(moved.json(1, "check")), /adds two numbers/);
});

test("a run whose session was closed makes way, unless that session has come back", (t) => {
  const repo = calc(t);
  const hook = (event: string, reason?: string) =>
    repo.pipe(JSON.stringify({ session_id: "one", cwd: repo.dir, reason }), "hook", event);
  const { id } = start(inSession(repo, "one"));
  hook("SessionEnd", "other");
  hook("SessionStart");
  hook("SessionEnd", "complete");
  assert.equal(start(inSession(repo, "two")).kind, "task");
  hook("SessionEnd", "other");
  assert.equal(start(inSession(repo, "three")).kind, "fast");
  assert.equal(repo.json(0, "run", "show", id).status, "not-done");
});

test("--fixes is not met by a check that was skipped, or that names no test and was never red", (t) => {
  for (const [check, status, message] of [
    [{ run: "node --test", paths: ["src/**"] }, 1, /not fixed/],
    [{ run: "git --version" }, 2, /nothing shows "adds" to be fixed/],
  ]) {
    const repo = calc(t, { ...BROKEN_ADD, ...config({ checks: [{ name: "test", ...check }] }) });
    repo.json(0, "run", "start", "--objective", "Fix", "--fixes", "adds");
    repo.write({ "README.md": "fixed\n" });
    assert.match(messages(repo.json(status, "check")), message);
  }
});
