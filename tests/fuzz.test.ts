// Soup made of each format's own pieces gets much further into a parser than random characters do. FUZZ=<n> runs longer.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { marked } from "marked";
import { languageOf } from "../src/codemap/languages/all.ts";
import { readTask } from "../src/codemap/rank/task.ts";
import { strip } from "../src/codemap/read/strip.ts";
import { defineCheck } from "../src/core/config-schema.ts";
import { codeBlock, listItem, plainText } from "../src/core/markdown.ts";
import { maskSecrets } from "../src/core/secrets.ts";
import { taskOf } from "../src/factory/task.ts";
import { parseSpec } from "../src/flow/spec.ts";
import { detectChecks } from "../src/gate/detect.ts";
import { formatsFor } from "../src/gate/formats/all.ts";
import { listen } from "../src/gate/formats/listen.ts";
import { stepsOf } from "../src/gate/formats/steps.ts";
import { readTestFile } from "../src/gate/syntax/declared.ts";
import { lhCalls } from "../src/hook/lh-calls.ts";
import { readHostLine } from "../src/hosts/headless.ts";
import { readJottings } from "../src/memory/shards/markdown.ts";
import { readShards } from "../src/memory/shards/read.ts";

const OPTIONS = { seed: 10, numRuns: Number(process.env.FUZZ ?? 150) };
const COMMON = [
  "\n",
  "\n",
  "\r\n",
  " ",
  "  ",
  "\t",
  "a",
  "B1",
  "é",
  "😀",
  "\0",
  "__proto__",
  "constructor",
  ..."\"'`\\/()[]{}<>,.:;=#$*|&-!@",
];

function soup(pieces: string) {
  const piece = fc.oneof(fc.constantFrom(...COMMON), fc.constantFrom(...pieces.split("¦")));
  return fc.array(piece, { maxLength: 60, size: "max" }).map((parts) => parts.join(""));
}

const fuzz = (name: string, pieces: string, check: (text: string) => unknown) =>
  test(name, () =>
    fc.assert(
      fc.asyncProperty(soup(pieces), async (text) => void (await check(text))),
      OPTIONS,
    ),
  );

const MARKDOWN =
  "# ¦## ¦- ¦1. ¦```¦---\n¦[x](http://a.b)¦http://a.b/c¦www.a.b¦<b>¦<!-- ¦ -->¦**¦~~¦&amp;¦    ¦#12¦@ann";

fuzz(
  "stripping any source keeps its lines, and its imports and tests can be read",
  '/*¦*/¦//¦"""¦r#"¦${¦<<EOF\n¦EOF¦import ¦from ¦use ¦mod ¦::¦require(¦export ¦class ¦def ¦fn ¦func ¦package ¦test("a", () => {¦assert ¦#[test]',
  async (text) => {
    for (const extension of "ts tsx js py go rs java cs cpp rb php sh".split(" ")) {
      const { lexicon, skeleton, ties, references } = languageOf(`a.${extension}`);
      const stripped = strip(text, lexicon);
      assert.equal(stripped.code.split("\n").length, text.split("\n").length, extension);
      for (const { line } of ties?.(stripped, text).imports ?? [])
        assert.ok(line >= 1 && line <= text.split("\n").length);
      assert.equal(typeof (skeleton?.(stripped.code) ?? ""), "string");
      references?.(stripped.code);
    }
    for (const path of ["a.test.js", "test_a.py"]) await readTestFile(path, text);
  },
);

fuzz(
  "any makefile, manifest or script gives checks with commands, and steps",
  "test:¦lint: ¦\n\t¦$(A)¦A = ¦A += $(A)¦include Makefile¦make test¦npm run test¦ && ¦pytest¦[tool.ruff]¦--doctest-modules¦lh approve¦sh -c ¦<<E¦packages:",
  (text) => {
    const files = new Map(
      ["Makefile", "pyproject.toml", "tox.ini", "go.work", "Cargo.toml", "pnpm-workspace.yaml", "t.sh"].map((path) => [
        path,
        text,
      ]),
    );
    files.set("package.json", JSON.stringify({ scripts: { test: text }, workspaces: [text] }));
    const read = Object.assign((path) => files.get(path), { list: () => [...files.keys()] });
    for (const { run } of detectChecks(read)) assert.ok(run && Array.isArray(stepsOf(run, read)));
    assert.ok(
      lhCalls(text)
        .flat()
        .every((word) => typeof word === "string"),
    );
  },
);

const reports = mkdtempSync(join(tmpdir(), "lh-fuzz-"));
process.on("exit", () => rmSync(reports, { recursive: true }));
fuzz(
  "any output of a check or a host gives named results or none",
  'ok 1 - ¦not ok ¦1..2¦TAP version 13¦  ---¦--- FAIL: T¦--- PASS: T¦=== RUN T¦FAIL\t¦panic: ¦{"Action":"fail","Test":"T"}¦{"type":"result"}¦null¦test a ... FAILED¦running 1 test¦error[E1]: ¦ --> a.rs:1:1¦a.ts(1,1): error TS2: ¦a.py:1:1: F401 ¦  1:1  error  ¦✖ 1 problem¦Found 1 error',
  async (text) => {
    const steps = ["go test ./...", "go vet", "cargo test", "tsc", "eslint .", "ruff check", "biome ci", "tape"];
    const listener = listen(formatsFor(defineCheck("a", "a")), {
      project: { dir: reports, read: () => undefined, files: () => [] },
      steps,
      reports,
    });
    for (const line of text.split(/\r?\n/)) {
      listener.line(line);
      for (const host of ["claude", "copilot"] as const) readHostLine(host, line);
    }
    const { tests, lint } = await listener.finish(true);
    assert.ok(
      tests.every(({ name }) => typeof name === "string") && lint.every(({ message }) => typeof message === "string"),
    );
  },
);

fuzz(
  "any page gives notes, criteria or faults",
  `${MARKDOWN}¦<!-- lh:note {"id":"a"} -->¦<!-- lh: -->¦- [ ] AC1: ¦(test: ¦scope: ¦<<<<<<< `,
  (text) => {
    assert.ok(readJottings(text).every(({ title }) => typeof title === "string"));
    readShards([{ name: "quirks.md", shard: "quirks", text, at: "2027-01-01T00:00:00Z" }]);
    const { spec, faults } = parseSpec(`---\nscope: ["a"]\n---\n${text}`);
    assert.ok(spec.criteria.length > 0 || faults.length > 0);
    readTask(text);
    assert.equal(maskSecrets(maskSecrets(text)), maskSecrets(text));
  },
);

fuzz("anybody's words stay text in a page and in a task", MARKDOWN, (text) => {
  const tagsIn = (markdown: string) => String(marked.parse(markdown)).match(/<\/?\w+/g) ?? [];
  assert.deepEqual(
    tagsIn(listItem(plainText(`${text}.`))).filter((tag) => !tag.endsWith("code")),
    ["<ul", "<li", "</li", "</ul"],
  );
  assert.deepEqual(tagsIn(codeBlock(text)), ["<pre", "<code", "</code", "</pre"]);
  const [, ...rest] = taskOf({ number: 1, title: text, body: text }, "").split(/[\r\n]/);
  assert.ok(rest.every((line) => line.startsWith(">")));
});
