import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ADD_TEST, BROKEN_ADD, calc, LANE_FILES, MUL, openLane, SUB, specified, testFile } from "./support/calc.ts";

const HOOK = ".git/hooks/pre-push";
const SKIPPED = testFile("add", ADD_TEST.replace("test(", "test.skip("));
const POSIX = { skip: process.platform === "win32" };

/** Gives a project a remote that has its first commit, and no upstream. */
function published(repo) {
  const remote = join(repo.scratch, "remote.git");
  repo.git("init", "-q", "--bare", remote);
  repo.git("remote", "add", "origin", remote);
  repo.git("push", "-q", "origin", "main");
  return repo;
}

function guarded(t) {
  const repo = published(calc(t));
  repo.json(0, "init", "--git-hook");
  return repo;
}

function push({ dir, env }, allowed: boolean, ...refs: string[]): string {
  const { status, stderr } = spawnSync("git", ["-C", dir, "push", "origin", ...refs], { env, encoding: "utf8" });
  assert.equal(status === 0, allowed, stderr);
  return stderr;
}

function executable(repo, path: string, text: string) {
  repo.write({ [path]: text });
  chmodSync(join(repo.dir, path), 0o755);
}

test("a commit needs a passing receipt, which may be older than the commit", (t) => {
  const repo = guarded(t);
  repo.commit(BROKEN_ADD);
  assert.match(push(repo, false, "main"), /no passing receipt\nhint: Run lh check --base \w+/);
  repo.json(1, "check");
  push(repo, false, "main");
  repo.git("reset", "-q", "--hard", "origin/main");
  repo.write(MUL);
  repo.json(0, "check");
  repo.commit();
  assert.doesNotMatch(push(repo, true, "main"), /judging/);
  repo.commit(SUB);
  repo.write({ "notes.txt": "" });
  repo.json(0, "check");
  assert.match(push(repo, false, "main"), /differ from that commit \(\S+.*\). Commit them or git stash -u/);
});

test("a receipt against the commit itself covers honest work and launders no hold", (t) => {
  const repo = guarded(t);
  repo.commit(MUL);
  repo.json(0, "check", "--base", "HEAD");
  push(repo, true, "main");
  repo.commit(SKIPPED);
  repo.json(0, "check", "--base", "HEAD");
  for (const ref of ["main", "main:other"]) assert.match(push(repo, false, ref), /held: .*adds two numbers/);

  repo.json(0, "approve", "--held", "--base", "origin/main");
  repo.json(0, "check", "--base", "origin/main");
  repo.commit(SUB);
  repo.json(0, "check", "--base", "HEAD");
  push(repo, true, "main");
});

test("only a branch's tip needs a receipt, so winding it back needs another", (t) => {
  const repo = guarded(t);
  repo.commit(BROKEN_ADD);
  repo.git("revert", "--no-commit", "HEAD");
  repo.commit(MUL);
  repo.json(0, "check");
  push(repo, true, "main");
  assert.match(push(repo, false, "+main~1:main"), /no passing receipt\nhint: Check out/);
});

test("the first push of a history needs a receipt too", (t) => {
  const repo = calc(t);
  repo.git("init", "-q", "--bare", "../remote.git");
  repo.git("remote", "add", "origin", "../remote.git");
  repo.json(0, "init", "--git-hook");
  push(repo, false, "main");
  repo.json(0, "check");
  push(repo, true, "main");
});

test("deletions, tags, notes and published commits pass, and carry nothing else through", (t) => {
  const repo = guarded(t);
  push(repo, true, "main:copy");
  repo.commit(BROKEN_ADD);
  repo.git("tag", "-am", "one", "v1");
  repo.git("notes", "add", "-m", "note");
  push(repo, false, "v1", "main");
  push(repo, true, "v1", "refs/notes/commits", ":copy");
  push(repo, false, "main");
});

test("the hook works in a lane, and merged lanes count", (t) => {
  const repo = guarded(t);
  const lanes = { mul: openLane(repo, "mul", "--scope", "**/mul*"), sub: openLane(repo, "sub", "--scope", "**/sub*") };
  lanes.mul.commit(MUL);
  lanes.sub.write(SUB);
  push(lanes.mul, false, "HEAD");
  for (const id of Object.keys(lanes)) repo.json(0, "lane", "merge", "--id", id);
  push(repo, true, "main");
});

test("a run's branch counts without being checked out", (t) => {
  const repo = published(specified(t));
  repo.json(0, "init", "--git-hook");
  repo.json(0, "approve", "--plan", "ops");
  for (const [id, files] of Object.entries(LANE_FILES)) {
    openLane(repo, id).write(files);
    repo.json(0, "check", "--lane", id);
    repo.json(0, "review", "--lane", id, "--approve", ...(id === "sub" ? ["--met", "AC3"] : []));
    repo.json(0, "lane", "merge", "--id", id);
  }
  push(repo, true, repo.git("branch", "--format=%(refname)", "--list", "*ops*"));
});

const USER_HOOKS = {
  sh: '#!/bin/sh\nset -eu\n{ echo "$1"; cat; } > .git/seen\ntest ! -e .git/veto\n',
  node: `#!/usr/bin/env node
const fs = require("node:fs");
fs.writeFileSync(".git/seen", process.argv[2] + "\\n" + fs.readFileSync(0));
process.exit(fs.existsSync(".git/veto") ? 1 : 0);`,
};

for (const [language, hook] of Object.entries(USER_HOOKS)) {
  test(`the user's ${language} hook keeps its stdin and its veto`, (t) => {
    const repo = published(calc(t));
    executable(repo, HOOK, hook);
    repo.json(0, "init", "--git-hook", "--dry-run");
    assert.equal(repo.read(HOOK), hook);
    repo.json(0, "init", "--git-hook");
    assert.equal(repo.json(0, "init", "--git-hook").hook.action, "unchanged");
    repo.commit(MUL);
    push(repo, false, "main");
    repo.json(0, "check");
    repo.write({ ".git/veto": "" });
    push(repo, false, "main");
    rmSync(join(repo.dir, ".git/veto"));
    push(repo, true, "main", "main:other");
    assert.match(repo.read(".git/seen"), /^origin\n(?:refs\/heads\/main \w+ refs\/heads\/\w+ \w+\n){2}$/);
  });
}

test("a hook that is switched off stays off, and a bare PATH is enough", POSIX, (t) => {
  const repo = published(calc(t));
  repo.write({ [HOOK]: "#!/bin/sh\nexit 1\n" });
  repo.json(0, "init", "--git-hook");
  const bare = repo.at(".", { PATH: repo.git("--exec-path") });
  repo.commit(MUL);
  assert.match(push(bare, false, "main"), /no passing receipt/);
  repo.json(0, "check");
  push(bare, true, "main");
});

for (const [hooksPath, script] of [
  ["my hooks", "my hooks/pre-push"],
  [".husky/_", ".husky/pre-push"],
]) {
  test(`core.hooksPath ${hooksPath} is followed, and left alone`, (t) => {
    const repo = published(calc(t));
    executable(repo, ".husky/_/pre-push", '#!/bin/sh\nsh -e .husky/pre-push "$@"\n');
    repo.write({ ".husky/pre-push": "cat > .git/seen\n" });
    repo.git("config", "core.hooksPath", hooksPath);
    assert.equal(repo.json(0, "init", "--git-hook").hook.path, script);
    assert.equal(repo.git("config", "core.hooksPath"), hooksPath);
    assert.ok(!existsSync(join(repo.dir, HOOK)) && !repo.read(script).includes(process.execPath));
    repo.commit(MUL);
    assert.match(push(repo, false, "main"), /no passing receipt/);
    repo.json(0, "check");
    push(repo, true, "main");
  });
}

test("hooks that are switched off altogether are an error", POSIX, (t) => {
  const repo = calc(t);
  repo.git("config", "core.hooksPath", "/dev/null");
  assert.match(repo.json(2, "init", "--git-hook").error, /git runs no hooks/);
});
