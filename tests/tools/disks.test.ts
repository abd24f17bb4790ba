// A disk that is really full, and a folder that is really read-only, even for root.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, BROKEN_ADD, calc, openLane, source } from "../support/calc.ts";
import { CLI, ROOT } from "../support/project.ts";

const BWRAP = join(ROOT, ".cache", "sandbox", "bin", "bwrap");
const LINUX = { skip: process.platform !== "linux" };

function mounted({ dir, env }, mounts: string[], args: string[], input = "") {
  const command = ["--dev-bind", "/", "/", ...mounts, process.execPath, CLI, ...args];
  return spawnSync(BWRAP, command, { cwd: dir, env, input, encoding: "utf8" });
}

test("a merge that fills the disk leaves the checkout as it was, and goes through later", LINUX, (t) => {
  const repo = calc(t);
  const head = repo.git("rev-parse", "HEAD");
  openLane(repo, "a").write({ ...source("add", "b + a"), "new.txt": "", "z/big.txt": "x\n".repeat(100_000) });
  const small = join(repo.dir, "z");
  mkdirSync(small);
  const result = mounted(repo, ["--size", "65536", "--tmpfs", small], ["lane", "merge", "--id", "a"]);
  assertError(result, 2, /main has not moved.*unable to write file z.big.txt/);
  assert.deepEqual([repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain")], [head, ""]);
  repo.json(0, "lane", "merge", "--id", "a");
  assert.equal(repo.read("z/big.txt").length, 200_000);
});

test("with git's folder read-only, Stop refuses once and then tells the person", LINUX, (t) => {
  const repo = calc(t).at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "one" });
  repo.json(0, "run", "start", "--objective", "Tidy");
  repo.write(BROKEN_ADD);
  const dotGit = join(repo.dir, ".git");
  const stop = (stop_hook_active: boolean) => {
    const payload = JSON.stringify({ session_id: "one", cwd: repo.dir, transcript_path: "t.jsonl", stop_hook_active });
    return JSON.parse(mounted(repo, ["--ro-bind", dotGit, dotGit], ["hook", "Stop"], payload).stdout);
  };
  assert.match(stop(false).reason, /is not done.*read-only/);
  assert.match(stop(true).systemMessage, /is not done.*read-only/);
});

test("doctor says what to do when the lanes folder cannot be made", LINUX, (t) => {
  const repo = calc(t);
  const mounts = ["--ro-bind", repo.scratch, repo.scratch, "--bind", repo.dir, repo.dir];
  assert.match(mounted(repo, mounts, ["doctor"]).stdout, /lanes cannot be written\n.*lanes.dir/);
});
