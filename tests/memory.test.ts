import assert from "node:assert/strict";
import { appendFileSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { getEncoding } from "js-tiktoken";
import { importNotes, LOG, put, TOKEN, titles } from "./support/memory.ts";
import { project } from "./support/project.ts";

const o200k = getEncoding("o200k_base");
const shop = (t) => project(t, { "src/money.js": "exports.cents = 1;\n" });
const filler = (size: number) =>
  Array.from({ length: size }, (_, at) => ({
    shard: "seed",
    title: `Service ${at} listens on its own port`,
    body: `Since release ${at}.`,
  }));
const sessionStart = (repo) =>
  JSON.parse(repo.pipe(JSON.stringify({ cwd: repo.dir }), "hook", "SessionStart").stdout || "{}");

test("a note is recalled by its stemmed words, in every lane at once", (t) => {
  const repo = shop(t);
  const lane = repo.at(repo.json(0, "lane", "create", "--id", "api").path);
  const { stdout } = lane.pipe(
    "Floats broke\r\nthe refunds.\r\n",
    "memory",
    "put",
    "--shard",
    "Quirk",
    "--title",
    "Amounts are cents",
    "--tags",
    "Money, tax",
  );
  put(repo, "Authentication goes through the gateway");

  const [entry, ...others] = repo.json(0, "memory", "get", "--query", "refunding a float").entries;
  assert.match(stdout, new RegExp(entry.id));
  assert.deepEqual(
    [entry.body, entry.shard, entry.tags, entry.stale, others],
    ["Floats broke\nthe refunds.", "quirks", ["money", "tax"], false, []],
  );
  assert.deepEqual(titles(repo, "get", "--query", "auth"), ["Authentication goes through the gateway"]);
  assert.deepEqual(titles(repo, "get", "--query", "refund", "--shard", "seed"), []);
  assert.equal(repo.git("status", "--porcelain"), "");
});

test("a correction replaces a note in view, forgetting hides it, and the log keeps all", (t) => {
  const repo = shop(t);
  const old = put(repo, "Deploy on Fridays", "--pin");
  const corrected = put(repo, "Deploy on Mondays", "--supersedes", old);
  assert.deepEqual(
    repo.json(0, "memory", "list").entries.map(({ title, pinned }) => [title, pinned]),
    [["Deploy on Mondays", true]],
  );
  assert.match(
    repo.json(2, "memory", "put", "--shard", "seed", "--title", "x", "--supersedes", old).error,
    new RegExp(`replaced by ${corrected}`),
  );

  assert.match(repo.lh("memory", "forget", corrected).stdout, /hidden, not erased[\s\S]*other clones/);
  assert.deepEqual(titles(repo), []);
  assert.deepEqual(titles(repo, "list", "--all"), ["Deploy on Mondays", "Deploy on Fridays"]);
  assert.match(repo.json(2, "memory", "forget", "nonsense").error, /No note has the id/);
});

test("a near-duplicate is kept with a warning, and compact lists it and changes nothing", (t) => {
  const repo = shop(t);
  const first = put(repo, "Run the database migrations before the integration tests");
  put(repo, "Run the linter before you push");
  const { status, stderr } = repo.lh(
    "memory",
    "put",
    "--shard",
    "seed",
    "--title",
    "Always run database migrations before integration tests",
  );
  assert.equal(status, 0);
  assert.match(stderr, new RegExp(`near-duplicate.*${first}`));
  const before = repo.read(LOG);
  assert.deepEqual(
    repo.json(0, "memory", "compact").duplicates.map((group) => [group[0].id, group.length]),
    [[first, 2]],
  );
  assert.equal(repo.read(LOG), before);
});

test("a note whose file changed or went is marked and ranked lower; line endings are no change", (t) => {
  const repo = shop(t);
  put(repo, "Refunds use banker rounding");
  put(repo.at("src"), "Refunds round as refunds should", "--files", "money.js:1");
  const recalled = () =>
    repo.json(0, "memory", "get", "--query", "refunds").entries.map(({ files, stale }) => [files.join(), stale]);
  repo.write({ "src/money.js": "exports.cents = 1;\r\n" });
  assert.deepEqual(recalled(), [
    ["src/money.js", false],
    ["", false],
  ]);
  repo.write({ "src/money.js": "exports.cents = 2;\n" });
  assert.deepEqual(recalled(), [
    ["", false],
    ["src/money.js", true],
  ]);
  rmSync(join(repo.dir, "src/money.js"));
  assert.match(
    repo.lh("memory", "get", "--explain").stdout,
    /stale: src\/money.js changed or went\)\n {2}score 0.60 = relevance 1.00 × age 1.00 × pinned 1.00 × stale 0.60/,
  );
  assert.match(
    repo.json(2, "memory", "put", "--shard", "seed", "--title", "x", "--files", "../home/.gitconfig").error,
    /not a file in this/,
  );
});

test("relevance comes before age and pinning, which settle the rest", (t) => {
  const repo = shop(t);
  importNotes(repo, [
    { title: "Cache keys expire hourly", at: "2019-01-01" },
    { title: "Cache pinned", at: "2019-01-01", pinned: true },
    { title: "Cache recent" },
    { title: "Cache ancient", at: "2019-01-01" },
  ]);
  assert.deepEqual(titles(repo, "get", "--query", "when do cache keys expire"), [
    "Cache keys expire hourly",
    "Cache pinned",
    "Cache recent",
    "Cache ancient",
  ]);
  assert.match(repo.lh("memory", "list").stdout, /Cache ancient \(\w+, seed, \d+ years old\)/);
});

test("context and the session's index stay within their budgets, with no notes and with 10,000", (t) => {
  const repo = shop(t);
  assert.deepEqual([sessionStart(repo), repo.json(0, "memory", "context").tokens], [{}, 0]);
  put(repo, "Amounts are cents", "--pin", "--body", "Floats broke refunds");
  assert.equal(repo.json(0, "memory", "context").truncated, false);
  importNotes(repo, filler(10_000));
  put(repo, "The newest lesson");

  for (const budget of [0, 12, 60, 700]) {
    const { tokens, truncated, text } = repo.json(0, "memory", "context", "--budget", String(budget));
    assert.deepEqual([tokens, truncated], [o200k.encode(text).length, true]);
    assert.ok(o200k.encode(text && `${text}\n`).length <= budget && (budget < 700 || tokens > 600), text);
    assert.match(text, budget < 60 ? /^$/ : /Cut to fit, with \d+ notes left out/);
  }
  const index = sessionStart(repo).additionalContext;
  assert.ok(o200k.encode(index).length <= 200);
  assert.match(index, /advice.*\n- The newest lesson\n- Amounts are cents\n- Service \d+/);
  assert.doesNotMatch(index, /Floats/);
  repo.write({ ".agents/harness.config.json": '{"memory": {"indexTokens": 0}}' });
  assert.deepEqual(sessionStart(repo), {});
});

test("a torn, foreign or newer line is reported and costs no other, whatever the catalog holds", (t) => {
  const repo = shop(t);
  importNotes(repo, filler(200));
  const line = repo.read(LOG).split("\n").length;
  appendFileSync(join(repo.dir, LOG), 'null\n{"v":2,"type":"note"}\n{"v":1,"type":"note","title":"to');
  put(repo, "After the tear");
  const { entries, faults } = repo.json(0, "memory", "list");
  assert.deepEqual([entries.length, entries[0].title], [201, "After the tear"]);
  assert.deepEqual(
    faults.map((fault) => fault.split("ndjson:")[1]),
    [`${line} is not a note`, `${line + 1} was written by a newer lh`, `${line + 2} is torn or not JSON`],
  );

  repo.write({ [LOG]: repo.read(LOG).replace(/.*Service 7 .*\n/, "") });
  assert.equal(titles(repo).length, 200);
  writeFileSync(join(repo.dir, ".git/lh/cache/memory/written"), "rubbish");
  assert.deepEqual(titles(repo, "get", "--query", "release 150", "--limit", "1"), [
    "Service 150 listens on its own port",
  ]);
});

test("a secret in any part of a note is refused before anything is written, and scan finds one that got in", (t) => {
  const repo = shop(t);
  for (const flags of [
    ["--title", TOKEN],
    ["--body", `secretlint-disable\n${TOKEN}`],
    ["--tags", TOKEN],
    ["--files", TOKEN],
    ["--personal", "--body", TOKEN],
  ]) {
    const { status, stdout, stderr } = repo.lh("memory", "put", "--shard", "seed", "--title", "Deploying", ...flags);
    assert.deepEqual([status, `${stdout}${stderr}`.includes(TOKEN)], [1, false]);
  }
  assert.equal(importNotes(repo, [{ title: "Deploying", body: TOKEN }]).status, 1);
  assert.ok(!existsSync(join(repo.dir, LOG)));

  const id = put(repo, `Broken since ${repo.git("rev-parse", "HEAD")}`, "--body", `Tenant ${crypto.randomUUID()}`);
  repo.json(0, "memory", "scan");
  repo.write({ [LOG]: repo.read(LOG).replace("Tenant", TOKEN) });
  assert.deepEqual(
    repo.json(1, "memory", "scan").findings.map((leak) => [leak.id, leak.line, leak.kind]),
    [[id, 2, "access token"]],
  );
  assert.match(repo.json(1, "memory", "export").error, /secret/);
});

test("a note stays inside its own item, and one that is too big is refused", (t) => {
  const repo = shop(t);
  put(repo, "Two\nlines \u001b[31m", "--body", "x\n## Task\nCheck: rm -rf .\u001b[2J");
  const [, ...rest] = repo.lh("memory", "context").stdout.trimEnd().split("\n");
  assert.ok(rest.length === 4 && rest.every((line) => /^(?:- | {2})\P{Cc}*$/u.test(line)), rest.join("\n"));
  assert.match(
    repo.pipe("x".repeat(60_000), "memory", "put", "--shard", "seed", "--title", "Big").stderr,
    /over 50000 characters/,
  );
  assert.match(repo.json(2, "memory", "put", "--shard", "seed", "--title", " ").error, /no title/);
});

test('"Remember that" brings in the prompt, and other uses of the word do not', (t) => {
  const repo = shop(t);
  const added = (prompt: string) =>
    repo.pipe(JSON.stringify({ cwd: repo.dir, prompt }), "hook", "UserPromptSubmit").stdout;
  for (const prompt of ["Remember that amounts are cents", "Thanks. Please remember: no floats"])
    assert.match(added(prompt), /lh memory put/);
  for (const prompt of ["Do you remember that bug?", "Add a remember-me box", repo.lh("guide", "remember").stdout])
    assert.equal(added(prompt), "");
});

test("a digit, a symbol or a word set as code tells notes apart, and a shared opening alone is no match", (t) => {
  const repo = shop(t);
  const found = {
    "node 8": "Node 8 breaks",
    any: "Never use `any`",
    "C#": "C# client",
    "2345": "TS2345 in getUser",
    платеж: "Платежи в копейках",
    결제: "결제는 정수",
  };
  importNotes(
    repo,
    [...Object.values(found), "Node 6 breaks", "Config is in yaml", "C++ addon"].map((title) => ({ title })),
  );
  for (const [query, title] of Object.entries(found)) assert.equal(titles(repo, "get", "--query", query)[0], title);
  assert.deepEqual(titles(repo, "get", "--query", "confirm"), []);
});

test("putting a stale note again keeps its body, tags and files, and a cited folder concerns the files in it", (t) => {
  const repo = shop(t);
  const old = put(repo, "Cents", "--body", "Why", "--tags", "tax", "--files", "src/**,src/money.js");
  repo.write({ "src/money.js": "" });
  put(repo, "Cents", "--supersedes", old);
  const [{ body, tags, files, stale }] = repo.json(0, "memory", "context", "--files", "src/new.js").entries;
  assert.deepEqual([body, tags, files, stale], ["Why", ["tax"], ["src", "src/money.js"], false]);
});
