import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "shell-quote";
import { ADD, BROKEN_ADD, scripts } from "./support/calc.ts";
import { project, ROOT } from "./support/project.ts";

test("the README's transcript is what lh prints", (t) => {
  const repo = project(t, { ...scripts({ test: "node --test" }), ...ADD, ...BROKEN_ADD });
  const [, transcript] = /```console\n(.*?)```/s.exec(repo.at(ROOT).read("README.md"));
  const played = transcript.match(/^\$ .*/gm).map((line) => {
    const [, from, to] = /^\$ # (\S+) becomes (\S+)/.exec(line) ?? [];
    if (from) repo.write({ "test/add.test.js": repo.read("test/add.test.js").replace(from, to) });
    const { stdout = "", stderr = "" } = from ? {} : repo.lh(...parse(line).slice(2));
    return `${line}\n${stdout}${stderr}`;
  });
  const withoutIds = (text: string) => text.replace(/-[\da-f]{6}\b/g, "");
  assert.equal(withoutIds(played.join("")), withoutIds(transcript));
});
