// Each way of getting lh, in an empty home, and the real hosts' own plugin commands.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { ADD, BROKEN_ADD, calc } from "../support/calc.ts";
import { project, ROOT } from "../support/project.ts";
import { exec, HOSTS, say, scriptedModel, shell } from "./support/index.ts";
import { serve } from "./support/loopback.ts";
import { PLUGIN } from "./support/packed.ts";

const MEND = `node -e "fs.writeFileSync('src/add.js', atob('${btoa(ADD["src/add.js"])}'))"`;
const npmSetting = (name: string) => execFileSync("npm", ["config", "get", name], { encoding: "utf8" }).trim();
/** All that an empty home is given: where packages come from. */
const REGISTRY = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(?:npm_config_cafile|NODE_EXTRA_CA_CERTS|https?_proxy|no_proxy)$/i.test(name),
    ),
  ),
  npm_config_registry: npmSetting("registry"),
  npm_config_cache: npmSetting("cache"),
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
};

async function sh(repo, env, command: string, cwd = repo.dir) {
  const { exitCode, stdout, stderr } = await exec("sh", ["-c", command], { cwd, env, timeout: 300_000 });
  assert.equal(exitCode, 0, `${command}\n${stdout}${stderr}`);
  return stdout + stderr;
}

async function assertWorks(repo, env, lh: string) {
  assert.match(await sh(repo, env, `${lh} index`), /src\/add.js/);
  assert.match(await sh(repo, { ...env, MEND }, `${lh} drive "Mend add" --worker "$MEND"`), /done and verified/);
}

test("every way of installing", async (t) => {
  // This checkout as it stands, as a repository with no build in it.
  const source = project(t);
  for (const path of source.at(ROOT).git("ls-files", "--cached", "--others", "--exclude-standard").split("\n"))
    if (existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(source.dir, path));
  source.commit();
  source.git("clone", "-q", "--bare", ".", "../lean-harness.git");
  source.at("../lean-harness.git").git("update-server-info");
  const address = `git+${pathToFileURL(join(source.scratch, "lean-harness.git"))}`;

  function newUser(t) {
    const repo = calc(t, BROKEN_ADD);
    const prefix = join(repo.home, "my prefix");
    const PATH = [join(prefix, "bin"), repo.env.PATH].join(delimiter);
    return { repo, prefix, env: { ...repo.env, ...REGISTRY, PATH, npm_config_prefix: prefix } };
  }

  await t.test("onboard, from a clone with nothing installed", async (t) => {
    const { repo, env } = newUser(t);
    assert.match(await sh(repo, env, `node "${source.dir}/scripts/onboard.mjs" . --yes`), /ok +path: lh .*my prefix/);
    await assertWorks(repo, env, "lh");
  });

  const global = newUser(t);
  await t.test("the tarball, globally", async () => {
    const { repo, env } = global;
    await sh(repo, env, `npm pack "${address}" && npm install --global ./lean-harness-*.tgz`, repo.home);
    await assertWorks(repo, env, "lh");
    assert.match(await sh(repo, env, "lh init --yes --copy && lh guide spec && lh completion zsh"), /of the layer/);
  });

  await t.test("a git address, by npm install and npx", async (t) => {
    const { repo, env } = newUser(t);
    repo.commit({ "package.json": "{}", ".gitignore": "node_modules\n" });
    await sh(repo, env, `npm install --save-dev "${address}"`);
    repo.commit();
    await assertWorks(repo, env, "npx lh");
  });

  await t.test("a git address, by npx alone", async (t) => {
    const { repo, env } = newUser(t);
    // npx keeps what it runs in the cache, which is shared here.
    const own = { ...env, npm_config_cache: join(repo.home, "cache") };
    await assertWorks(repo, own, `npx --yes "${address}"`);
    assert.match(await sh(repo, own, `! npx --yes "${address}" install claude`), /npx's cache/);
  });

  for (const host of HOSTS) {
    await t.test(`${host.name}: the plugin from the git marketplace uses the lh on PATH`, async (t) => {
      const repo = calc(t, BROKEN_ADD);
      repo.git("config", "--global", `url.${address.slice(4)}.insteadOf`, "https://forge.invalid/lean-harness.git");
      await host.installPlugin(repo, "https://forge.invalid/lean-harness.git");
      const model = await scriptedModel(
        t,
        () =>
          function* ({ prompt }) {
            return prompt.includes("lh run start") ? yield shell("lh index") : "no prompt came";
          },
      );
      await host.run(repo, model, "Hello");
      assert.match(
        JSON.stringify(model.requests.at(-1).body),
        host.name === "claude" ? /lh:builder/ : /lh is not built/,
      );

      const env = host.env(repo, model);
      env.PATH += delimiter + join(global.prefix, "bin");
      assert.match((await host.run(repo, model, "@conductor look", { env })).reply, /src\/add.js/);
      assert.match(await sh(repo, env, "lh doctor"), /has the plugin from git/);
      await assertWorks(repo, env, "lh");
    });
  }
});

for (const host of HOSTS) {
  async function withHost(t, script = function* () {}) {
    const repo = calc(t);
    const model = await scriptedModel(t, () => script);
    const env = host.env(repo, model);
    const lh = (args: string, folder = PLUGIN) => sh(repo, env, `node "${folder}/bin/lh" ${args}`);
    return { repo, model, env, lh };
  }

  test(`${host.name}: lh install registers and grants, moves with the package, and lh uninstall undoes it`, async (t) => {
    const { repo, model, lh } = await withHost(t, function* () {
      return yield shell("lh host");
    });
    const earlier = join(repo.scratch, "earlier");
    cpSync(PLUGIN, earlier, { recursive: true });
    await lh("install", earlier);
    assert.match(await lh("doctor"), /has another copy/);
    assert.match(await lh(`install ${host.name}`), /^installed: /);
    assert.match(await lh("install"), /^unchanged: /);
    assert.match(await lh("doctor"), /ok +hosts: .* has the plugin\n.*ok +lanes: /s);
    assert.match((await host.run(repo, model, "Hello")).reply, /Lanes run in parallel/);
    assert.equal(repo.git("status", "--porcelain"), "");

    assert.match(await lh("uninstall"), /removed the plugin/);
    assert.match(await lh("uninstall"), /No host has/);
    assert.equal(repo.git("status", "--porcelain", "--ignored"), "");
    assert.ok(!existsSync(`${repo.dir}.lanes`));
    assert.match((await host.run(repo, model, "Hello")).reply, /not found/);
  });

  test(`${host.name}: Context7 gets its key from the environment, and no key when there is none`, async (t) => {
    const { repo, model, lh } = await withHost(t);
    const keys = new Set();
    const server = await serve((request, response) => {
      if (request.url === "/mcp") keys.add(request.headers.context7_api_key || "none");
      response.writeHead(404).end();
    });
    t.after(server.close);
    await lh("init --context7");
    repo.write({ ".mcp.json": repo.read(".mcp.json").replace("https://mcp.context7.com", server.url) });
    const args = host.name === "copilot" ? ["--trust-folder"] : [];
    await host.run(repo, model, "Hello", { args });
    await host.run(repo, model, "Hello", { args, env: { CONTEXT7_API_KEY: "dummy" } });
    assert.deepEqual([...keys], ["none", "dummy"]);
  });

  if (host.name !== "copilot") continue;
  test("copilot: the copied layer brings the agents and hooks, with no plugin", async (t) => {
    const { repo, model, env, lh } = await withHost(t, function* ({ prompt }) {
      assert.match(prompt, /lh run start/);
      yield shell('lh run start --objective "Tidy" && echo 0 > src/add.js');
      const refusal = yield say("Done.");
      yield shell("lh run end --status abandoned");
      return refusal;
    });
    await lh("init --copy");
    repo.commit();
    const PATH = env.PATH + delimiter + join(PLUGIN, "bin");
    const { reply } = await host.run(repo, model, "@conductor tidy", { args: ["--trust-folder"], env: { PATH } });
    assert.match(reply, /not done/);
    assert.match(JSON.stringify(model.requests[0].body), /"builder"/);
    assert.match(await lh("install"), /fires each hook twice/);
  });
}
