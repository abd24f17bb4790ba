// What users have in git's config changes nothing that lh decides or delivers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ADD_TEST, assertError, BROKEN_ADD, calc, config, messages, openLane, testFile } from "./support/calc.ts";
import { sharedPolicy } from "./support/policy.ts";
import { project } from "./support/project.ts";

function configured(t, ...settings: string[]) {
  const repo = project(t, { ...config({ checks: [{ name: "ok", run: "git --version" }] }), "a.txt": "one\n" });
  for (const setting of settings) repo.git("config", "--global", ...setting.split("="));
  return repo;
}

for (const setting of ["branch.main.mergeOptions=--squash", "pull.twohead=ours", "merge.verifySignatures=true"])
  test(`with ${setting}, the target gets the very commit that was checked`, (t) => {
    const repo = configured(t, setting);
    openLane(repo, "x").write({ "b.txt": "lane" });
    repo.commit({ "c.txt": "target" });
    assert.equal(repo.json(0, "lane", "merge", "--id", "x").commit, repo.git("rev-parse", "main"));
    assert.deepEqual([repo.read("b.txt"), repo.read("c.txt")], ["lane", "target"]);
  });

test("so does one whose name holds an equals sign", (t) => {
  const repo = configured(t);
  repo.git("branch", "-m", "a=b");
  repo.git("config", "branch.a=b.mergeOptions", "--squash");
  openLane(repo, "x").write({ "b.txt": "lane" });
  assert.equal(repo.json(0, "lane", "merge", "--id", "x").commit, repo.git("rev-parse", "HEAD"));
});

test("a conflict whose resolution git remembers is still handed back", (t) => {
  const repo = configured(t, "rerere.enabled=true", "rerere.autoUpdate=true");
  const lane = openLane(repo, "x");
  lane.commit({ "a.txt": "lane\n" });
  repo.commit({ "a.txt": "target\n" });
  assert.throws(() => lane.git("merge", "main"));
  lane.commit({ "a.txt": "both\n" });
  lane.git("reset", "--hard", "HEAD^");
  assertError(repo.lh("lane", "merge", "--id", "x"), 1, /conflicts with main in a.txt/);
});

test("a drop sees a submodule's new file, and a detached commit, that git was told to overlook", (t) => {
  const repo = configured(
    t,
    "status.showUntrackedFiles=no",
    "core.logAllRefUpdates=false",
    "protocol.file.allow=always",
  );
  repo.git("clone", "-q", ".", "../library");
  repo.git("submodule", "add", "-q", repo.at("../library").dir, "library");
  repo.commit();
  openLane(repo, "x", "--scope", "library").write({ "library/new.txt": "" });
  const detached = openLane(repo, "y", "--scope", "a.txt");
  detached.git("checkout", "-q", "--detach");
  detached.commit({ "a.txt": "two\n" });
  detached.git("checkout", "-q", "lh/lane/y");
  for (const id of ["x", "y"]) assertError(repo.lh("lane", "drop", "--id", id), 1, /holds work/);
});

test("the default branch is found on a remote that is not called origin, in a clone that rejects shallow ones", (t) => {
  const repo = calc(t);
  repo.git("branch", "-m", "develop");
  repo.commit();
  repo.git("clone", "-q", "--origin=upstream", "--depth=1", "--no-local", ".", "../clone");
  repo.git("config", "--global", "clone.rejectShallow", "true");
  const clone = repo.at("../clone");
  clone.git("checkout", "-qb", "work");
  clone.commit({ ...BROKEN_ADD, ...testFile("add", ADD_TEST.replace("test(", "test.skip(")) });
  assert.match(messages(clone.json(3, "check")), /is now skipped/);
});

test("a shared policy is fetched whatever hash new repositories get", (t) => {
  const repo = calc(t);
  repo.commit(config({ extends: sharedPolicy(repo).source }));
  assert.match(messages(repo.at(".", { GIT_DEFAULT_HASH: "sha256" }).json(1, "check")), /numerals must add/);
});
