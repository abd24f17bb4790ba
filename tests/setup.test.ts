import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { ADD, assertError, CONFIG, calc, scripts } from "./support/calc.ts";
import { project, ROOT } from "./support/project.ts";

test("init adds one file with the detected checks, and never overwrites unasked", (t) => {
  const repo = project(t, {
    ...scripts({ test: "node --test", typecheck: "tsc", lint: "eslint --fix ." }),
    "pnpm-lock.yaml": "",
    ...ADD,
  });
  repo.json(0, "init", "--dry-run");
  assert.equal(repo.git("status", "--porcelain"), "");

  repo.at("src").json(0, "init", "--yes");
  assert.equal(repo.git("status", "--porcelain", "-uall"), `?? ${CONFIG}`);
  assert.deepEqual(
    JSON.parse(repo.read(CONFIG)).checks.map(({ run }) => run),
    ["pnpm run test", "pnpm run typecheck"],
  );
  assert.equal(repo.json(0, "init").files[0].action, "unchanged");

  repo.write({ [CONFIG]: "{}" });
  assert.equal(repo.json(0, "init").files[0].action, "kept");
  assert.equal(repo.read(CONFIG), "{}");
  assert.equal(repo.json(0, "init", "--force").files[0].action, "written");
});

test("init --copy brings the markdown layer, and keeps a file that the user edited", (t) => {
  const repo = calc(t, { ".github/agents/builder.agent.md": "mine\n" });
  repo.json(0, "init", "--copy");
  assert.match(repo.read(".github/prompts/fast-track.prompt.md"), /skills\/fast-track/);
  assert.match(repo.read(".github/skills/fast-track/SKILL.md"), /lh check/);
  assert.equal(repo.read(".github/agents/builder.agent.md"), "mine\n");
});

test("an upgrade replaces the files that nobody edited, removes those that went, and names the rest", (t) => {
  const repo = calc(t);
  const old = join(repo.scratch, "old");
  for (const path of ["bin", "dist", "hooks", ".github", "plugin.json"])
    cpSync(join(ROOT, path), join(old, path), { recursive: true });
  const [builder, scout, gone] = ["builder", "scout", "gone"].map((name) => `.github/agents/${name}.agent.md`);
  repo.at(old).write({ [builder]: "old\n", [scout]: "old\n", [gone]: "old\n" });
  spawnSync(process.execPath, [join(old, "bin", "lh"), "init", "--copy"], { cwd: repo.dir, env: repo.env });
  repo.commit({ [builder]: "old\nand mine\n", [scout]: "old\r\n" });
  assert.match(repo.lh("doctor").stdout, /warn +layer: \d+ files missing or out of date/);

  assert.match(repo.lh("init").stdout, /kept your .github.agents.builder.agent.md\nremoved .github.agents.gone/);
  assert.deepEqual([repo.read(builder), repo.read(scout)], ["old\nand mine\n", repo.at(ROOT).read(scout)]);
  repo.commit();
  repo.json(0, "init");
  assert.equal(repo.git("status", "--porcelain"), "");
  repo.json(0, "init", "--force");
  assert.equal(repo.read(builder), repo.at(ROOT).read(builder));
});

test("where the plugin is installed, init grants it the lanes, still adds one tracked file, and warns of a copy", (t) => {
  const repo = project(t, ADD);
  const settings = JSON.stringify({ enabledPlugins: { "lh@lean-harness": true } });
  repo.at(repo.home).write({ ".claude/settings.json": settings, ".copilot/settings.json": settings });
  assert.deepEqual(repo.at(".", { CLAUDECODE: "1" }).json(0, "init", "--dry-run").granted, []);
  assert.deepEqual(repo.json(0, "init", "--yes").granted, ["claude", "copilot"]);
  assert.equal(repo.git("status", "--porcelain", "-uall"), `?? ${CONFIG}`);
  assert.equal(repo.at(".", { CLAUDECODE: "1" }).json(0, "host").granted, true);
  assert.match(repo.lh("init", "--copy").stderr, /fires each hook twice/);
  assertError(repo.at(".", { CLAUDECODE: "1" }).lh("uninstall", "--repo"), 3, /Only a person/);
});

test("onboard takes a plain folder to a ready repository, and keeps what differs unless forced", (t) => {
  const repo = project(t);
  const folder = repo.at("../nöt yet");
  const builder = ".github/agents/builder.agent.md";
  folder.write({ ...scripts({ test: "node --test" }), ...ADD, [builder]: "mine" });
  const onboard = (...args: string[]) =>
    spawnSync(process.execPath, [join(ROOT, "scripts", "onboard.mjs"), "--no-npm-link", ...args], {
      cwd: repo.scratch,
      env: repo.env,
      encoding: "utf8",
    });
  assert.match(onboard("nöt yet", "--dry-run").stdout, /Would run: git init/);
  assert.deepEqual(readdirSync(folder.dir).sort(), [".github", "package.json", "src", "test"]);

  const { status, stdout } = onboard("nöt yet", "--yes");
  assert.equal(status, 0);
  assert.match(stdout, /kept your .github.agents.builder.agent.md.*npm test\) passes 1 test.*Next, in /s);
  assert.equal(folder.read(builder), "mine");
  assert.doesNotMatch(onboard("nöt yet", "--yes").stdout, /wrote|git init/);
  onboard("nöt yet", "--yes", "--force");
  assert.match(folder.read(builder), /You build one lane/);
  assertError(onboard(join("nöt yet", "src")), 2, /lies inside the repository/);
  assertError(onboard("nöt yet", "--forse"), 2, /Unknown option/);
});

test("help has examples, a typo gets a suggestion, and completion follows the commands", (t) => {
  const repo = project(t);
  assert.match(repo.lh("lane", "create", "--help").stdout, /Examples:\n {2}lh lane create --id api [^\n]*\n$/);
  assert.match(repo.lh("docter").stderr, /Did you mean doctor/);
  const after = (words: string) => repo.lh("completion", "--after", words).stdout.trim().split("\n");
  assert.ok(after("lh").includes("uninstall") && after("lh lane merge").includes("--abort"));
  assert.deepEqual([after("lh drive --host"), after("lh report --html")], [["claude", "copilot"], [""]]);
});

test("a grant is merged into the host's settings once, and lanes then run in parallel", (t) => {
  const repo = calc(t);
  const settings = ".claude/settings.local.json";
  repo.write({ [settings]: '{\n  // mine\n  "permissions": { "allow": ["Read"] }\n}\n' });
  const shells = { claude: { CLAUDECODE: "1" }, copilot: { COPILOT_CLI: "1" } };
  for (const [host, env] of Object.entries(shells)) {
    assert.equal(repo.at(".", env).json(0, "host").strategy, "checkout");
    assertError(repo.at(".", env).lh("init", "--grant", host), 3, /Only a person/);
    repo.json(0, "init", "--grant", host);
    repo.json(0, "init", "--grant", host);
    assert.deepEqual(repo.at(".", env).json(0, "host"), {
      host,
      strategy: "worktrees",
      folder: `${repo.dir}.lanes`,
      granted: true,
    });
  }
  assert.match(repo.read(settings), /\/\/ mine[\s\S]*"Read",\s*"Bash\(lh \*\)"\s*\]/);

  repo.write({ [settings]: "{ broken" });
  assertError(repo.lh("init", "--grant", "claude"), 2, /left alone/);
  assert.equal(repo.read(settings), "{ broken");
});

test("a plugin with no build uses the lh on PATH, or says once how to get one", (t) => {
  const repo = calc(t);
  const bin = join(repo.scratch, "plugin", "bin");
  cpSync(join(ROOT, "bin"), bin, { recursive: true });
  const unbuilt = (PATH: string, ...args: string[]) =>
    spawnSync(process.execPath, [join(bin, "lh"), ...args], { env: { PATH }, encoding: "utf8", input: "{}" });

  assert.match(unbuilt(bin + delimiter + join(ROOT, "bin"), "--version").stdout, /^\d+\.\d+/);
  assert.match(unbuilt(bin, "hook", "SessionStart").stdout, /npm link/);
  assert.deepEqual([unbuilt(bin, "hook", "PreToolUse").stdout, unbuilt(bin, "check").status], ["", 2]);
});

test("the demo refuses a red attempt and ends with a merged fix", () => {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", "tsx", "scripts/demo.ts"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  assert.equal(status, 0, stderr);
  assert.match(stderr, /build shares: refused[\s\S]*merge shares: done/);
  assert.match(stdout, /scripts, not models[\s\S]*333.34 333.33 333.33[\s\S]*--host claude/);
});
