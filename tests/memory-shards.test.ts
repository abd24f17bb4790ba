import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { makeNote } from "../src/memory/draft.ts";
import { renderShard } from "../src/memory/shards/page.ts";
import { readShards } from "../src/memory/shards/read.ts";
import { LOG, put, TOKEN, team, titles } from "./support/memory.ts";

const PAGE = ".agents/memory/conventions.md";
const exportAll = (repo) => repo.json(0, "memory", "export");
const edit = (repo, from: string | RegExp, to: string) => repo.write({ [PAGE]: repo.read(PAGE).replace(from, to) });
const notes = (repo) =>
  repo
    .json(0, "memory", "list")
    .entries.map(({ title, body }) => [title, body].filter(Boolean).join(": "))
    .sort();

function exported(t) {
  const repo = team(t);
  put(repo, "Amounts are cents", "--body", "Floats broke refunds", "--files", "src/money.js", "--pin");
  put(repo, "Deploy on Fridays");
  exportAll(repo);
  return repo;
}

test("a clone that has only the shards recalls them, with CRLF and a BOM too, and a later sync doubles nothing", (t) => {
  const repo = exported(t);
  assert.equal(readdirSync(join(repo.dir, ".agents/memory")).length, 7);
  assert.deepEqual(exportAll(repo).files, []);
  repo.commit();
  repo.git("push", "-q", "origin", "main");
  const clone = repo.clone("clone", "-c", "core.autocrlf=true");
  clone.write({ [PAGE]: `\uFEFF${clone.read(PAGE)}` });

  const [ours, theirs] = [repo, clone].map((where) => where.json(0, "memory", "list").entries);
  assert.deepEqual(theirs, ours);
  assert.deepEqual(exportAll(clone).files, []);
  for (const where of [clone, repo, clone]) where.json(0, "memory", "sync");
  assert.deepEqual([titles(repo).length, titles(clone).length], [2, 2]);
});

test("hand edits show at once, are stored only by export, and are never overwritten", (t) => {
  const repo = exported(t);
  const log = repo.read(LOG);
  edit(repo, "Floats broke refunds", "Floats broke tax\n\n## Tabs\n\n```sh\n## not a heading\n```");
  edit(repo, /## Deploy on Fridays\n\n.*\n/, "");
  edit(repo, /$/, "\n- Use pnpm\n");
  const wanted = ["Amounts are cents: Floats broke tax", "Tabs: ```sh\n## not a heading\n```", "Use pnpm"];
  assert.deepEqual([notes(repo), repo.read(LOG)], [wanted, log]);

  assert.equal(exportAll(repo).takenIn, 4);
  assert.deepEqual([notes(repo), exportAll(repo).files], [wanted, []]);
  const [corrected] = repo.json(0, "memory", "get", "--query", "tax").entries;
  assert.ok(corrected.pinned && corrected.files.length === 1 && log.includes(corrected.supersedes));
});

test("a note that one clone forgot does not come back through another's export", (t) => {
  const repo = exported(t);
  const clone = repo.clone("clone");
  const share = () =>
    clone.write(Object.fromEntries([PAGE, ".agents/memory/corrections.md"].map((path) => [path, repo.read(path)])));
  share();
  exportAll(clone);
  repo.json(0, "memory", "forget", repo.json(0, "memory", "get", "--query", "deploy").entries[0].id);
  exportAll(repo);
  share();
  assert.deepEqual([exportAll(clone).notes, titles(clone)], [1, ["Amounts are cents"]]);
});

test("export leaves a conflict, a secret and an edited index as they are", (t) => {
  const repo = exported(t);
  const clean = repo.read(PAGE);
  for (const [added, cause] of [
    [`${"<".repeat(7)} HEAD\n`, /merge conflict/],
    [`- Use ${TOKEN}\n`, /conventions.md:\d+: .*secret/],
  ] as const) {
    repo.write({ [PAGE]: clean + added });
    assert.match(repo.json(1, "memory", "export").error, cause);
    assert.deepEqual([repo.read(PAGE), titles(repo).length], [clean + added, 2]);
  }
  const index = `${repo.read(".agents/memory/INDEX.md")}Mine\n`;
  repo.write({ [PAGE]: clean, ".agents/memory/INDEX.md": index });
  assert.match(exportAll(repo).faults.join(), /INDEX.md was edited by hand/);
  assert.equal(repo.read(".agents/memory/INDEX.md"), index);
});

test("import reads ordinary markdown, JSON lines and shards, once, and a bad line costs no other", (t) => {
  const repo = team(t);
  repo.write({
    "../notes/quirks.md":
      "# Quirks\r\n\r\nCI is slow. Wait for it.\r\n\r\nTesting\r\n---\r\n* Use `pnpm`\r\n* Mock the clock\r\n\r\n## Releases\r\nTag first.\r\n",
    "../notes/one.md": "---\nname: db\ndescription: Tests need a database\n---\nStart it first.\n",
    "../notes/more.jsonl":
      '\uFEFF{"shard":"Insights","title":"Fine","body":"b"}\r\n\r\n{"title":\r\n{"shard":"other","title":"x"}\r\n',
  });
  const { imported, faults } = repo.json(1, "memory", "import", "../notes");
  assert.deepEqual(
    [imported, faults.map((fault) => fault.split("jsonl:")[1].slice(0, 17))],
    [6, ["3: not valid JSON", "4: shard: must be"]],
  );
  assert.deepEqual(notes(repo), [
    "CI is slow.: CI is slow. Wait for it.",
    "Fine: b",
    "Releases: Tag first.",
    "Testing: Mock the clock",
    "Testing: Use `pnpm`",
    "Tests need a database: Start it first.",
  ]);
  assert.equal(titles(repo, "list", "--shard", "quirks").length, 4);
  assert.equal(repo.json(1, "memory", "import", "../notes").imported, 0);

  exportAll(repo);
  const clone = repo.clone("clone");
  assert.equal(clone.json(0, "memory", "import", join(repo.dir, ".agents/memory")).imported, 6);
  assert.deepEqual(notes(clone), notes(repo));
  assert.match(repo.json(2, "memory", "import", "nowhere.md").error, /no file nowhere.md/);
});

test("any notes come back from their page unchanged", () => {
  const pieces = [
    "## x",
    "# ",
    "\n",
    "\n\n",
    "\\",
    "```",
    "-->",
    "<!-- lh:note {} -->",
    "<!-- lh:shown -->",
    "<!-- lh: x -->",
    "---",
    "===",
    "<".repeat(7),
    " ",
    "word",
    "é",
    "\u2028",
    "\0",
    "#",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 12 }).map((parts) => parts.join(""));
  const drafts = fc.array(
    fc.record({
      title: text.filter((title) => /[^\s\0]/.test(title)),
      body: text,
      tags: fc.array(text, { maxLength: 2 }),
    }),
    { maxLength: 4 },
  );
  const comesBack = (given) => {
    const made = given.map((draft, at) => makeNote(String(at).padStart(12, "0"), { ...draft, shard: "seed" }));
    const page = { name: "seed.md", shard: "seed", text: renderShard("seed", made, []), at: "" } as const;
    assert.deepEqual(readShards([page]), { records: JSON.parse(JSON.stringify(made)), faults: [] });
  };
  fc.assert(fc.property(drafts, comesBack), { seed: 6, numRuns: 1500 });
});

test("a copied note is a new one, and keeping both sides of a merge keeps both branches' notes", (t) => {
  const repo = exported(t);
  edit(repo, /## Deploy on Fridays(\n\n.*\n)/, "$&\n## Dates are UTC$1");
  assert.deepEqual([exportAll(repo).notes, exportAll(repo).dropped], [3, []]);
  repo.commit();
  repo.git("push", "-q", "origin", "main");
  const clone = repo.clone("clone");
  for (const [where, title] of [
    [repo, "Zip it"],
    [clone, "Zoom in"],
  ]) {
    put(where, title);
    exportAll(where);
    where.commit();
  }
  assert.throws(() => clone.git("pull", "--no-rebase", repo.dir, "main"));
  edit(clone, /^[<=>]{7}.*\n/gm, "");
  exportAll(clone);
  assert.deepEqual(notes(clone).slice(1), ["Dates are UTC", "Deploy on Fridays", "Zip it", "Zoom in"]);
});

test("an imported item keeps its headings, steps stay together, and a local file is not the team's", (t) => {
  const repo = team(t);
  const text = "# Notes\n## Backend\n### Never do these:\n- Push to main\n## Release\n1. Bump\n2. Tag\n";
  repo.write({ "AGENTS.md": text, "CLAUDE.local.md": text, "more.json": '[{"title": "Listed", "at": "2999-01-01"}]' });
  assert.match(repo.json(2, "memory", "import", "CLAUDE.local.md").hint, /--personal/);
  repo.json(0, "memory", "import", "AGENTS.md", "more.json");
  assert.deepEqual(notes(repo), ["Backend: Never do these: Push to main", "Listed", "Release: 1. Bump\n2. Tag"]);
  put(repo, "Later");
  assert.equal(titles(repo)[0], "Later");
});
