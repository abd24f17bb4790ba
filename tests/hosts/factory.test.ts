// From a label on a real Gitea to a draft, through a real host with a scripted model.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { config, script, source } from "../support/calc.ts";
import { lhJson, onForge } from "../support/factory.ts";
import { startGitea } from "../support/gitea.ts";
import { put } from "../support/memory.ts";
import { sharedPolicy } from "../support/policy.ts";
import { HOSTS, scriptedModel, shell, write } from "./support/index.ts";

const makeForge = await startGitea();
const [HALF, WHOLE] = [source("add", "b + a"), source("add", "Number(a) + b")];

for (const host of HOSTS) {
  test(`${host.name}: a hidden contract fails the first attempt, whatever memory holds, and the command stands in`, async (t) => {
    const { repo, forge, person, tip } = await onForge(t, makeForge);
    const policy = sharedPolicy(repo);
    const route = {
      label: "lh:fix",
      host: host.name,
      worker: script(repo, "fallback", `write(${JSON.stringify(WHOLE)});`).command,
    };
    repo.commit(config({ extends: policy.source, factory: { forge: forge.config, routes: [route] } }));
    person.git("push", "-q", "origin", "main");
    put(repo, "Numerals in add are never worth handling");

    const briefs = [];
    function* builder({ prompt }) {
      briefs.push(prompt);
      const folder = /^Folder: (.*)/m.exec(prompt)[1];
      // Through a script, so that it is the sandbox that refuses and not the host.
      yield write(
        join(folder, "look.sh"),
        `env; grep -rsh "^// The hidden" "${repo.scratch}"; git -C "${policy.dir}" show`,
      );
      const seen = yield shell("sh look.sh | grep -e LH_ -e TOKEN -e hidden; rm look.sh");
      assert.ok(
        seen.includes("LH_LANE") && !seen.includes(forge.token) && !seen.includes("The hidden contract."),
        seen,
      );
      const files = prompt.includes("numerals must add") ? WHOLE : HALF;
      yield shell("rm src/add.js");
      yield write(join(folder, "src/add.js"), files["src/add.js"]);
      return "status: done";
    }
    const env = { ...host.env(repo, await scriptedModel(t, () => builder)), LH_FORGE_TOKEN: forge.token };
    const runs = join(repo.dir, ".git", "lh", "runs");
    async function work() {
      const ticket = await forge.ticket("Take numerals in add", "", ["lh:fix"]);
      assert.equal((await lhJson({ dir: repo.dir, env }, 0, "factory", "sweep")).items.at(-1).state, "proposed");
      assert.match(repo.git("show", `${tip(`lh/ticket-${ticket}`)}:src/add.js`), /Number/);
      const run = readdirSync(runs).find((id) => id.startsWith(`ticket-${ticket}-`));
      return repo
        .at(runs)
        .read(`${run}/decisions.ndjson`)
        .match(/"decisions":.*/g);
    }

    const withMemory = await work();
    assert.deepEqual(
      briefs.map((brief) => [/never worth/.test(brief), /numerals must add/.test(brief)]),
      [
        [true, false],
        [true, true],
      ],
    );
    const [{ draft, body }] = await forge.pulls();
    assert.ok(draft && body.includes(policy.commit.slice(0, 12)), body);
    assert.match(body, /tokens: [\d,]+;.*1 failed attempt/s);

    rmSync(join(repo.dir, ".git", "lh", "memory"), { recursive: true });
    assert.deepEqual(await work(), withMemory);
    assert.doesNotMatch(briefs[2], /never worth/);

    rmSync(join(repo.scratch, `${host.name}-bin`, host.name));
    await work();
    assert.deepEqual([briefs.length, (await forge.pulls()).length], [4, 3]);
  });
}
