import assert from "node:assert/strict";
import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { applyEdits, modify, parse } from "jsonc-parser";
import { hasEntry, isJsonObject, withEntry, withoutEntry } from "../src/core/json-edit.ts";
import { ADD, assertError, CONFIG, calc, MUL, openLane } from "./support/calc.ts";
import { put } from "./support/memory.ts";
import { project } from "./support/project.ts";

const SETTINGS = ".claude/settings.local.json";
const EVERYTHING = ["init", "--copy", "--git-hook", "--context7", "--grant", "claude"];

/** Every entry in the repository, beside it and in the home, with its mode and bytes. */
function state({ scratch }) {
  return readdirSync(scratch, { recursive: true, encoding: "utf8" })
    .sort()
    .map((path) => {
      const entry = lstatSync(join(scratch, path));
      return [path, entry.mode, entry.isFile() ? readFileSync(join(scratch, path), "latin1") : ""];
    });
}

const BEFORE = {
  "a bare project": () => {},
  "commented settings with a BOM and CRLF": (repo) => {
    repo.write({
      [SETTINGS]: '\uFEFF{\r\n\t// mine\r\n\t"hooks": {"Stop": []}, "permissions": {"allow": ["Read",],},\r\n}',
      ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
      ".git/info/exclude": "no-final-newline",
    });
    chmodSync(join(repo.dir, SETTINGS), 0o600);
  },
  "a shell hook in core.hooksPath": (repo) => {
    repo.git("config", "core.hooksPath", "hooks");
    repo.write({ "hooks/pre-push": Buffer.from("#!/bin/sh\necho caf\xe9", "latin1") });
    chmodSync(join(repo.dir, "hooks/pre-push"), 0o750);
  },
  "a linked hook and linked settings": (repo) => {
    repo.write({ "tools/hook.py": "#!/usr/bin/env python3\n", "tools/mcp.json": "" });
    symlinkSync("../../tools/hook.py", join(repo.dir, ".git/hooks/pre-push"));
    symlinkSync("tools/mcp.json", join(repo.dir, ".mcp.json"));
  },
  "files that --force replaces": (repo) => repo.write({ [CONFIG]: "{}", ".github/agents/scout.agent.md": "mine" }),
};

for (const [name, arrange] of Object.entries(BEFORE)) {
  test(`set-up and removal leave ${name} byte for byte`, (t) => {
    const repo = project(t, ADD);
    arrange(repo);
    const before = state(repo);
    repo.json(0, ...EVERYTHING, "--dry-run");
    assert.deepEqual(state(repo), before);
    repo.json(0, ...EVERYTHING, "--force");
    repo.json(0, "init", "--grant", "copilot");
    assert.ok(repo.json(0, ...EVERYTHING).files.every(({ action }) => action === "unchanged"));
    assert.ok(parse(repo.read(".mcp.json")).mcpServers.context7);
    assert.deepEqual(repo.json(0, "uninstall", "--repo").left, []);
    assert.deepEqual(state(repo), before);
    assert.deepEqual(repo.json(0, "uninstall", "--repo").files, []);
  });
}

test("later edits survive removal, also in a repository that has moved", (t) => {
  const first = project(t, ADD);
  first.json(0, ...EVERYTHING);
  const settings = first.read(SETTINGS);
  first.write({
    [SETTINGS]: applyEdits(settings, modify(settings, ["permissions", "allow", -1], "Read", {})),
    [CONFIG]: '{ "protect": ["db"] }',
    ".git/hooks/pre-push": `${first.read(".git/hooks/pre-push")}make lint\n`,
  });
  renameSync(first.dir, join(first.scratch, "moved"));
  const repo = first.at("../moved");

  assert.match(repo.lh("uninstall", "--repo").stdout, /kept .agents.harness.config.json, which has been edited/);
  assert.deepEqual(JSON.parse(repo.read(SETTINGS)), { permissions: { allow: ["Read"] } });
  assert.equal(repo.read(".git/hooks/pre-push"), "#!/bin/sh\nmake lint\n");
  assert.ok(existsSync(join(repo.dir, CONFIG)) && !existsSync(join(repo.dir, ".github")));
});

test("removal keeps notes and unmerged work, and says where they are", (t) => {
  const repo = calc(t);
  repo.json(0, ...EVERYTHING);
  put(repo, "Amounts are cents");
  const lane = openLane(repo, "mul");
  lane.commit(MUL);
  lane.write({ "draft.txt": "mine" });

  assert.match(
    repo.lh("uninstall", "--repo").stdout,
    /left the team's notes: .*memory\n.*lh\/lane\/mul\nleft lanes .*répo.lanes/s,
  );
  assert.equal(lane.read("draft.txt"), "mine");
  assert.equal(repo.json(0, "memory", "list").entries.length, 1);
});

test("a file that cannot be parsed is named, and stops set-up before anything is written", (t) => {
  for (const text of ["{ broken", "[]", '{"mcpServers": 3}']) {
    const repo = project(t, { ".mcp.json": text });
    assertError(repo.lh(...EVERYTHING), 2, /\.mcp\.json .* left alone/);
    assert.equal(repo.git("status", "--porcelain", "--ignored"), "");
  }
});

test("an entry goes into any JSON object and comes out again, leaving the rest", () => {
  const others = fc.dictionary(fc.constantFrom("x", "y"), fc.constantFrom(1, "s", [1], { z: null }));
  const list = fc.array(fc.constantFrom("a", 1, { k: [] }), { minLength: 1 });
  const data = fc
    .tuple(others, fc.option(fc.tuple(others, list)))
    .map(([top, inner]) => ({ ...(inner && { p: { ...inner[0], q: inner[1] } }), ...top }));
  const entry = fc.constantFrom(
    { path: ["p", "q"], value: "lh", inList: true },
    { path: ["p", "r"], value: { lh: 1 } },
  );
  fc.assert(
    fc.property(data, fc.constantFrom(0, 2, "\t"), entry, (value, indent, one) => {
      const added = withEntry(JSON.stringify(value, null, indent), one);
      const removed = withoutEntry(added, one);
      assert.ok(hasEntry(added, one) && isJsonObject(removed));
      assert.deepEqual(JSON.parse(removed), JSON.parse(JSON.stringify(value)));
    }),
    { seed: 8, numRuns: 300 },
  );
});

test("what was committed on another branch can still be taken back there", (t) => {
  const repo = project(t, ADD);
  repo.git("checkout", "-qb", "trial");
  repo.json(0, "init", "--yes", "--context7");
  repo.commit();
  repo.git("checkout", "-q", "main");
  assert.match(repo.lh("uninstall", "--repo").stdout, /wrote on another branch/);
  repo.git("checkout", "-q", "trial");
  assert.deepEqual(repo.json(0, "uninstall", "--repo").left, []);
  assert.equal(repo.git("diff", "main"), "");
});

test("nor is it forgotten for having been edited first, or for being checked out in a linked worktree", (t) => {
  const repo = project(t, ADD);
  repo.git("checkout", "-qb", "trial");
  repo.json(0, "init", "--yes", "--context7");
  repo.commit({ [CONFIG]: "{}", ".mcp.json": repo.read(".mcp.json").replace("{", '{"mine":1,') });
  repo.git("checkout", "-q", "main");
  repo.git("worktree", "add", "-q", "../trial", "trial");
  assert.match(repo.lh("uninstall", "--repo").stdout, /wrote on another branch/);
  const { files, left } = repo.at("../trial").json(0, "uninstall", "--repo");
  assert.deepEqual(files.map(({ path, action }) => `${action} ${path}`).sort(), [
    "cleaned .mcp.json",
    `kept ${CONFIG}`,
  ]);
  assert.deepEqual(left, []);
});

for (const moved of [[], ["one"], ["two"]])
  test(`a hook that two repositories share stays until the last of them leaves (moved: ${moved})`, (t) => {
    const origin = project(t, ADD);
    const hooks = origin.at("../hooks");
    hooks.write({ "pre-push": "#!/bin/sh\n" });
    chmodSync(join(hooks.dir, "pre-push"), 0o755);
    origin.git("config", "--global", "core.hooksPath", hooks.dir);
    const [one, two] = ["one", "two"].map((name) => {
      origin.git("clone", "-q", ".", `../${name}`);
      origin.at(`../${name}`).json(0, "init", "--yes", "--git-hook");
      if (!moved.includes(name)) return origin.at(`../${name}`);
      renameSync(join(origin.scratch, name), join(origin.scratch, "moved"));
      return origin.at("../moved");
    });
    assert.match(one.lh("uninstall", "--repo").stdout, /another repository relies on/);
    assert.match(hooks.read("pre-push"), /lean-harness/);
    assert.deepEqual(two.json(0, "uninstall", "--repo").left, []);
    assert.equal(hooks.read("pre-push"), "#!/bin/sh\n");
  });

test("a copy that has pushed keeps the shared hook, which is restored even if whoever added it has gone", (t) => {
  const origin = project(t, ADD);
  const [hooks, one, copy] = ["hooks", "one", "copy"].map((name) => origin.at(`../${name}`));
  hooks.write({ "other.txt": "" });
  origin.git("config", "--global", "core.hooksPath", hooks.dir);
  origin.git("clone", "-q", ".", one.dir);
  for (const repo of [one, origin]) repo.json(0, "init", "--yes", "--git-hook");
  cpSync(one.dir, copy.dir, { recursive: true });
  copy.git("tag", "v1");
  copy.git("push", "-q", "origin", "v1");
  rmSync(one.dir, { recursive: true });
  origin.git("clone", "-q", ".", one.dir);
  assert.match(origin.lh("uninstall", "--repo").stdout, /another repository relies on/);
  copy.json(0, "uninstall", "--repo");
  assert.deepEqual(readdirSync(hooks.dir), ["other.txt"]);
});
