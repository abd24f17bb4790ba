import assert from "node:assert/strict";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { PLUGIN } from "../hosts/support/packed.ts";
import { launch, lhJson, onForge } from "../support/factory.ts";
import { forgeContract } from "../support/forge-contract.ts";
import { startGitea } from "../support/gitea.ts";
import { ROOT } from "../support/project.ts";
import { seeded } from "../support/stress.ts";

const makeForge = await startGitea();
const TICKETS = 20;

forgeContract("Gitea", makeForge);

test("four sweepers that race and are killed at random leave one draft a ticket, and never move main", async (t) => {
  const { forge, lh, runner, clone, tip } = await onForge(t, makeForge);
  const main = tip("main");
  for (let made = 0; made < TICKETS; made++) await forge.ticket(`Tidy ${made}`, "", ["lh:fix"]);
  const random = seeded(Number(process.env.SEED ?? 9));
  let kills = 0;
  async function sweeper(place) {
    for (let life = 4000; ; life += 300) {
      const { child, result } = launch(place, ["factory", "sweep", "--json"]);
      if (await Promise.race([result, sleep(300 + random() * life)])) {
        const { status, stdout, stderr } = await result;
        return assert.equal(status, 0, stdout + stderr);
      }
      kills += Number(child.kill("SIGKILL"));
      await result;
    }
  }
  // Two of them share a clone.
  await Promise.all([runner, runner, clone("two"), clone("three")].map(sweeper));
  await lh(0, "factory", "sweep");
  t.diagnostic(`${kills} kills`);

  const numbers = Array.from({ length: TICKETS }, (_, at) => at + 1);
  assert.deepEqual(
    (await forge.pulls()).map(({ head, draft, state }) => `${head.ref} ${draft} ${state}`).sort(),
    numbers.map((number) => `lh/ticket-${number} true open`).sort(),
  );
  for (const number of numbers) assert.deepEqual(await forge.labels(number), ["lh:fix", "lh:proposed"]);
  const { replayed, differing } = await lh(0, "factory", "replay");
  assert.deepEqual([tip("main"), differing, replayed >= 3 * TICKETS, kills >= 8], [main, [], true, true]);
});

test("a token that is refused does not cost the user their own saved login", async (t) => {
  const { repo, forge } = await onForge(t, makeForge);
  const saved = `${forge.config.url.replace("//", `//owner:${forge.token}@`)}\n`;
  repo.at(repo.home).write({ ".git-credentials": saved });
  repo.git("config", "--global", "credential.helper", "store");
  await lhJson(repo.at(".", { LH_FORGE_TOKEN: "wrong" }), 2, "factory", "sweep");
  assert.equal(repo.at(repo.home).read(".git-credentials"), saved);
});

test("the shipped workflow passes actionlint, and under act takes a label to a draft", async (t) => {
  const { repo, forge } = await onForge(t, makeForge);
  const tools = [join(ROOT, ".cache", "tools", "actions", "bin"), join(ROOT, ".cache", "sandbox", "bin")];
  const prefix = join(repo.scratch, "prefix");
  const env = {
    ...repo.env,
    ACT_DISABLE_VERSION_CHECK: "1",
    PATH: [join(prefix, "bin"), ...tools, repo.env.PATH].join(delimiter),
  };
  const run = (program: string, args: string[], cwd = repo.dir) =>
    execa(program, args, { cwd, env, extendEnv: false, all: true });
  repo.commit({ ".github/workflows/lh-factory.yml": repo.lh("guide", "factory-workflow").stdout });
  await run("actionlint", []);

  // With its one dependency inside, so that the job needs no registry.
  const { scripts: _, ...manifest } = JSON.parse(repo.at(PLUGIN).read("package.json"));
  repo.at(PLUGIN).write({ "package.json": JSON.stringify({ ...manifest, bundleDependencies: true }) });
  const { stdout: tarball } = await run("npm", ["pack", "--silent", PLUGIN], repo.scratch);
  const [first, second] = [await forge.ticket("One", "", ["lh:fix"]), await forge.ticket("Two", "", ["lh:fix"])];
  repo.write({ "../event.json": JSON.stringify({ action: "labeled", issue: { number: second } }) });
  const act = (...args: string[]) =>
    run("act", [
      ...args,
      ...["--platform", "ubuntu-latest=-self-hosted", "--container-daemon-socket", "-", "--no-cache-server"],
      ...["--action-offline-mode", "--env", `npm_config_prefix=${prefix}`, "--env", "npm_config_offline=true"],
      ...["--var", `LH_SOURCE=${join(repo.scratch, tarball)}`, "--secret", `GITHUB_TOKEN=${forge.token}`],
    ]);
  const drafts = async () => (await forge.pulls()).map(({ head }) => head.ref);
  await act("issues", "--eventpath", join(repo.scratch, "event.json"));
  assert.deepEqual(await drafts(), [`lh/ticket-${second}`]);
  await act("schedule");
  assert.deepEqual(await drafts(), [`lh/ticket-${second}`, `lh/ticket-${first}`]);
});
