// With a forge, lh ship is tested in support/forge-contract.ts.
import assert from "node:assert/strict";
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, BROKEN_ADD, calc, config, MUL, script, specified } from "./support/calc.ts";
import { project } from "./support/project.ts";

function withRemote(repo) {
  repo.git("clone", "-q", "--bare", ".", "../origin.git");
  repo.git("remote", "add", "origin", "../origin.git");
  return () => repo.git("ls-remote", "origin", "lh/*");
}

const driven = (repo, status: number, files) =>
  repo.json(status, "drive", "Tidy", "--worker", script(repo, "worker", `write(${JSON.stringify(files)});`).command);

test("with no forge it says how to merge, and pushes only the very commit that passed", (t) => {
  const repo = calc(t);
  const { branch } = driven(repo, 0, MUL);
  assert.match(repo.lh("ship").stdout, new RegExp(`no remote.*\n.*git merge ${branch}`));
  repo.git("init", "-q", "--bare", "../origin.git");
  repo.git("remote", "add", "origin", "../origin.git");
  assertError(repo.at(".", { CLAUDECODE: "1" }).lh("ship"), 3, /Only a person/);

  const passed = repo.git("rev-parse", branch);
  repo.git("branch", "-f", branch, repo.git("commit-tree", "-p", branch, "-m", "later", "main^{tree}"));
  assertError(repo.lh("ship"), 1, /no longer at/);
  assert.equal(repo.git("ls-remote", "origin"), "");
  repo.git("branch", "-f", branch, passed);
  repo.write({ ".git/hooks/pre-push": '#!/bin/sh\nread ref rest; echo "$1 $ref has a secret"; exit 1\n' });
  chmodSync(join(repo.dir, ".git/hooks/pre-push"), 0o755);
  assertError(repo.lh("ship"), 1, /hook refused: origin refs.heads.lh.tidy-\w+ has a secret/);
  rmSync(join(repo.dir, ".git/hooks/pre-push"));
  repo.json(0, "init", "--git-hook");
  assert.equal(repo.json(0, "ship").pull, null);
  assert.equal(repo.git("ls-remote", "origin"), `${passed}\trefs/heads/${branch}`);
});

test("nothing is pushed that is red, unverified, unapproved, or holds one of this process's secrets", (t) => {
  const key = "dummy-key-0123456789";
  const cases = [
    [calc(t, config({ limits: { attempts: 1 } })), (repo) => driven(repo, 3, BROKEN_ADD), 3, /not done/],
    [project(t, { "a.txt": "" }), (repo) => driven(repo, 2, { "a.txt": "a" }), 2, /unverified/],
    [
      specified(t),
      (repo) => repo.json(0, "run", "start", "--objective", "More", "--spec", "ops"),
      3,
      /lh approve --plan/,
    ],
    [calc(t), (repo) => driven(repo, 0, { "notes.txt": key }), 1, /holds the value of ANTHROPIC_API_KEY/],
    [calc(t), (repo) => repo.json(0, "run", "start", "--objective", "Tidy"), 2, /has no branch/],
  ] as const;
  for (const [repo, arrange, status, why] of cases) {
    const pushed = withRemote(repo);
    arrange(repo);
    assertError(repo.at(".", { ANTHROPIC_API_KEY: key }).lh("ship"), status, why);
    assert.equal(pushed(), "");
  }
});

test("no check sees the forge's token, under any name", (t) => {
  const run = 'node -e "process.exit(+Object.values(process.env).join().includes(`forge-token`))"'.replaceAll("`", "'");
  const repo = calc(t, config({ checks: [{ name: "spy", run }] }));
  repo.at(".", { GITHUB_TOKEN: "dummy-forge-token", ALIAS: "dummy-forge-token" }).json(0, "check");
  repo.at(".", { ALIAS: "dummy-forge-token" }).json(1, "check", "--force");
});
