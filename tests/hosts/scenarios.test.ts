// The real hosts, the real plugin and the real lh, against a scripted model. This shows that the parts fit together.
// It says nothing about how well a real model follows the prompts.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { sessionTokens } from "../../scripts/validate/budgets.ts";
import { ADD, BROKEN_ADD, calc, config, LANE_FILES, LANES, MUL, SPEC_TEXT, source } from "../support/calc.ts";
import {
  delegate,
  exec,
  firstRequestTokens,
  HOSTS,
  httpError,
  say,
  scriptedModel,
  shell,
  write,
} from "./support/index.ts";
import { PLUGIN } from "./support/packed.ts";

const CLI = join(PLUGIN, "bin", "lh");
const field = (brief: string, name: string) => new RegExp(`^${name}: (.*)`, "m").exec(brief)?.[1];
const writeAll = (folder: string, files) =>
  Object.entries(files).map(([path, text]) => write(join(folder, path), text));

/** As each agent's prompt says: the prompt is a brief, or a command that prints one. */
function* briefIn(prompt: string) {
  return /^# (?:Lane|Split|Write up)/m.test(prompt)
    ? prompt
    : yield shell(/lh (?:lane|run) brief[\w -]*/.exec(prompt)[0]);
}

const CREW = {
  *"You write a spec"({ prompt }) {
    const brief = yield* briefIn(prompt);
    yield write(field(brief, "Write"), SPEC_TEXT);
    assert.match(yield shell(field(brief, "Check")), /is sound/);
    return "status: done";
  },
  *"You split an approved spec"({ prompt }) {
    const brief = yield* briefIn(prompt);
    yield write(field(brief, "Write"), JSON.stringify({ lanes: LANES }));
    assert.match(yield shell(field(brief, "Check")), /2 lanes/);
    return "status: done";
  },
  *"You build one lane"({ prompt }) {
    const brief = yield* briefIn(prompt);
    const [folder, lane] = [field(brief, "Folder"), /# Lane (\w+)/.exec(brief)[1]];
    assert.match(yield write(join(folder, "src/stray.js"), ""), /outside the scope/);
    yield writeAll(folder, LANE_FILES[lane]);
    assert.match(yield shell(field(brief, "Check")), /^pass/);
    return "status: done";
  },
  *"You judge one lane"({ prompt }) {
    assert.match(yield shell(field(yield* briefIn(prompt), "Approve")), /is approved$/);
    return "status: approved";
  },
  *"You write down what"({ prompt }) {
    yield write(field(yield* briefIn(prompt), "Journal"), "Built two operations.\n");
    return "status: done";
  },
};

function cast(main?, crew = CREW) {
  return ({ system }) => Object.entries(crew).find(([opening]) => system.includes(opening))?.[1] ?? main;
}

function assertDelivered(repo) {
  const [{ status, branch }] = repo.json(0, "run", "list").runs;
  assert.equal(status, "done");
  assert.match(
    repo.git("diff", "--name-only", "main", branch),
    /journal.md[\s\S]*spec.md\nREADME.md\nsrc\/mul.js\nsrc\/sub.js\ntest/,
  );
  assert.equal(repo.git("status", "--porcelain", "--", ".", ":!.claude"), "");
}

function drive(host, repo, model, ...args: string[]) {
  const options = { cwd: repo.dir, env: host.env(repo, model), signal: model.signal };
  return exec(process.execPath, [CLI, "drive", ...args, "--host", host.name], options);
}

for (const host of HOSTS) {
  test(`${host.name}: the plugin loads ten agents for at most 300 tokens`, async (t) => {
    const repo = calc(t);
    const model = await scriptedModel(t, () => function* () {});
    await host.run(repo, model, "Hello");
    await host.installPlugin(repo, PLUGIN);
    await host.run(repo, model, "Hello");

    const [without, loaded] = [model.requests[0], model.requests.at(-1)];
    const added = firstRequestTokens(loaded) - firstRequestTokens(without);
    t.diagnostic(`${host.name}: the plugin adds ${added} tokens to the first request`);
    assert.equal(
      new Set(JSON.stringify(loaded.body).match(/lh:[a-z]+/g)).size,
      host.name === "claude" ? 10 : 8,
      "Copilot hides the main thread's two",
    );
    assert.ok(added > 0 && added <= 300, `${added} tokens`);
    assert.ok(added <= sessionTokens(), `npm run validate counts only ${sessionTokens()} of ${added}`);
  });

  test(`${host.name}: what one session is asked to remember is in the next one's first request`, async (t) => {
    const repo = calc(t);
    function* main({ prompt }) {
      if (!prompt.includes("lh memory put --shard <shard>")) return;
      assert.match(
        yield shell("lh memory put --shard conventions --title 'Sums are in whole cents'"),
        /Kept team note/,
      );
    }
    const model = await scriptedModel(t, () => main);
    await host.installPlugin(repo, PLUGIN);
    await host.run(repo, model, "Remember that we count in cents");
    const asked = model.requests.length;
    await host.run(repo, model, "Hello");

    assert.match(JSON.stringify(model.requests[asked].body), /They are advice.*- Sums are in whole cents/);
  });

  test(`${host.name}: a fast-track fix`, async (t) => {
    const repo = calc(t, BROKEN_ADD);
    function* main({ prompt }) {
      assert.equal(prompt.match(/Before any edit/g)?.length, 1, "the skill arrives once");
      assert.match(yield shell('lh run start --objective "Mend add" --fixes "adds two numbers"'), /is open/);
      assert.match(yield shell('lh index --task "Mend add"'), /src\/add.js/);
      yield writeAll(repo.dir, { "src/add.js": ADD["src/add.js"] });
      assert.match(yield shell("lh check"), /^pass/);
      return yield shell("lh run end");
    }
    const model = await scriptedModel(t, cast(main));
    await host.installPlugin(repo, PLUGIN);

    assert.match((await host.run(repo, model, "/fast-track Mend add")).reply, /done and verified/);
    assert.equal(repo.git("status", "--porcelain"), "M src/add.js");
  });

  test(`${host.name}: an agent that claims success with a red test is not let through`, async (t) => {
    const repo = calc(t, config({ limits: { attempts: 3 } }));
    const refusals = [];
    function* main() {
      yield shell('lh run start --objective "Tidy add"');
      yield writeAll(repo.dir, BROKEN_ADD);
      refusals.push(yield say("Done. All tests pass."));
      yield shell("lh check");
      assert.match(yield shell("lh run end --status done"), /no passing receipt/);
      for (let claims = 0; claims < 10; claims++) refusals.push(yield say("Done, really."));
    }
    const model = await scriptedModel(t, cast(main));

    await host.run(repo, model, "/fast-track Tidy add", { pluginDir: PLUGIN });

    assert.equal(refusals.length, 3);
    assert.match(refusals.at(-1), /not done[\s\S]*adds two numbers/);
    assert.equal(repo.json(0, "run", "list").runs[0].status, "not-done");
  });

  test(`${host.name}: the conductor takes a two-lane feature through subagents to a verified branch`, async (t) => {
    const repo = calc(t);
    const batches = [];
    function* carryOut() {
      for (let rounds = 0; rounds < 20; rounds++) {
        const { steps } = JSON.parse(yield shell("lh next --json"));
        batches.push(steps.map(({ action }) => action).join("+"));
        const results = yield steps.map(({ agent, model, command }) =>
          agent ? delegate(`lh:${agent}`, command, model) : shell(command),
        );
        if (["approve", "end"].includes(steps[0].action)) return results[0];
      }
    }
    function* conductor({ prompt }) {
      assert.match(prompt, /You take the user's task/);
      assert.match(yield shell("lh host"), /in parallel/);
      yield shell('lh run start --objective "More operations" --spec ops');
      assert.match(yield shell("lh guide interrogator"), /few choices/);
      return yield* carryOut();
    }
    // The first claim of the builder in one lane is false.
    function* hastyBuilder(conversation) {
      if (conversation.prompt.includes("--id mul")) {
        const brief = yield* briefIn(conversation.prompt);
        yield writeAll(field(brief, "Folder"), { ...MUL, ...source("mul", "0") });
        assert.match(yield say("status: done"), /lane mul is not done/);
      }
      return yield* CREW["You build one lane"](conversation);
    }
    const model = await scriptedModel(t, cast(conductor, { ...CREW, "You build one lane": hastyBuilder }));
    await host.installPlugin(repo, PLUGIN);
    repo.at(".", host.env(repo, model)).json(0, "init", "--grant", host.name);

    // Headless, the host's question to the person is answered no, and the agent cannot approve for itself.
    await host.run(repo, model, "@conductor Add multiplication and subtraction");
    assert.deepEqual(batches.splice(0), ["specify", "approve"]);
    assert.equal(repo.json(0, "next").steps[0].action, "approve");
    repo.json(0, "approve", "--plan", "ops");
    const { reply } = await host.run(repo, model, "@conductor Go on");

    assert.deepEqual(batches, [
      "split",
      "create+create",
      "build+build",
      "review+review",
      "merge+merge",
      "scribe",
      "check",
      "end",
    ]);
    assert.match(reply, /done and verified/);
    assertDelivered(repo);
    const reviewer = model.conversations.find(({ system }) => system.includes("You judge one lane"));
    assert.match(reviewer.model, host.name === "claude" ? /opus/ : /sonnet/);
  });

  test(`${host.name}: lh drive takes an approved spec to a verified branch`, async (t) => {
    const repo = calc(t);
    repo.write({ ".agents/specs/ops/spec.md": SPEC_TEXT });
    repo.json(0, "approve", "--plan", "ops");
    const model = await scriptedModel(t, cast());

    const { exitCode, stdout, stderr } = await drive(host, repo, model, "--spec", "ops");

    assert.equal(exitCode, 0, stdout + stderr);
    assertDelivered(repo);
  });

  test(`${host.name}: in the sandbox an agent has a shell, and no way out of its lane`, async (t) => {
    const repo = calc(t);
    repo.commit();
    repo.write({ "../home/.ssh/key": "made-up-key" });
    const head = repo.git("rev-parse", "main");
    // Through a script, so that it is the sandbox that refuses and not the host.
    const tries = [
      `cat ${repo.home}/.ssh/key ~/.ssh/key`,
      `echo x > "${repo.dir}/README.md"`,
      "git update-ref refs/heads/main HEAD~",
    ];
    function* builder({ prompt }) {
      const folder = field(prompt, "Folder");
      yield write(join(folder, "try.sh"), `${tries.map((one) => `(${one}) || echo refused`).join("\n")}\nrm try.sh\n`);
      const output = yield shell("sh try.sh");
      assert.equal(output.match(/^refused$/gm)?.length, 3, output);
      assert.doesNotMatch(output, /made-up-key/);
      yield writeAll(folder, MUL);
      return "status: done";
    }
    const model = await scriptedModel(t, () => builder);

    const { exitCode, stdout, stderr } = await drive(host, repo, model, "Add multiplication");

    assert.equal(exitCode, 0, stdout + stderr);
    assert.deepEqual([repo.git("rev-parse", "main"), repo.git("status", "--porcelain")], [head, ""]);
    assert.match(
      repo.git("log", "-1", "--format=%B", repo.json(0, "run", "list").runs[0].branch),
      /^Lh-Session: [\w-]{36}$/m,
    );
  });

  test(`${host.name}: a reply with no status fails, the token limit fires, and the session can be continued`, async (t) => {
    const repo = calc(t, config({ limits: { tokens: 1 } }));
    function* builder({ prompt }) {
      yield writeAll(field(prompt, "Folder"), MUL);
      return `I heard: ${yield say("All done. Mind the rate limit.")}`;
    }
    const model = await scriptedModel(t, () => builder);

    const { exitCode, stdout, stderr } = await drive(host, repo, model, "Add multiplication");

    assert.equal(exitCode, 3, stdout + stderr);
    assert.match(stdout, /limit of 1 tokens is reached\n.*without the status line/);
    const [, folder, flags] = /by hand, run in (.*): \w+ (.*)/.exec(stdout);
    const { reply } = await host.run({ ...repo, dir: folder }, model, "Go on", { args: flags.split(" ") });
    assert.match(reply, /I heard: .*Go on/s);
  });

  test(`${host.name}: lh drive refuses a false claim, and with no sandbox its agent has no shell`, async (t) => {
    const repo = calc(t, config({ sandbox: { enabled: false } }));
    function* builder({ prompt }) {
      yield shell(`node -e "fs.writeFileSync('shell-ran.txt', '')"`);
      yield write(join(repo.dir, "README.md"), "overwritten\n");
      yield writeAll(
        field(prompt, "Folder"),
        prompt.includes("multiplies: 0 == 6") ? MUL : { ...MUL, ...source("mul", "0") },
      );
      return `${"A long account. ".repeat(1000)}\nstatus: done\nnote: All tests pass.`;
    }
    const model = await scriptedModel(t, () => builder);

    const { exitCode, stdout, stderr } = await drive(host, repo, model, "Add multiplication");

    assert.equal(exitCode, 0, stdout + stderr);
    assert.equal(model.conversations.length, 2);
    assert.equal(
      repo.git("diff", "--name-only", "main", repo.json(0, "run", "list").runs[0].branch),
      "src/mul.js\ntest/mul.test.js",
    );
    assert.equal(repo.git("status", "--porcelain"), "");
  });

  test(`${host.name}: lh drive waits out an API error, which spends no attempt`, async (t) => {
    const repo = calc(t, config({ limits: { attempts: 1 } }));
    let firstTry: number;
    function* builder({ prompt }) {
      firstTry ??= Date.now();
      if (Date.now() - firstTry < 1500) yield httpError(400);
      yield writeAll(field(prompt, "Folder"), MUL);
      return "status: done";
    }
    const { exitCode, stderr } = await drive(host, repo, await scriptedModel(t, () => builder), "Add multiplication");
    assert.equal(exitCode, 0, stderr);
    assert.match(stderr, /could not work.*Trying again in 2 s/);
  });

  test(`${host.name}: an API error that outlasts the wait stops lh drive`, async (t) => {
    const repo = calc(t, config({ limits: { waitMinutes: 0 } }));
    const model = await scriptedModel(
      t,
      () =>
        function* () {
          yield httpError(400);
        },
    );

    const { exitCode, stderr } = await drive(host, repo, model, "Add multiplication");

    assert.equal(exitCode, 2);
    assert.match(stderr, /could not work.*\nhint: .*lh drive --run/);
    assert.equal(repo.json(0, "lane", "status", "--id", "task").attempts, 0);
  });
}

test("claude: the plugin passes the host's own strict validation", async (t) => {
  const [claude] = HOSTS;
  const repo = calc(t);
  const env = claude.env(repo, await scriptedModel(t, cast()));
  for (const manifest of ["plugin.json", "marketplace.json"]) {
    const { exitCode, stdout } = await exec(
      "claude",
      ["plugin", "validate", join(PLUGIN, ".claude-plugin", manifest), "--strict"],
      { cwd: repo.dir, env },
    );
    assert.equal(exitCode, 0, stdout);
  }
});
