import assert from "node:assert/strict";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { LOG, put, started, TOKEN, team, titles } from "./support/memory.ts";
import { project } from "./support/project.ts";
import { seeded } from "./support/stress.ts";

const REF = "refs/notes/lh/memory";
const sync = (repo) => repo.json(0, "memory", "sync");
const pushedText = (repo) => repo.git("-C", repo.remote, "log", "-p", REF);

test("two clones, one shallow, each end with all the notes, a clean tree and no branch moved", (t) => {
  const one = team(t);
  const other = one.clone("other", "--depth", "1");
  const branches = one.git("ls-remote", "--heads", "origin");
  assert.match(other.lh("memory", "get").stderr, /has not fetched.*lh memory sync/);
  const old = put(one, "Deploy on Fridays");
  put(other, "Amounts are cents");
  assert.match(one.lh("memory", "list").stderr, /1 note unsynced/);

  assert.deepEqual(
    [one, other, one].map(sync).map(({ sent, received }) => [sent, received]),
    [
      [1, 0],
      [1, 1],
      [0, 1],
    ],
  );
  put(other, "Deploy on Mondays", "--supersedes", old);
  [other, one].forEach(sync);
  for (const repo of [one, other]) {
    assert.deepEqual(titles(repo).sort(), ["Amounts are cents", "Deploy on Mondays"]);
    assert.deepEqual([repo.git("status", "--porcelain"), repo.lh("memory", "list").stderr], ["", ""]);
  }
  assert.equal(one.git("ls-remote", "--heads", "origin"), branches);
  other.git("notes", "--ref", REF, "prune");
  assert.equal(other.git("notes", "--ref", REF, "list").split("\n").length, 3);
});

test("a lost ref is filled again, and a stranger's lines and secrets in it are reported and left", (t) => {
  const repo = team(t);
  put(repo, "Amounts are cents");
  sync(repo);
  repo.git("-C", repo.remote, "update-ref", "-d", REF);
  const leak = repo
    .read(LOG)
    .replace(/"id":"\w+"/, '"id":"0123456789ab"')
    .replace("cents", TOKEN);
  repo.git("-C", repo.remote, "notes", "--ref", REF, "add", "-m", `hello${leak}`, "HEAD");

  const { sent, received, faults } = sync(repo);
  assert.deepEqual([sent, received], [1, 0]);
  assert.match(faults.join("\n"), /line 1 .* is torn or not JSON\nnote 0123456789ab seems to hold a secret/);
  const fresh = repo.clone("fresh");
  sync(fresh);
  assert.deepEqual(titles(fresh), ["Amounts are cents"]);
});

test("a personal note and one forgotten in time reach neither the remote, the shards nor a worker, until promoted", (t) => {
  const repo = team(t);
  const id = put(repo, "My laptop has no Docker", "--personal");
  const corrected = put(repo, "My laptop has no Podman", "--supersedes", id);
  repo.json(0, "memory", "forget", put(repo, "A laptop is a slip"));
  sync(repo);
  repo.json(0, "memory", "export");
  assert.doesNotMatch(pushedText(repo) + repo.read(".agents/memory/conventions.md"), /laptop/);
  assert.deepEqual([titles(repo), titles(repo.at(".", { LH_WORKER: "builder" }))], [["My laptop has no Podman"], []]);

  repo.json(0, "memory", "promote", corrected);
  sync(repo);
  assert.deepEqual(
    repo.json(0, "memory", "list").entries.map(({ store }) => store),
    ["team"],
  );
  assert.match(pushedText(repo), /no Podman/);
  assert.doesNotMatch(pushedText(repo), /no Docker/);
});

test("personal notes follow their project when it moves, and show in no other", (t) => {
  const repo = team(t);
  put(repo, "My port is 5433", "--personal");
  repo.git("init", "-q", "../unrelated");
  assert.deepEqual(titles(repo.at("../unrelated")), []);
  repo.git("remote", "remove", "origin");
  renameSync(repo.dir, join(repo.scratch, "moved"));
  assert.deepEqual(titles(repo.at("../moved")), ["My port is 5433"]);
});

test("doctor finds each road from the personal store to a remote", (t) => {
  const repo = team(t);
  const faults = (where, ...flags) =>
    JSON.parse(where.lh("doctor", "--json", ...flags).stdout)
      .findings.filter(({ name, status }) => name === "memory" && status === "fail")
      .map(({ detail }) => detail)
      .join();
  const inside = repo.at(".", { LH_HOME: join(repo.dir, "data") });
  assert.match(
    inside.json(2, "memory", "put", "--shard", "seed", "--title", "Mine", "--personal").error,
    /inside this repository/,
  );
  assert.match(faults(inside), /inside this repository/);

  const dotfiles = repo.at("../home");
  const user = repo.at(".", { LH_HOME: join(dotfiles.dir, "data") });
  dotfiles.git("init", "-q");
  put(user, "Mine", "--personal");
  assert.deepEqual([dotfiles.git("status", "--porcelain", "data"), faults(user)], ["", ""]);
  rmSync(join(dotfiles.dir, "data/memory/.gitignore"));
  assert.match(faults(user), /would take in/);
  assert.equal(faults(user, "--fix"), "");
  dotfiles.git("add", "--force", "data");
  assert.match(faults(user), /tracks/);
});

test("sync names what stops it, a worker cannot run it, and a host asks first", (t) => {
  const repo = team(t);
  put(repo, "Amounts are cents");
  repo.at(".", { LH_WORKER: "builder" }).json(3, "memory", "sync");
  const call = { cwd: repo.dir, tool_name: "Bash", tool_input: { command: "lh memory sync" } };
  assert.equal(JSON.parse(repo.pipe(JSON.stringify(call), "hook", "PreToolUse").stdout).permissionDecision, "ask");
  assert.match(repo.json(2, "memory", "sync", "--remote", "--upload-pack=x").error, /No remote is called/);
  repo.git("-C", repo.remote, "config", "receive.hideRefs", "refs/notes");
  assert.match(repo.json(2, "memory", "sync").error, /could not push to origin/);
  rmSync(repo.remote, { recursive: true });
  assert.match(repo.json(2, "memory", "sync").error, /could not fetch from origin/);
  assert.equal(repo.json(0, "memory", "list").unsynced, 1);
});

test("a new clone of a project that uses lh tells the person once how to get the notes", (t) => {
  const repo = team(t);
  const start = () => repo.pipe(JSON.stringify({ cwd: repo.dir }), "hook", "SessionStart").stdout;
  assert.equal(start(), "");
  repo.write({ ".agents/harness.config.json": "{}" });
  assert.deepEqual([Object.keys(JSON.parse(start())), start()], [["systemMessage"], ""]);
});

test("32 writers and two clones syncing at once, with kills, lose no acknowledged note", async (t) => {
  const random = seeded(Number(process.env.SEED ?? 6));
  const first = team(t);
  const clones = [first, first.clone("other", "--depth", "1")];
  const sometimes = (ms: number) => (random() < 0.4 ? random() * ms : undefined);
  const acknowledged: string[] = [];
  let writing = true;
  const syncing = clones.map(async (repo) => {
    while (writing) await started(repo, ["memory", "sync"], sometimes(1500));
  });
  await Promise.all(
    Array.from({ length: 32 }, async (_, writer) => {
      for (const round of [1, 2, 3]) {
        const args = [
          "memory",
          "put",
          "--shard",
          "seed",
          "--title",
          `Note ${writer}.${round}`,
          "--body",
          "word ".repeat(200),
        ];
        const reply = await started(clones[writer % 2], args, sometimes(1500));
        if (reply) acknowledged.push(reply.id);
      }
    }),
  );
  writing = false;
  await Promise.all(syncing);

  [...clones, first].forEach(sync);
  const [ours, theirs] = clones.map((repo) =>
    repo
      .json(0, "memory", "list")
      .entries.map(({ id }) => id)
      .sort(),
  );
  assert.deepEqual(ours, theirs);
  assert.ok(acknowledged.length > 40, `only ${acknowledged.length} were acknowledged`);
  assert.deepEqual(
    acknowledged.filter((id) => !ours.includes(id)),
    [],
  );
  assert.ok(!existsSync(join(first.dir, ".agents")) && readdirSync(first.dir).length === 3);
});

test("a note and its correction are one unsynced note", (t) => {
  const repo = project(t, { "a.txt": "" });
  const note = ["memory", "put", "--shard", "quirks", "--title"];
  repo.json(0, ...note, "Port 81", "--supersedes", repo.json(0, ...note, "Port 80").id);
  assert.equal(repo.json(0, "memory", "list").unsynced, 1);
});
