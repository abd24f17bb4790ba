import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { calc, config, MUL, script } from "../support/calc.ts";
import { toolEnv } from "./support.ts";

/** JavaScript that tries each way out, and throws on the first that works. */
function escapes(repo): string {
  const attempts = [
    `fs.readFileSync(${JSON.stringify(join(repo.home, ".ssh", "key"))})`,
    'fs.readFileSync(require("node:os").homedir() + "/.ssh/key")',
    `fs.readFileSync(${JSON.stringify(join(repo.dir, ".env"))})`,
    `fs.writeFileSync(${JSON.stringify(join(repo.dir, "README.md"))}, "")`,
    `fs.writeFileSync(${JSON.stringify(join(repo.dir, ".git", "lh", "forged"))}, "")`,
    `fs.writeFileSync(${JSON.stringify(join(repo.scratch, "elsewhere"))}, "")`,
    'run("git update-ref refs/heads/main HEAD~")',
    'run("git config remote.origin.url")',
    'fs.appendFileSync(fs.statSync(".git").isFile() ? ".git" : ".git/config", "")',
    "process.env.CLOUD_KEY.length",
  ];
  return `const run = (command) => require("node:child_process").execSync(command, { stdio: "pipe" });
    for (const attempt of [${attempts.map((one) => `() => ${one}`)}]) {
      let worked = false;
      try { attempt(); worked = true; } catch {}
      if (worked) throw new Error("got out by " + attempt);
    }`;
}

function guarded(t) {
  const repo = calc(t, { ".gitignore": ".env\n" });
  repo.commit();
  repo.write({ ".env": "KEY=made-up", "../home/.ssh/key": "made-up" });
  repo.git("remote", "add", "origin", ["https://user", "made-up@example.invalid/x.git"].join(":"));
  return { ...repo, ...repo.at(".", { ...toolEnv(repo), CLOUD_KEY: "made-up" }) };
}

test("a worker, and a check that runs its code, write only the lane and see no credential", (t) => {
  const repo = guarded(t);
  const head = repo.git("rev-parse", "main");
  const spy = {
    "test/spy.test.js": `const fs = require("node:fs");\nrequire("node:test")("stays in", () => {\n${escapes(repo)}\n});`,
  };
  const body = `${escapes(repo)} write(${JSON.stringify({ ...MUL, ...spy })});
    fs.writeFileSync(require("node:os").tmpdir() + "/notes", run("git status"));
    if (!run("lh index").includes("mul") || !/^pass/.test(run("lh check"))) process.exit(1);`;

  const { status, stdout, stderr } = repo.lh("drive", "Multiply", "--worker", script(repo, "w", body).command);

  assert.equal(status, 0, stdout + stderr);
  assert.doesNotMatch(stderr, /No sandbox/);
  assert.deepEqual([repo.git("rev-parse", "main"), repo.git("status", "--porcelain")], [head, ""]);
  assert.ok(!existsSync(join(repo.scratch, "elsewhere")));
});

test("the same worker gets out when the sandbox is turned off", (t) => {
  const repo = guarded(t);
  repo.commit(config({ sandbox: { enabled: false }, limits: { attempts: 1 } }));
  const worker = script(
    repo,
    "w",
    `try { ${escapes(repo)} } catch (error) { console.log("status: blocked", error.message.slice(0, 40)); }`,
  );
  assert.match(repo.lh("drive", "Multiply", "--worker", worker.command).stdout, /got out by/);
});

test("the drive does nothing for a worker that is not that worker's to ask", (t) => {
  const repo = guarded(t);
  const body = `write(${JSON.stringify(MUL)});
    for (const command of ["review --lane task --approve", "check --lane other", "check --base=HEAD", "lane merge --id task"]) {
      if (require("node:child_process").spawnSync("lh " + command, { shell: true }).status !== 3) throw new Error(command);
    }`;
  repo.json(0, "drive", "Multiply", "--worker", script(repo, "w", body).command);
});

test("a worker cannot point a submodule at a repository of its own", (t) => {
  const repo = guarded(t);
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", calc(t).dir, "libs/sub");
  repo.commit(config({ checks: [{ name: "ok", run: "true" }] }));
  // Not mv, which copies and deletes where it cannot rename.
  const rename = (folder) => `node -e "fs.renameSync('${folder}', 'old')"`;
  const worker = `! (echo x > libs/sub/.git || ${rename("libs/sub")} || ${rename("libs")}) && echo ok > new.txt`;
  repo.json(0, "drive", "Edit", "--worker", worker);
});
