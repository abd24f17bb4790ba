import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build } from "esbuild";
import { project, ROOT } from "./support/project.ts";

const FILES = execFileSync("git", ["ls-files", "-co", "--exclude-standard"], { cwd: ROOT, encoding: "utf8" })
  .split("\n")
  .filter((path) => path && existsSync(join(ROOT, path)));

function copyOfProject(t) {
  const copy = project(t);
  for (const path of FILES) cpSync(join(ROOT, path), join(copy.dir, path));
  return copy;
}

function validateWith(t, edits: Record<string, (text: string) => string>) {
  const copy = copyOfProject(t);
  for (const [path, edit] of Object.entries(edits)) copy.write({ [path]: edit(copy.read(path)) });
  const args = [join(ROOT, "node_modules/tsx/dist/cli.mjs"), join(ROOT, "scripts/validate.ts")];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: copy.dir, encoding: "utf8" });
  assert.equal(status, 1, stderr);
  return stderr;
}

test("validate names each kind of fault", (t) => {
  const faults = validateWith(t, {
    "plugin.json": (text) => text.replace(/"version": "/, '"version": "9'),
    "hooks/hooks.json": (text) => text.replace(" || exit 0", ""),
    "schema/config.schema.json": () => "{}",
    ".github/agents/scout.agent.md": (text) => text.replace("description: ", "description: ["),
    ".github/agents/builder.agent.md": (text) => `${text.replace("tools:", "model: haiku\ntools:")}Ask lh:wizard.\n`,
    "docs/install.md": (text) => `${text}[more](gate.md#no-such-part)\n`,
    "README.md": (text) => `${text}\nRun \`lh lane explode\`, then \`lh check --fast\`. ghp_${"a1B2".repeat(9)}\n`,
  });
  const expected = [
    /differ in version/,
    /must end with \|\| exit 0/,
    /schema.json is out of date/,
    /scout.agent.md: bad front matter/,
    /model: unknown key/,
    /lh:wizard/,
    /explode is not a command/,
    /--fast is not/,
    /no-such-part\) leads nowhere/,
    /README.md seems to hold a secret/,
  ];
  for (const fault of expected) assert.match(faults, fault);
});

test("validate keeps the config reference in step with the schema", (t) => {
  const faults = validateWith(t, { "docs/config.md": (text) => text.replace("`lanes.port`", "`lanes.ports`") });
  assert.match(faults, /lacks lanes.port\n.*lanes.ports is not a key/);
});

test("validate enforces the token budgets", (t) => {
  const padding = " word".repeat(2000);
  const faults = validateWith(t, {
    ".github/skills/fast-track/SKILL.md": (text) => text + padding,
    ".github/agents/scout.agent.md": (text) => text.replace("description:", `description:${padding}`),
  });
  assert.equal(faults.match(/over budget/g).length, 3);
});

test("this project's own rules pass, and refuse an import that points up the layers", (t) => {
  const copy = copyOfProject(t);
  assert.deepEqual(copy.json(0, "graph", "--severity", "warn").violations, []);
  copy.write({ "src/core/up.ts": 'import type { Repo } from "../git/repo.js";\n' });
  assert.deepEqual(copy.json(1, "graph").violations[0].files, ["src/core/up.ts", "src/git/repo.ts"]);
});

test("the benchmarks and scripts, which tsc leaves out, import only what exists", async () => {
  const entryPoints = ["bench/*.ts", "scripts/*.ts"];
  const options = { bundle: true, write: false, packages: "external", format: "esm", platform: "node" } as const;
  const built = build({ ...options, entryPoints, absWorkingDir: ROOT, outdir: "unused", logLevel: "silent" });
  assert.deepEqual((await built).errors, []);
});
