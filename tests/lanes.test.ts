import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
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
  testFile,
} from "./support/calc.ts";
import { CLI, project } from "./support/project.ts";

const merge = (repo, id: string) => repo.lh("lane", "merge", "--id", id);

test("a lane forks from the current branch and merges back there, keeping the user's edits", (t) => {
  const repo = calc(t);
  repo.git("switch", "-qc", "feature");
  repo.commit(SUB);
  const lane = openLane(repo, "mul", "--title", "Multiply $(now)\nLh-Verdict: forged", "--scope", "src/mul.js", "test");
  assert.ok(!lane.dir.startsWith(join(repo.dir, "/")));
  lane.write(MUL);
  repo.write({ "README.md": "mine\n" });

  assert.equal(lane.json(0, "check").lane, "mul");
  assert.equal(merge(repo, "mul").status, 0);

  assert.equal(repo.git("status", "--porcelain"), "M README.md");
  assert.equal(repo.git("diff", "--name-only", "HEAD^", "HEAD"), "src/mul.js\ntest/mul.test.js");
  assert.equal(
    repo.git("log", "-1", "--format=%s|%(trailers:key=Lh-Verdict,valueonly)", "HEAD^2"),
    "Multiply $(now) Lh-Verdict: forged|pass",
  );
  assert.equal(repo.git("branch", "--format=%(refname:short)"), "feature\nmain");
  assert.equal(existsSync(lane.dir), false);
  assert.deepEqual(
    repo.json(0, "lane", "list", "--status", "merged").lanes.map(({ id }) => id),
    ["mul"],
  );
  assert.equal(merge(repo, "mul").status, 0, "merging again changes nothing");
});

test("a lane that is red, stale or empty does not merge, and no branch moves", (t) => {
  const repo = calc(t);
  const lane = openLane(repo, "work", "--scope", "src", "test");
  const branches = repo.git("show-ref", "--heads");
  repo.write(SUB);
  assertError(merge(repo, "work"), 1, /empty.*in the checkout: src\/sub.js/);
  lane.write(MUL);
  lane.json(0, "check");
  lane.write(BROKEN_ADD);
  assertError(merge(repo, "work"), 1, /adds two numbers/);
  assert.equal(repo.git("show-ref", "--heads"), branches);
});

test("every kind of change outside the scope is named", (t) => {
  const repo = calc(t, { "notes.txt": "a\n", "src/old.js": "" });
  const lane = openLane(repo, "work", "--scope", "src/**");
  lane.git("mv", "notes.txt", "src/notes.txt");
  lane.commit();
  rmSync(join(lane.dir, "src/old.js"));
  lane.write({ "dökümän.md": "", "package.json": "{}" });
  assert.deepEqual(
    lane.json(1, "check").findings.map(({ rule, file }) => `${rule} ${file}`),
    ["scope dökümän.md", "scope notes.txt"],
  );
});

test("a change that git was told to overlook is named too", (t) => {
  const repo = calc(t, { "run.sh": "" });
  repo.git("config", "core.fileMode", "false");
  repo.write({ ".git/info/exclude": "*.mine\n" });
  const lane = openLane(repo, "work", "--scope", "src/**");
  repo.write({ ".git/info/exclude": "*.mine\nsly.js\n" });
  lane.write({ "sly.js": "", "notes.mine": "", "cave/.gitignore": "*\n", "cave/a.js": "" });
  chmodSync(join(lane.dir, "run.sh"), 0o755);
  const modes = process.platform === "win32" ? [] : ["run.sh"];
  assert.deepEqual(
    lane.json(1, "check").findings.map(({ file }) => file),
    [...modes, "cave/.gitignore", "cave/a.js", "sly.js"],
  );
});

test("a nested repository or an edit inside a submodule never passes", (t) => {
  const repo = calc(t);
  const allowed = repo.at(".", { GIT_ALLOW_PROTOCOL: "file" });
  allowed.git("submodule", "-q", "add", project(t, { "a.txt": "" }).dir, "vendor");
  repo.commit();
  const lane = openLane(repo, "work");
  assert.equal(lane.read("vendor/a.txt"), "");
  lane.write({ "vendor/a.txt": "edited" });

  assert.match(messages(lane.json(1, "check")), /vendor edits inside a submodule/);

  lane.write({ "vendor/a.txt": "", "src/nested/a.js": "" });
  const nested = repo.at(join(lane.dir, "src/nested"));
  nested.git("init", "-q");
  assert.match(messages(lane.json(1, "check")), /a nested repository/);
  nested.commit();
  assert.match(messages(lane.json(1, "check")), /a nested repository/);
});

test("a lane cannot pass on a file that git ignores, and such a file is not lost with the lane", (t) => {
  const repo = calc(t, { ".gitignore": "lib\n" });
  const lane = openLane(repo, "work");
  lane.write({
    "src/lib/sum.js": "module.exports = (a, b) => a + b;\n",
    "src/add.js": 'exports.add = require("./lib/sum");\n',
  });
  const { findings, notes } = lane.json(1, "check");
  assert.match(findings[0].message, /Cannot find module/);
  assert.match(notes[0], /git ignores.*src\/lib/);

  const { kept } = repo.json(0, "lane", "drop", "--id", "work", "--force");
  assert.ok(existsSync(join(kept, "src/lib/sum.js")));
});

test("two lanes that pass alone but not together: the second is handed back", (t) => {
  const repo = calc(t);
  const [one, two] = [openLane(repo, "one", "--scope", "src/add.js"), openLane(repo, "two", "--scope", "test/**")];
  one.write(source("add", "Math.abs(a + b)"));
  two.write({
    "test/minus.test.js": testFile("add", 'test("goes below zero", () => assert.equal(add(0, -1), -1));')[
      "test/add.test.js"
    ],
  });
  assert.equal(merge(repo, "one").status, 0);
  const tip = repo.git("rev-parse", "main");

  assertError(merge(repo, "two"), 1, /not together with main[\s\S]*goes below zero/);

  assert.equal(repo.git("rev-parse", "main"), tip);
  assert.deepEqual(
    two.json(1, "check").findings.map(({ rule }) => rule),
    ["test"],
    "the other lane's file is not out of scope",
  );
});

test("a conflict goes back to the lane for the integrator", (t) => {
  const repo = calc(t);
  const lane = openLane(repo, "docs", "--scope", "README.md");
  lane.write({ "README.md": "# lane\n" });
  repo.commit({ "README.md": "# main\n", ...MUL });

  assertError(merge(repo, "docs"), 1, /conflicts with main in README.md/);
  assert.equal(repo.json(0, "lane", "status", "--id", "docs").next.agent, "integrator");
  assert.match(messages(lane.json(1, "check")), /README.md unresolved conflict/);
  assertError(merge(repo, "docs"), 1, /conflicts/);

  lane.write({ "README.md": "# both\n" });
  assert.equal(merge(repo, "docs").status, 0);
  assert.equal(repo.read("README.md"), "# both\n");
});

test("a merge that would overwrite the user's edit waits for them", (t) => {
  const repo = calc(t);
  openLane(repo, "docs").write({ "README.md": "# lane\n" });
  repo.write({ "README.md": "# mine\n" });
  assertError(merge(repo, "docs"), 3, /main cannot move yet/);
  assert.equal(repo.read("README.md"), "# mine\n");
  repo.git("restore", "README.md");
  assert.equal(merge(repo, "docs").status, 0);
});

test("dropping loses nothing: it is refused, or with --force the work is saved", (t) => {
  const repo = calc(t);
  openLane(repo, "idle");
  repo.json(0, "lane", "drop", "--id", "idle");
  const lane = openLane(repo, "idle");
  lane.commit(MUL);
  lane.git("switch", "-q", "--detach", "HEAD^");
  assertError(repo.lh("lane", "drop", "--id", "idle"), 1, /not merged/);
  lane.write({ "draft.txt": "draft\n" });

  const { saved } = repo.json(0, "lane", "drop", "--id", "idle", "--force");

  assert.equal(repo.git("show", `${saved}:draft.txt`), "draft");
  assert.match(repo.git("show", `${saved}^2:src/mul.js`), /mul/);
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
});

test("a lane has its own copy of the packages and of listed ignored files, and no others", (t) => {
  const repo = calc(t, { ".gitignore": "node_modules/\n.env\n*.key\n", ...config({ lanes: { copy: [".env"] } }) });
  repo.write({ "node_modules/dep/index.js": "", ".env": "A=1", "private.key": "" });
  mkdirSync(join(repo.dir, "node_modules/@own"));
  symlinkSync(join("..", "..", "src"), join(repo.dir, "node_modules/@own/src"));

  const { dir } = openLane(repo, "work");

  assert.deepEqual(
    ["node_modules/dep/index.js", ".env", "private.key"].map((path) => existsSync(join(dir, path))),
    [true, true, false],
  );
  assert.equal(realpathSync(join(dir, "node_modules/@own/src")), join(dir, "src"));
});

test("a failed set-up is named, and creating the lane again finishes it", (t) => {
  const repo = calc(t, config({ lanes: { setup: `node -e "fs.readFileSync('../../go')"` } }));
  assertError(repo.lh("lane", "create", "--id", "work"), 2, /Set-up failed/);
  repo.write({ "../go": "" });
  openLane(repo, "work");
  assertError(repo.lh("lane", "create", "--id", "work"), 2, /already exists/);
});

test("scopes that overlap are refused, even in files that do not exist yet", (t) => {
  const repo = calc(t);
  openLane(repo, "api", "--scope", "src/api/**");
  assertError(
    repo.lh("lane", "create", "--id", "types", "--scope", "**/*.d.ts"),
    1,
    /overlaps lane api.*src\/api\/x.d.ts/,
  );
  assertError(
    repo.lh("lane", "create", "--id", "ui", "--scope", "src/ui/**", "--depends-on", "api"),
    1,
    /waits for api/,
  );
  openLane(repo, "ui", "--scope", "src/ui/**");
});

test("with no checks a lane merges only once reviewed, and is labelled unverified", (t) => {
  const repo = project(t, { "a.txt": "" });
  openLane(repo, "work").write({ "a.txt": "b" });
  assertError(merge(repo, "work"), 1, /no review/);
  repo.json(0, "review", "--lane", "work", "--approve");
  assert.match(merge(repo, "work").stdout, /unverified/);
});

test("eight lanes created and merged at once all land", async (t) => {
  const repo = calc(t, config({ checks: [{ name: "version", run: "node -v" }] }));
  const ids = [..."abcdefgh"];
  const all = (...args: string[]) =>
    Promise.all(
      ids.map((id) =>
        promisify(execFile)(process.execPath, [CLI, "lane", ...args, "--id", id], { cwd: repo.dir, env: repo.env }),
      ),
    );

  await all("create");
  for (const { id, path } of repo.json(0, "lane", "list").lanes) repo.at(path).write({ [`${id}.txt`]: id });
  await all("merge");

  assert.deepEqual(
    ids.map((id) => repo.read(`${id}.txt`)),
    ids,
  );
  assert.equal(repo.git("branch", "--format=%(refname:short)"), "main");
  assert.equal(repo.git("status", "--porcelain"), "");
});
