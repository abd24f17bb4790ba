import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertError, config, openLane } from "./support/calc.ts";
import { project } from "./support/project.ts";

const quick = (t, files = {}, settings = {}) =>
  project(t, {
    ...config({ checks: [{ name: "ok", run: "git --version" }], ...settings }),
    "a.txt": "one\n",
    ...files,
  });

/** A lane with a commit of its own, and a target with another. */
function diverged(t, files, subject: string, ...flags: string[]) {
  const repo = quick(t);
  const lane = openLane(repo, "x", ...flags);
  lane.commit({ "b.txt": "mine" });
  repo.write(files);
  repo.git("add", "-A");
  repo.git("commit", "-qm", subject);
  return { repo, lane };
}

/** A lane that has just been handed a conflict in a.txt. */
function conflicted(t) {
  const repo = quick(t);
  const lane = openLane(repo, "x");
  lane.write({ "a.txt": "lane\n", "b.txt": "new\n" });
  repo.commit({ "a.txt": "target\n" });
  assertError(repo.lh("lane", "merge", "--id", "x"), 1, /conflicts with main in a.txt/);
  return { repo, lane };
}

test("each lane's set-up and checks get a slot and a port of their own, and a closed lane's are used again", (t) => {
  const show = `node -e "fs.appendFileSync('seen.log', process.env.LH_SLOT + ' ' + process.env.PORT + ';')"`;
  const repo = quick(t, { ".gitignore": "*.log\n" }, { checks: [{ name: "port", run: show }], lanes: { setup: show } });
  const [, second] = ["x", "y"].map((id) => openLane(repo, id));
  second.write({ "a.txt": "two\n" });
  second.json(0, "check");
  assert.equal(second.read("seen.log"), "2 21020;2 21020;");
  repo.json(0, "lane", "drop", "--id", "x");
  assert.equal(repo.json(0, "lane", "create", "--id", "z").port, 21010);
});

test(".worktreeinclude brings the ignored files that it lists, and no others", (t) => {
  const repo = quick(t, {
    ".gitignore": ".env*\ncerts/\n",
    ".worktreeinclude": "\uFEFF# Local\r\n.env*\r\n!.env.prod\r\ncerts/\r\nnotes.txt\r\n",
  });
  repo.write({ ".env": "A=1", ".env.prod": "A=2", "certs/dev.pem": "pem", "notes.txt": "not ignored" });
  const { dir } = openLane(repo, "x");
  const present = [".env", ".env.prod", "certs/dev.pem", "notes.txt"].filter((path) => existsSync(join(dir, path)));
  assert.deepEqual(present, [".env", "certs/dev.pem"]);
});

test("a claim has one owner for four hours, who can renew it or give it up, and a drive leaves it alone", (t) => {
  const repo = quick(t);
  const { run } = repo.json(3, "drive", "Edit", "--worker", "echo status: blocked");
  const claim = (status: number, ...flags: string[]) => repo.json(status, "lane", "claim", "--id", "task", ...flags);
  assert.equal(Math.round((Date.parse(claim(0, "--owner", "first").expires) - Date.now()) / 3_600_000), 4);
  assert.match(claim(1, "--owner", "second").error, /belongs to first until/);
  repo.json(0, "lane", "retry", "--id", "task");
  assert.match(repo.lh("drive", "--run", run).stdout, /Lane task belongs to first/);
  claim(0, "--owner", "first", "--hours", "0.000001");
  assert.equal(claim(0, "--owner", "second").owner, "second");
  claim(0, "--owner", "second", "--hours", "0");
  assert.equal(repo.json(0, "lane", "status", "--id", "task").owner, undefined);
});

test("restore brings back commits, a detached HEAD, edits, new files and ignored ones", (t) => {
  const repo = quick(t, { ".gitignore": "*.local\n" });
  const lane = openLane(repo, "x", "--scope", "*.txt");
  lane.commit({ "on-branch.txt": "1" });
  lane.git("checkout", "-q", "--detach", "HEAD~");
  lane.commit({ "detached.txt": "2" });
  lane.write({ "a.txt": "edited\n", "new.txt": "3", "key.local": "4" });
  const state = () => [
    lane.git("rev-parse", "HEAD", "lh/lane/x"),
    lane.git("status", "--porcelain", "--ignored"),
    lane.read("a.txt"),
  ];
  const before = state();
  assertError(repo.lh("lane", "restore", "--id", "x"), 2, /is open, not dropped/);
  repo.json(0, "lane", "drop", "--id", "x", "--force");

  repo.json(0, "lane", "create", "--id", "y", "--scope", "a.txt");
  assertError(repo.lh("lane", "restore", "--id", "x"), 1, /overlaps lane y/);
  repo.json(0, "lane", "drop", "--id", "y");
  repo.json(0, "lane", "restore", "--id", "x");
  assert.deepEqual(state(), before);
});

test("--abort takes a lane back to before its conflict, and keeps a half-made resolution", (t) => {
  const { repo, lane } = conflicted(t);
  lane.write({ "a.txt": "half\n" });
  const { saved } = repo.json(0, "lane", "merge", "--id", "x", "--abort");
  assert.deepEqual(
    [lane.read("a.txt"), lane.git("status", "--porcelain"), repo.git("show", `${saved}:a.txt`)],
    ["lane\n", "", "half"],
  );
  assert.equal(repo.json(0, "lane", "status", "--id", "x").next.action, "merge");
  assertError(repo.lh("lane", "merge", "--id", "x", "--abort"), 2, /No merge is under way/);
});

test("--strategy picks a side of a conflict, or makes one commit", (t) => {
  for (const [strategy, text] of [
    ["ours", "target\n"],
    ["theirs", "lane\n"],
  ]) {
    const { repo } = conflicted(t);
    assert.equal(repo.json(0, "lane", "merge", "--id", "x", "--strategy", strategy).saved, undefined);
    assert.deepEqual([repo.read("a.txt"), repo.read("b.txt")], [text, "new\n"]);
  }
  const repo = quick(t);
  const lane = openLane(repo, "x", "--title", "Both files");
  for (const name of ["b.txt", "c.txt"]) lane.commit({ [name]: name });
  assert.equal(repo.json(0, "lane", "merge", "--id", "x", "--strategy", "squash").saved, undefined);
  assert.equal(repo.git("log", "--format=%s"), "Both files\nchange");
});

test("work in a submodule or a nested repository, and an edit to a copied file, survive a drop or a merge", (t) => {
  const repo = quick(t, { ".gitignore": ".env\n" }, { lanes: { copy: [".env"] } });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", project(t, { "s.txt": "one" }).dir, "sub");
  repo.commit({ ".env": "A=1" });
  const lane = openLane(repo, "x");
  const [sub, nest] = ["sub", "nest"].map((name) => repo.at(join(lane.dir, name)));
  sub.write({ "s.txt": "edited" });
  assertError(repo.lh("lane", "drop", "--id", "x"), 1, /holds work/);
  lane.write({ ".env": "A=2", "nest/n.txt": "precious" });
  nest.git("init", "-q");
  nest.commit();
  repo.json(0, "lane", "drop", "--id", "x", "--force");
  repo.json(0, "lane", "restore", "--id", "x");
  assert.deepEqual(
    [sub.git("status", "--porcelain"), nest.git("show", "HEAD:n.txt"), lane.read(".env")],
    ["M s.txt", "precious", "A=2"],
  );

  rmSync(nest.dir, { recursive: true });
  sub.commit();
  repo.json(0, "lane", "merge", "--id", "x");
  assert.equal(repo.at("sub").git("show", `${repo.git("rev-parse", "HEAD:sub")}:s.txt`), "edited");
});

test("a worktree of the user's own is never taken for a lane", (t) => {
  const repo = quick(t);
  repo.git("worktree", "add", "-q", "-b", "mine", `${repo.dir}.lanes/x`);
  assertError(repo.lh("lane", "create", "--id", "x"), 2, /is in the way/);
  assert.deepEqual(repo.json(0, "lane", "list").lanes, []);
});

test("a merge never brings back a commit that was taken off the target, unless the lane was based on it by name", (t) => {
  const repo = quick(t);
  repo.commit({ "oops.txt": "secret", "a.txt": "two\n" });
  const oops = repo.git("rev-parse", "HEAD");
  const clashing = openLane(repo, "x", "--scope", "a.txt");
  clashing.write({ "a.txt": "three\n" });
  openLane(repo, "y", "--scope", "b.txt").write({ "b.txt": "" });
  repo.git("reset", "-q", "--hard", "HEAD^");

  assertError(repo.lh("lane", "merge", "--id", "x"), 1, /conflicts with main in a.txt/);
  clashing.write({ "a.txt": "three\n" });
  for (const id of ["x", "y"]) repo.json(0, "lane", "merge", "--id", id);
  assert.deepEqual([repo.read("a.txt"), repo.read("b.txt"), repo.git("log", "--", "oops.txt")], ["three\n", "", ""]);

  repo.git("reset", "-q", "--hard", `${oops}^`);
  openLane(repo, "z", "--base", oops).write({ "c.txt": "" });
  repo.json(0, "lane", "merge", "--id", "z");
  assert.equal(repo.read("oops.txt"), "secret");
});

for (const [how, ...command] of [
  ["merged", "merge", "--no-edit", "main"],
  ["rebased", "rebase", "main"],
])
  test(`one that somebody ${how} into the lane is named, and neither returns nor is lost unasked`, (t) => {
    const { repo, lane } = diverged(t, { "oops.txt": "secret" }, "Oops");
    lane.git(...command);
    repo.git("reset", "-q", "--hard", "HEAD^");
    repo.git("commit", "-qm", "Later", "--allow-empty");
    lane.git(...command);
    assertError(repo.lh("lane", "merge", "--id", "x"), 3, /taken off main: \w+ Oops\n/);
    repo.json(0, "lane", "merge", "--id", "x", "--bring-back");
    assert.deepEqual([repo.read("b.txt"), repo.read("oops.txt")], ["mine", "secret"]);
  });

test("a commit that the target has only rebased is not taken for one that it lost", (t) => {
  const { repo, lane } = diverged(t, { "c.txt": "unpushed" }, "Unpushed");
  lane.git("merge", "--no-edit", "main");
  repo.git("rebase", repo.git("commit-tree", "-p", "HEAD^", "-m", "Theirs", "HEAD^^{tree}"));
  lane.git("merge", "--no-edit", "main");
  repo.json(0, "lane", "merge", "--id", "x");
});

test("nor is the lane blamed for it", (t) => {
  const { repo, lane } = diverged(t, { "c.txt": "unpushed" }, "Unpushed", "--scope", "b.txt");
  lane.git("merge", "--no-edit", "main");
  repo.git("rebase", repo.git("commit-tree", "-p", "HEAD^", "-m", "Theirs", "HEAD^^{tree}"));
  lane.write({ "d.txt": "stray" });
  assert.deepEqual(
    lane.json(1, "check").findings.map(({ file }) => file),
    ["d.txt"],
  );
  lane.git("clean", "-qf");
  repo.json(0, "lane", "merge", "--id", "x");
  assert.equal(repo.git("diff", "--name-only", "main^", "main"), "b.txt");
});

test("a lane's own commit, tried on the target and taken off again, still merges", (t) => {
  const repo = quick(t);
  const lane = openLane(repo, "x");
  lane.commit({ "b.txt": "mine" });
  repo.git("cherry-pick", "-x", lane.git("rev-parse", "HEAD"));
  lane.git("merge", "--no-edit", "main");
  repo.git("reset", "-q", "--hard", "HEAD^");
  repo.json(0, "lane", "merge", "--id", "x");
  assert.equal(repo.read("b.txt"), "mine");
});

test("what a lane was handed in a conflict stays off too, and the lane is not blamed for it", (t) => {
  const repo = quick(t);
  const lane = openLane(repo, "x", "--scope", "a.txt", "b.txt");
  lane.write({ "a.txt": "lane\n" });
  repo.commit({ "a.txt": "target\n" });
  repo.commit({ "oops.txt": "secret" });
  repo.json(1, "lane", "merge", "--id", "x");
  lane.write({ "a.txt": "both\n", "b.txt": "written in the merge" });
  repo.git("reset", "-q", "--hard", "HEAD^");
  repo.json(0, "lane", "merge", "--id", "x");
  assert.deepEqual(
    [repo.read("a.txt"), repo.read("b.txt"), repo.git("log", "--", "oops.txt")],
    ["both\n", "written in the merge", ""],
  );
});

test("what only the index, the reflog or a repository with no commit holds is not dropped unasked, nor lost", (t) => {
  const repo = quick(t);
  const drop = (id: string) => {
    assertError(repo.lh("lane", "drop", "--id", id), 1, /holds work/);
    return repo.json(0, "lane", "drop", "--id", id, "--force");
  };
  const staged = openLane(repo, "staged");
  staged.write({ "a.txt": "staged\n" });
  staged.git("add", "a.txt");
  staged.write({ "a.txt": "one\n" });
  assert.equal(repo.git("show", `${drop("staged").others[0]}:a.txt`), "staged");

  const detached = openLane(repo, "detached");
  detached.git("checkout", "-q", "--detach");
  detached.commit({ "b.txt": "left" });
  detached.git("checkout", "-q", "-");
  assert.equal(repo.git("show", `${drop("detached").others[0]}:b.txt`), "left");

  const nested = openLane(repo, "nested");
  nested.git("init", "-q", "inner");
  nested.write({ "inner/c.txt": "inside" });
  assert.match(nested.json(1, "check").findings[0].message, /nested repository/);
  assert.equal(repo.at(drop("nested").kept).read("inner/c.txt"), "inside");
});

test("a scope may be typed in full, a claim ends with its lane, and a renamed target is named", (t) => {
  const repo = quick(t);
  assert.deepEqual(repo.json(0, "lane", "create", "--id", "x", "--scope", join(repo.dir, "src", "**")).scope, [
    "src/**",
  ]);
  repo.json(0, "lane", "claim", "--id", "x", "--owner", "me");
  repo.git("branch", "-m", "trunk");
  assertError(repo.lh("lane", "merge", "--id", "x"), 2, /merges into main, which has gone.*git merge lh.lane.x/s);
  repo.json(0, "lane", "drop", "--id", "x");
  assert.equal(repo.json(0, "lane", "status", "--id", "x").owner, undefined);
});

test("the hint after a failed set-up leads to a lane", (t) => {
  const repo = quick(t, {}, { lanes: { setup: "exit 1" } });
  assertError(repo.lh("lane", "create", "--id", "x"), 2, /commit another as lanes.setup, drop this lane/);
  repo.commit(config({ lanes: { setup: "exit 0" } }));
  repo.json(0, "lane", "drop", "--id", "x");
  repo.json(0, "lane", "create", "--id", "x");
});

test("a side branch in a lane's submodule is work", (t) => {
  const repo = quick(t);
  repo.git("clone", "-q", ".", "../library");
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", repo.at("../library").dir, "library");
  repo.commit();
  const library = repo.at(join(openLane(repo, "x").dir, "library"));
  library.git("checkout", "-qb", "side");
  library.commit({ "a.txt": "side" });
  library.git("checkout", "-q", "-");
  assertError(repo.lh("lane", "drop", "--id", "x"), 1, /holds work/);
  const { kept } = repo.json(0, "lane", "drop", "--id", "x", "--force");
  assert.equal(repo.at(join(kept, "library")).git("show", "side:a.txt"), "side");
});

test("a lane gets a package's generated version, and its pass outlasts the build that the check left", (t) => {
  const build = `node -e "fs.cpSync('pkg/_version.py', 'pkg/dist/built')"`;
  const files = { ".gitignore": "_version.py\ndist\n", "pkg/__init__.py": "", "pkg/_version.py": "v = 1" };
  const repo = quick(t, files, { checks: [{ name: "build", run: build }] });
  const lane = openLane(repo, "x");
  lane.write({ "a.txt": "two\n" });
  lane.json(0, "check");
  assert.match(repo.lh("lane", "status", "--id", "x").stdout, /next: merge/);
  assert.equal(repo.json(0, "lane", "merge", "--id", "x").kept, undefined);
});
