// What users stored with an earlier version must open whole. A sample is never edited: a new format gets a new folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { digest } from "../src/core/hash.ts";
import { FORMAT } from "../src/core/records.ts";
import { project, ROOT } from "./support/project.ts";

const SAMPLES = join(ROOT, "tests", "formats");

/** The samples were made below /samples. */
function unpack(t, version: string, folders = { state: ".git/lh", data: "../data" }) {
  const repo = project(t);
  const sample = repo.at(join(SAMPLES, version));
  execFileSync("git", ["fast-import", "--quiet"], {
    cwd: repo.dir,
    env: repo.env,
    input: readFileSync(join(sample.dir, "history.txt")),
  });
  repo.git("reset", "-q", "--hard");
  repo.git("remote", "add", "origin", ".");
  const here = (path: string) => JSON.stringify(join(repo.scratch, path)).slice(1, -1);
  for (const [from, to] of Object.entries(folders))
    for (const path of readdirSync(join(sample.dir, from), { recursive: true, encoding: "utf8" }))
      if (statSync(join(sample.dir, from, path)).isFile())
        repo.write({
          [join(to, path)]: sample.read(join(from, path)).replace(/\/samples\/([^"\\]*)/g, (_, rest) => here(rest)),
        });
  return { ...repo, ...repo.at(".", { LH_HOME: join(repo.scratch, "data") }) };
}

test("there is a sample of today's format", () => assert.ok(readdirSync(SAMPLES).includes(String(FORMAT))));

test("format 1 opens whole", (t) => {
  const repo = unpack(t, "1");
  const { runs } = repo.json(0, "run", "list");
  assert.deepEqual(
    runs.map(({ kind, status }) => `${kind} ${status}`),
    ["task done", "planned done", "fast open"],
  );
  const [, planned, fast] = runs;
  assert.deepEqual(repo.json(0, "run", "replay", "--run", planned.id).differing, []);
  assert.match(repo.lh("report", planned.id).stdout, /mul \(merged, 2 attempts\).*1× test.mul.test.js multiplies/s);
  assert.match(repo.lh("report", planned.id, "--journal").stdout, /Test approved the spec.*AC3: .*says the reviewer/s);
  assert.equal(repo.json(0, "report", planned.branch).coversCommit, true);
  assert.equal(repo.json(0, "report", fast.id).totals.tokens, 120);

  assert.equal(repo.at(repo.json(0, "lane", "restore", "--id", "draft").path).read("docs/a.md"), "draft\n");
  assert.match(repo.lh("lane", "create", "--id", "other", "--scope", "test/**").stderr, /overlaps lane cut/);
  assert.match(repo.lh("check", "--lane", "cut").stdout, /a person approved/);

  const titles = () =>
    repo
      .json(0, "memory", "list")
      .entries.map(({ title }) => title)
      .sort();
  assert.deepEqual(titles(), ["Amounts are cents", "My own shortcut"]);
  // From the shards alone, and then from the notes ref alone.
  for (const path of ["memory/written.ndjson", "cache"]) rmSync(join(repo.dir, ".git/lh", path), { recursive: true });
  assert.deepEqual(titles(), ["Amounts are cents", "My own shortcut"]);
  repo.git("rm", "-rq", ".agents/memory");
  repo.json(0, "memory", "sync");
  assert.deepEqual(titles(), ["Amounts are cents", "My own shortcut"]);

  assert.deepEqual(
    repo.json(0, "factory", "status").items.map(({ state, pull }) => [state, pull.number]),
    [["proposed", 2]],
  );
  assert.ok(repo.json(0, "factory", "replay").replayed > 3);
  repo.write({
    ".mcp.json":
      '{"mcpServers":{"context7":{"type":"http","url":"https://mcp.context7.com/mcp","headers":{"CONTEXT7_API_KEY":"$\u007bCONTEXT7_API_KEY:-}"}}}}',
  });
  assert.deepEqual(repo.json(0, "uninstall", "--repo").files, [{ path: ".mcp.json", action: "removed" }]);
});

test("format 1: a run that was given up still counts against its session", (t) => {
  const repo = unpack(t, "1", { "given-up": ".git/lh" });
  const session = repo.at(".", { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "s2" });
  session.write({ "src/add.js": "exports.add = (a, b) => a - b;\n" });
  session.json(0, "run", "start", "--objective", "Once more");
  session.write({ "notes.txt": "" });
  assert.match(session.json(1, "check").findings[0].message, /adds two numbers/);
});

test("format 1: a shared hook is restored", (t) => {
  const repo = unpack(t, "1", { "shared-hook": "../sample" });
  const sample = (name: string) => repo.read(`../sample/${name}`);
  const { state, file } = JSON.parse(sample("hook-user.json"));
  repo.write({
    ".git/lh/hook-user.json": sample("hook-user.json"),
    "../hooks/pre-push": sample("pre-push"),
    [`../data/hook-users/${digest(state)}.json`]: sample("hook-user.json"),
    [`../data/hook-changes/${digest(file)}/setup/changes.ndjson`]: sample("changes.ndjson"),
  });
  repo.json(0, "uninstall", "--repo");
  assert.equal(repo.read("../hooks/pre-push"), "#!/bin/sh\necho mine\n");
  assert.deepEqual(readdirSync(join(repo.scratch, "data", "hook-users")), []);
});
