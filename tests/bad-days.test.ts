// Each of these works or gets a clear error, and nothing is lost.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { systemHint } from "../src/core/errors.ts";
import { isAlive, ownMark } from "../src/core/holder.ts";
import { isLocked } from "../src/core/lock.ts";
import {
  assertError,
  BROKEN_ADD,
  calc,
  config,
  MUL,
  messages,
  openLane,
  SUB,
  source,
  specified,
  testFile,
} from "./support/calc.ts";

const TOUCH = source("add", "b + a");
const TABLE = {
  "cases.json": "[[1, 2, 3], [5, 5, 10]]",
  ...testFile(
    "add",
    'for (const [a, b, sum] of require("../cases.json")) test("sum " + a, () => assert.equal(add(a, b), sum));',
  ),
};
const FEWER_CASES = { "cases.json": "[[1, 2, 3]]" };

test("a partial clone fetches the base that it lacks, and a base that cannot be set up passes nothing unseen", (t) => {
  const repo = calc(t, TABLE);
  repo.git("config", "uploadpack.allowFilter", "true");
  repo.git("checkout", "-qb", "work");
  repo.commit({ ...FEWER_CASES, "README.md": "new" });
  repo.git("checkout", "-q", "main");
  repo.git("clone", "-q", "--filter=blob:none", "-b", "work", pathToFileURL(repo.dir).href, "../partial");
  assert.match(messages(repo.at("../partial").json(3, "check")), /"sum 5" no longer runs/);

  repo.commit(config({ lanes: { setup: "exit 1" } }));
  repo.write(FEWER_CASES);
  assert.match(messages(repo.json(3, "check")), /the base cannot be set up/);
});

test("a failure for lack of space is never an excuse, and is not remembered", (t) => {
  const body = `test("adds", () => { if (process.env.FULL) throw Error("ENOSPC: no space left on device"); assert.equal(add(2, 3), 5); });`;
  const repo = calc(t, testFile("add", body));
  repo.write(TOUCH);
  repo.at(".", { FULL: "1" }).json(1, "check");
  repo.json(0, "check");
  repo.write(BROKEN_ADD);
  repo.json(1, "check");
  assert.match(systemHint({ code: "ENOSPC" }) + systemHint({ code: "EROFS" }), /Free some space.*read-only/);
});

test("a sparse checkout is judged whole, new files outside its cone included", (t) => {
  const repo = calc(t);
  repo.git("sparse-checkout", "set", "--sparse-index", "src", ".agents");
  repo.write({ ...TOUCH, "docs/new.md": "" });
  assert.equal(repo.json(0, "check").checks[0].tests, 1);
  repo.write(BROKEN_ADD);
  repo.json(1, "check");
});

test("the base has the repository's own line ends", (t) => {
  const repo = calc(
    t,
    testFile("add", 'test("reads", () => assert.equal(require("fs").readFileSync("README.md", "utf8"), "# calc\\n"));'),
  );
  repo.git("config", "core.autocrlf", "true");
  repo.write({ ...TOUCH, "README.md": "# calc\r\n" });
  assert.match(repo.lh("check").stdout, /^pass: test \(1 test, 1 old failure\)/);
});

test("runs and lanes follow a repository that is moved, with or without its lanes", (t) => {
  for (const withLanes of [false, true]) {
    const first = specified(t);
    first.json(0, "approve", "--plan", "ops");
    openLane(first, "mul").write(MUL);
    const repo = first.at("../moved");
    renameSync(first.dir, repo.dir);
    if (withLanes) renameSync(`${first.dir}.lanes`, `${repo.dir}.lanes`);
    repo.json(0, "check", "--lane", "mul");
    repo.json(0, "review", "--lane", "mul", "--approve");
    repo.json(0, "lane", "merge", "--id", "mul");
  }
});

test("a copy of a repository judges its own files, and leaves the original's lanes alone", (t) => {
  const repo = calc(t);
  const lane = openLane(repo, "mul");
  lane.write(MUL);
  repo.json(0, "run", "start", "--objective", "Tidy");
  const copy = repo.at("../copy");
  cpSync(repo.dir, copy.dir, { recursive: true });
  copy.write(BROKEN_ADD);
  copy.json(1, "check");
  copy.json(0, "lane", "drop", "--id", "mul");
  repo.json(0, "lane", "merge", "--id", "mul");
  assert.equal(repo.read("src/mul.js"), MUL["src/mul.js"]);
});

test("damaged records lose no work and free no scope, and are named", (t) => {
  const repo = calc(t);
  openLane(repo, "mul", "--scope", "src/**").write(source("mul", "a * b"));
  repo.write({ ".git/lh/lanes/mul/ledger.ndjson": "", ".git/lh/leases/mul.json": "" });
  assertError(repo.lh("lane", "drop", "--id", "mul"), 1, /holds work/);
  assertError(repo.lh("lane", "create", "--id", "sub", "--scope", "src/**"), 1, /overlaps lane mul/);
  for (const [text, why] of [
    ['{"v":1}', /lane.json is damaged/],
    ['{"v":2}', /written by a newer lh/],
  ]) {
    repo.write({ ".git/lh/lanes/mul/lane.json": text });
    assertError(repo.lh("lane", "list"), 2, why);
  }
  rmSync(join(repo.dir, ".git/lh/lanes/mul/lane.json"));
  openLane(repo, "sub", "--scope", "src/**");
  repo.write({ [`.git/lh/receipts/${repo.json(0, "check").id}.json`]: '{"v":1}' });
  repo.json(0, "check");
});

test("a rebase stops a merge, in the lane or on its target, and a deleted branch does not", (t) => {
  const repo = calc(t);
  repo.commit();
  const lane = openLane(repo, "mul");
  for (const files of [MUL, SUB]) lane.commit(files);
  for (const [place, status, why] of [
    [lane, 1, /middle of a rebase/],
    [repo, 3, /Finish the rebase/],
  ]) {
    assert.throws(() => place.git("rebase", "--keep-empty", "--exec", "false", "HEAD~"));
    assertError(repo.lh("lane", "merge", "--id", "mul"), status, why);
    place.git("rebase", "--abort");
  }
  repo.git("update-ref", "-d", "refs/heads/lh/lane/mul");
  repo.json(0, "lane", "merge", "--id", "mul");
  assert.equal(repo.git("log", "--format=%s", "main").match(/^change$/gm).length, 4);
});

test("a drop that a stale lock cut short is finished by the next", (t) => {
  const repo = calc(t);
  openLane(repo, "mul");
  repo.write({ ".git/packed-refs.lock": "" });
  assertError(repo.lh("lane", "drop", "--id", "mul"), 2, /packed-refs.lock/);
  rmSync(join(repo.dir, ".git/packed-refs.lock"));
  repo.json(0, "lane", "drop", "--id", "mul");
  openLane(repo, "mul");
});

test("in a bare repository's worktree, a lane can be merged from inside itself", (t) => {
  const source = calc(t);
  source.git("clone", "-q", "--bare", ".", "../bare.git");
  source.at("../bare.git").git("worktree", "add", "-q", "../checkout", "main");
  const lane = source.at(source.at("../checkout").json(0, "lane", "create", "--id", "mul").path);
  lane.write(MUL);
  lane.json(0, "lane", "merge", "--id", "mul");
  assert.deepEqual([existsSync(`${lane.dir}~`), source.at("../checkout").git("branch", "--list", "lh/*")], [false, ""]);
});

test("commits are signed where git is set to sign, and a key that fails is reported", {
  skip: process.platform === "win32",
}, (t) => {
  const repo = calc(t);
  const signer = join(repo.scratch, "signer");
  const signature = "-----BEGIN PGP SIGNATURE-----\\n\\nmade up\\n-----END PGP SIGNATURE-----\\n";
  repo.write({
    [join("..", "signer")]:
      `#!/bin/sh\ncat > /dev/null; printf '\\n[GNUPG:] SIG_CREATED ' >&2; printf -- '${signature}'`,
  });
  chmodSync(signer, 0o755);
  repo.git("config", "commit.gpgSign", "true");
  for (const [program, id, files] of [
    [signer, "mul", MUL],
    ["false", "sub", SUB],
  ]) {
    repo.git("config", "gpg.program", program);
    openLane(repo, id).write(files);
    const { status, stderr } = repo.lh("lane", "merge", "--id", id);
    const isSigned = ["HEAD", "HEAD^2"].every((commit) => /^gpgsig/m.test(repo.git("cat-file", "commit", commit)));
    assert.deepEqual([status, isSigned, /could not sign/.test(stderr)], [0, program === signer, program !== signer]);
  }
});

test("lh next sees every change to a lane that it has read before", (t) => {
  const repo = specified(t);
  repo.json(0, "approve", "--plan", "ops");
  const lane = openLane(repo, "mul");
  const next = () => [1, 2].map(() => repo.json(0, "next").steps.find((step) => step.lane === "mul").action).join();
  assert.equal(next(), "build,build");
  lane.write(MUL);
  repo.json(0, "check", "--lane", "mul");
  assert.equal(next(), "review,review");
  lane.write(source("mul", "a + b"));
  assert.equal(next(), "check,check");
  lane.write(MUL);
  lane.git("update-index", "--assume-unchanged", "README.md");
  assert.equal(next(), "review,review");
  lane.write({ "README.md": "hidden" });
  assert.equal(next(), "check,check");
});

test("a lock is taken over once its pid is another's, or its holder in another container falls silent", {
  skip: process.platform !== "linux",
}, (t) => {
  const repo = calc(t);
  const [state, lock] = [join(repo.dir, ".git", "lh"), ".git/lh/locks/drive/1"];
  const isHeldBy = (mark: string) => {
    repo.write({ [lock]: mark });
    return isLocked(state, "drive");
  };
  const [pid, started, namespace] = ownMark().split(" ");
  assert.deepEqual([ownMark(), `${pid} ${started}0 ${namespace}`, "7 7 pid:[7]"].map(isHeldBy), [true, false, true]);
  utimesSync(join(repo.dir, lock), new Date(0), new Date(0));
  assert.equal(isLocked(state, "drive"), false);
});

test("a killed process that nobody has reaped is not alive", { skip: process.platform !== "linux" }, async (t) => {
  const parent = spawn("sh", ["-c", "sleep 0.3 & echo $!; exec sleep 30"]);
  t.after(() => parent.kill());
  const pid = Number(String(await once(parent.stdout, "data")));
  for (let waited = 0; waited < 200 && isAlive(pid); waited++) await sleep(50);
  assert.deepEqual([isAlive(pid), process.kill(pid, 0)], [false, true]);
});
