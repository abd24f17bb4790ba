// A fast-track run answers for what it did, and for nothing that git brought into the checkout meanwhile.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { BROKEN_ADD, calc, MUL, messages, SUB, source } from "./support/calc.ts";

const start = (repo) => repo.json(0, "run", "start", "--objective", "Mend add");

/** A checkout with an upstream, where a teammate has taken a test away. */
function behind(t) {
  const repo = calc(t, MUL);
  repo.git("clone", "-q", "--bare", ".", "../origin.git");
  repo.git("remote", "add", "origin", "../origin.git");
  repo.git("push", "-qu", "origin", "main");
  repo.git("clone", "-q", "../origin.git", "../mate");
  const mate = repo.at("../mate");
  mate.git("config", "user.name", "Other");
  mate.git("config", "user.email", "other@example.invalid");
  mate.git("rm", "-q", "test/mul.test.js");
  mate.commit();
  mate.git("push", "-q");
  return { repo, mate };
}

const CATCHING_UP = {
  "a pull that merges": ["pull --no-rebase --no-edit"],
  "a pull that rebases": ["pull --rebase --autostash"],
  "a merge that is not committed yet": ["fetch", "merge --no-commit origin/main"],
  "a new branch, and a rebase on the default one": ["checkout -b fix", "fetch", "rebase --autostash origin/main"],
  "a rebase on a branch that is not the default": [
    "fetch origin main:refs/remotes/up/develop",
    "rebase --autostash up/develop",
  ],
  "a pull that no ref remembers": ["pull --no-rebase --no-edit ../origin.git main"],
  "a pull, and a push of the run's commit": ["pull --rebase --autostash", "push"],
};

for (const [name, commands] of Object.entries(CATCHING_UP))
  test(`after ${name}, the run answers for its own commit alone`, (t) => {
    const { repo } = behind(t);
    repo.commit({ "unpushed.txt": "the user's" });
    repo.write({ ...SUB, ...source("sub", "0") });
    start(repo);
    repo.write(BROKEN_ADD);
    repo.git("commit", "-qam", "The run's");
    for (const command of commands) repo.git(...command.split(" "));
    const receipt = repo.json(1, "check");
    assert.match(messages(receipt), /^\S+ adds two numbers.*$/);
    assert.equal(repo.git("diff", "--name-only", receipt.base, receipt.tree), "src/add.js");
  });

test("a receipt after a pull lasts through a commit, and ends the run", (t) => {
  const { repo } = behind(t);
  start(repo);
  repo.write(source("add", "b + a"));
  repo.git("pull", "-q", "--ff-only");
  repo.json(0, "check");
  repo.commit();
  assert.equal(repo.json(0, "run", "end").outcome, "done");
});

test("a failure of the branch that was left is no excuse on the next", (t) => {
  const repo = calc(t);
  repo.git("checkout", "-qb", "red");
  repo.commit({ ...BROKEN_ADD, ...MUL });
  start(repo);
  repo.git("checkout", "-q", "main");
  repo.write(source("add", "0"));
  assert.match(messages(repo.json(1, "check")), /^\S+ adds two numbers.*$/);
});

test("going by another branch does not make the run's commit somebody else's", (t) => {
  const repo = calc(t);
  start(repo);
  repo.commit(BROKEN_ADD);
  repo.git("checkout", "-qb", "fix");
  repo.write({ "README.md": "fine\n" });
  assert.match(messages(repo.json(1, "check")), /adds two numbers/);
});

test("nor does that, or a push, make a merge of a local branch anything but work", (t) => {
  const { repo } = behind(t);
  repo.git("checkout", "-qb", "red");
  repo.at(".", { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" }).commit(BROKEN_ADD);
  repo.git("checkout", "-q", "main");
  start(repo);
  repo.git("merge", "red");
  repo.git("push", "-q", "origin", "main:other");
  repo.git("checkout", "-qb", "fix");
  repo.write({ "README.md": "fine\n" });
  assert.match(messages(repo.json(1, "check")), /adds two numbers/);
});

test("work that was given up on a branch is still the run's when it goes back there", async (t) => {
  const repo = calc(t);
  start(repo);
  repo.git("checkout", "-qb", "fix");
  repo.commit(BROKEN_ADD);
  repo.json(0, "run", "end");
  repo.git("checkout", "-q", "main");
  // Commits are dated in seconds.
  await setTimeout(1000);
  start(repo);
  repo.git("checkout", "-q", "fix");
  repo.write({ "README.md": "fine\n" });
  assert.match(messages(repo.json(1, "check")), /adds two numbers/);
});

test("an edit that does not fit another branch takes none of the user's tests with it", (t) => {
  const repo = calc(t);
  repo.git("checkout", "-qb", "other");
  repo.at(".", { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" }).commit({ "README.md": "other\n" });
  repo.git("checkout", "-q", "main");
  repo.write({ "README.md": "mine\n", ...SUB });
  start(repo);
  repo.git("checkout", "-qf", "other");
  repo.git("clean", "-qf");
  assert.match(messages(repo.json(3, "check")), /"subtracts" no longer runs/);
});

test("the user's tests cannot be reset or stashed away", (t) => {
  const repo = calc(t);
  repo.commit(MUL);
  repo.write(SUB);
  start(repo);
  repo.git("stash", "-u");
  repo.git("reset", "--hard", "HEAD^");
  repo.git("checkout", "-b", "fix");
  assert.match(messages(repo.json(3, "check")), /multiplies.*subtracts/s);
});

test("a teammate's commit on top of the run's is theirs, and the run's stays its own under a new id", (t) => {
  const { repo, mate } = behind(t);
  start(repo);
  repo.commit(BROKEN_ADD);
  mate.git("fetch", repo.dir, "main");
  mate.git("cherry-pick", "FETCH_HEAD");
  mate.commit({ "README.md": "theirs\n" });
  mate.git("push", "-q");
  repo.git("pull", "-q", "--rebase");
  const receipt = repo.json(1, "check");
  assert.equal(repo.git("diff", "--name-only", receipt.base, receipt.tree), "src/add.js");
});

test("so does its work when a forge has squashed it under another name", (t) => {
  const { repo, mate } = behind(t);
  start(repo);
  repo.git("checkout", "-qb", "fix");
  repo.commit(BROKEN_ADD);
  mate.commit(BROKEN_ADD);
  mate.git("push", "-q");
  repo.git("checkout", "-q", "main");
  repo.git("pull", "-q", "--ff-only");
  repo.write({ "README.md": "fine\n" });
  assert.match(messages(repo.json(1, "check")), /^\S+ adds two numbers.*$/);
});

test("teammates may build on several of the run's pushes, and edit one line twice", (t) => {
  const { repo, mate } = behind(t);
  const pull = (clone) => clone.git("pull", "-q", "--no-rebase", "--no-edit");
  repo.commit(BROKEN_ADD);
  start(repo);
  for (const name of ["one", "two"]) {
    pull(repo);
    repo.commit({ [`${name}.txt`]: name });
    repo.git("push", "-q");
    pull(mate);
    mate.commit({ [`${name}.md`]: name });
  }
  for (const text of ["first", "second"]) {
    mate.commit({ "README.md": text });
    mate.git("push", "-q");
    repo.commit({ "two.txt": `before the ${text}` });
    pull(repo);
  }
  const { base, tree } = repo.json(0, "check");
  assert.equal(repo.git("diff", "--name-only", base, tree), "one.txt\ntwo.txt");
  repo.git("checkout", "-q", "--orphan", "fresh");
  assert.doesNotMatch(repo.lh("check").stderr, /error/);
});

test("after a pull that conflicts with the base, only a person excuses a failure", (t) => {
  const { repo, mate } = behind(t);
  mate.commit({ "README.md": "theirs\n" });
  mate.git("push", "-q");
  repo.commit({ "README.md": "ours\n", ...BROKEN_ADD });
  start(repo);
  repo.git("pull", "-q", "--no-rebase", "--no-edit", "-Xtheirs");
  assert.match(messages(repo.json(3, "check")), /^ a failure may not be old.*$/);
  repo.json(0, "approve", "--held");
  repo.json(0, "check");
});

test("so too on another branch, where git keeps no reflog", (t) => {
  const repo = calc(t);
  repo.git("checkout", "-qb", "red");
  repo.commit(BROKEN_ADD);
  repo.git("config", "core.logAllRefUpdates", "false");
  rmSync(join(repo.dir, ".git", "logs"), { recursive: true });
  start(repo);
  repo.git("checkout", "-q", "main");
  repo.write(source("add", "0"));
  repo.json(3, "check");
});
