// The commands of the README and the getting-started pages, run as they are written.
import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { ADD, scripts } from "../support/calc.ts";
import { project, ROOT } from "../support/project.ts";
import { exec, HOSTS, scriptedModel, write } from "./support/index.ts";
import { PLUGIN } from "./support/packed.ts";

const [claude, copilot] = HOSTS;

for (const [page, host] of [
  ["README.md", claude],
  ["docs/start-claude.md", claude],
  ["docs/start-copilot.md", copilot],
] as const) {
  test(`${page} leads to a verified change`, async (t) => {
    const repo = project(t, { ...scripts({ test: "node --test" }), ...ADD });
    function* builder({ prompt }) {
      yield write(join(/^Folder: (.*)/m.exec(prompt)[1], "src/add.js"), `${ADD["src/add.js"]}// Rounded once.\n`);
      return "status: done";
    }
    const env = host.env(repo, await scriptedModel(t, () => builder));
    env.PATH += delimiter + join(PLUGIN, "bin");
    const commands = repo
      .at(ROOT)
      .read(page)
      .match(/(?<=```sh\n).*?(?=```)/gs)
      .join("");

    const { exitCode, stdout, stderr } = await exec("sh", ["-ec", commands], { cwd: repo.dir, env, timeout: 240_000 });
    assert.equal(exitCode, 0, stdout + stderr);
    assert.match(stdout, /is done and verified/);
  });
}
