// lh's totals against each real host's own, with a scripted model.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { ADD, BROKEN_ADD, calc, source } from "../support/calc.ts";
import { delegate, exec, HOSTS, read, say, scriptedModel, shell, write } from "./support/index.ts";
import { PLUGIN } from "./support/packed.ts";

const sum = (usages, ...names: string[]) =>
  usages.flatMap((usage) => names.map((name) => usage[name])).reduce((one, other) => one + other);

/** As the host prints or saves them for its own users. */
function statedBy(host, repo, { events }) {
  if (host.name === "copilot") {
    const usages = Object.values(JSON.parse(repo.read("../usage.json")).modelMetrics).map(({ usage }) => usage);
    return [
      ...["inputTokens", "outputTokens", "cacheReadTokens", "cacheWriteTokens"].map((name) => sum(usages, name)),
      null,
    ];
  }
  const { modelUsage, total_cost_usd } = events.findLast(({ type }) => type === "result");
  const [usages, cached] = [Object.values(modelUsage), ["cacheReadInputTokens", "cacheCreationInputTokens"]];
  return [
    sum(usages, "inputTokens", ...cached),
    ...["outputTokens", ...cached].map((name) => sum(usages, name)),
    Number(total_cost_usd.toFixed(8)),
  ];
}

for (const host of HOSTS) {
  test(`${host.name}: a chat run with subagents and a resume has the host's own totals`, async (t) => {
    const repo = calc(t, BROKEN_ADD);
    function* main() {
      yield shell('lh run start --objective "More" --spec ops');
      yield [delegate("lh:scout", "Look at add", "haiku"), delegate("lh:verifier", "Look at the test")];
      yield say("Which operations?");
      yield delegate("lh:scout", "Look again");
      yield shell("lh run end --status abandoned");
    }
    function* helper() {
      yield shell("lh next");
    }
    const model = await scriptedModel(t, ({ prompt }) => (/Look a/.test(prompt) ? helper : main));
    const id = randomUUID();
    const saving = host.name === "copilot" ? ["--usage-output-file", join(repo.scratch, "usage.json")] : [];
    await host.run(repo, model, "Add operations", { pluginDir: PLUGIN, args: ["--session-id", id] });
    const resumed = await host.run(repo, model, "None", { pluginDir: PLUGIN, args: [`--resume=${id}`, ...saving] });

    const { totals, agents, models } = repo.json(0, "report");
    const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, dollars } = totals;
    t.diagnostic(`${host.name}: ${JSON.stringify(totals)}`);
    assert.deepEqual(
      [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, dollars],
      statedBy(host, repo, resumed),
    );
    assert.deepEqual(
      [outputTokens, cacheReadTokens > 0, totals.unknown.includes("tokens")],
      [50 * model.requests.length, true, false],
    );
    assert.deepEqual(agents.map(({ name, outputTokens }) => [name, outputTokens / 50]).sort(), [
      ["main", 6],
      ["scout", 4],
      ["verifier", 2],
    ]);
    assert.equal(models.length, 2);
  });

  test(`${host.name}: a drive counts every request of its workers, a failed attempt's too`, async (t) => {
    const repo = calc(t, BROKEN_ADD);
    let attempts = 0;
    function* builder() {
      yield write("src/add.js", (attempts++ === 0 ? source("add", "a * b") : ADD)["src/add.js"]);
      return "status: done";
    }
    const model = await scriptedModel(t, () => builder);
    const options = { cwd: repo.dir, env: host.env(repo, model), signal: model.signal };
    assert.equal(
      (await exec(process.execPath, [join(PLUGIN, "bin", "lh"), "drive", "Fix add", "--host", host.name], options))
        .exitCode,
      0,
    );

    const { totals, lanes } = repo.json(0, "report");
    assert.deepEqual(
      [totals.outputTokens, lanes[0].attempts, totals.dollars > 0],
      [50 * model.requests.length, 2, host.name === "claude"],
    );
  });

  test(`${host.name}: an edit starts one hook process, and a read none`, async (t) => {
    const repo = calc(t);
    repo.write({
      "../count.cjs": `if (process.argv[2] === "hook") require("node:fs").appendFileSync(__dirname + "/hooks", process.argv[3] + " ");`,
    });
    function* main() {
      yield read("README.md");
      yield write("new.txt", "x");
    }
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(repo.scratch, "count.cjs"))}` };
    await host.run(repo, await scriptedModel(t, () => main), "Hello", { pluginDir: PLUGIN, env });
    assert.deepEqual(repo.read("../hooks").trim().split(" ").sort(), [
      "PreToolUse",
      "SessionEnd",
      "SessionStart",
      "Stop",
      "UserPromptSubmit",
    ]);
  });
}
