// A recent git, set as git 3 is to be by default: refs in a reftable, and SHA-256.
import assert from "node:assert/strict";
import { existsSync, rmSync, utimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { ADD, assertError, BROKEN_ADD, config, MUL, messages, openLane, script, source } from "../support/calc.ts";
import { project, ROOT } from "../support/project.ts";
import { toolEnv } from "./support.ts";

function recent(t) {
  const empty = project(t);
  const env = toolEnv(empty);
  env.PATH = [join(ROOT, ".cache", "tools", "git", "bin"), env.PATH].join(delimiter);
  const repo = { ...empty, ...empty.at(".", env), at: (folder: string) => empty.at(folder, env) };
  rmSync(join(repo.dir, ".git"), { recursive: true });
  repo.git("init", "-q", "--initial-branch=main", "--ref-format=reftable", "--object-format=sha256");
  repo.commit({ ...config(), ...ADD });
  return repo;
}

test("hooks in git's config run no worker's code, and the one that guards a push is still asked", (t) => {
  const repo = recent(t);
  repo.commit({ "hook.sh": "true\n" });
  repo.git("clone", "-q", "--bare", ".", "../origin.git");
  repo.git("remote", "add", "origin", "../origin.git");
  repo.git("config", "hook.my=own.command", "sh hook.sh");
  for (const event of ["post-index-change", "reference-transaction", "post-merge"])
    repo.git("config", "--add", "hook.my=own.event", event);
  const marker = join(repo.home, "marker");
  const files = JSON.stringify({ ...MUL, "hook.sh": `touch "${marker}"\n` });
  // The worker needs this git too, wherever on PATH it lies.
  const worker = script(repo, "worker", `require("node:child_process").execSync("git status"); write(${files});`);
  repo.json(0, "drive", "Multiply", "--worker", worker.command);
  assert.equal(existsSync(marker), false);

  repo.git("config", "hook.scan.command", 'read ref rest; echo "$ref has a secret"; false');
  repo.git("config", "hook.scan.event", "pre-push");
  assertError(repo.lh("ship"), 1, /hook refused: refs.heads.lh.multiply-\w+ has a secret/);
  repo.git("config", "hook.scan.command", "true");
  repo.json(0, "ship");
});

test("a base follows a change of branch, and a lane outlives its branch", (t) => {
  const repo = recent(t);
  const lane = openLane(repo, "x");
  lane.commit(MUL);
  const tip = lane.git("rev-parse", "HEAD");
  repo.git("update-ref", "-d", "refs/heads/lh/lane/x");
  repo.json(0, "lane", "merge", "--id", "x");
  assert.equal(repo.git("rev-parse", "main^2"), tip);

  repo.git("checkout", "-qb", "red");
  repo.commit(BROKEN_ADD);
  repo.json(0, "run", "start", "--objective", "Tidy");
  repo.git("checkout", "-q", "main");
  repo.write(source("add", "0"));
  assert.match(messages(repo.json(1, "check")), /adds two numbers/);
});

test("committing an edit does not make the map parse it again", (t) => {
  const repo = recent(t);
  repo.write(MUL);
  assert.ok(repo.json(0, "index", "--stats").stats.parsed > 0);
  repo.commit();
  assert.equal(repo.json(0, "index", "--stats").stats.parsed, 0);
});

test("a lock that was left in the reftable is found", (t) => {
  const repo = recent(t);
  const lock = ".git/reftable/tables.list.lock";
  repo.write({ [lock]: "" });
  utimesSync(join(repo.dir, lock), 0, 0);
  assertError(repo.lh("run", "start", "--objective", "Tidy"), 2, /lh doctor finds/);
  assert.match(repo.lh("doctor").stdout, /git left .*tables.list.lock/);
});

test("and cleared by the drive that resumes a killed one", (t) => {
  const repo = recent(t);
  const { run } = repo.json(3, "drive", "Tidy", "--worker", "false");
  const lock = ".git/reftable/tables.list.lock";
  repo.write({ [lock]: "", [`${repo.dir}.lanes/.homes/${run}/left`.replace(repo.scratch, "..")]: "" });
  utimesSync(join(repo.dir, lock), 0, 0);
  repo.json(3, "drive", "--run", run);
  assert.equal(existsSync(join(repo.dir, lock)), false);
});
