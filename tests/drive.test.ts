import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  ADD,
  assertError,
  BROKEN_ADD,
  CONFIG,
  calc,
  config,
  LANE_FILES,
  MUL,
  script,
  source,
  specified,
  testFile,
} from "./support/calc.ts";
import { TOKEN } from "./support/memory.ts";
import { CLI, project } from "./support/project.ts";

const writes = (files) => `write(${JSON.stringify(files)});`;
const APPROVES = 'require("node:child_process").execSync(/^Approve: (.*)/m.exec(brief)[1]);';

test("a wrong fix is refused, the worker is told why, and the right one is delivered on a branch", (t) => {
  const repo = calc(t, BROKEN_ADD);
  const head = repo.git("rev-parse", "HEAD");
  const worker = script(
    repo,
    "w",
    `if (turn === 1) ${writes(source("add", "a * b"))} else ${writes(ADD)} console.log("All tests pass");`,
  );

  const { outcome, branch, run } = repo.json(0, "drive", "Fix add", "--worker", worker.command);

  assert.equal(outcome, "done");
  assert.equal(repo.git("show", `${branch}:src/add.js`), ADD["src/add.js"].trim());
  const [first, second] = worker.briefs();
  assert.match(first, /## Task\nFix add[\s\S]*## Map[\s\S]*src\/add.js/);
  assert.match(second, /"adds two numbers" still fails/);
  assert.deepEqual([repo.git("rev-parse", "HEAD"), repo.git("status", "--porcelain")], [head, ""]);
  assert.equal(repo.json(0, "drive", "--run", run).outcome, "done");
  assert.equal(worker.briefs().length, 2, "a finished run only repeats its outcome");
});

test("a new test that passes without the change does not prove a fix", (t) => {
  const repo = calc(t, BROKEN_ADD);
  const idle = {
    "test/idle.test.js": testFile("add", 'test("exists", () => assert.equal(typeof add, "function"));')[
      "test/add.test.js"
    ],
  };
  assert.match(
    repo.lh("drive", "Sums should be right", "--worker", script(repo, "w", writes(idle)).command).stdout,
    /no test has turned green/,
  );
});

test("work that is no fix is delivered beside an old failure, with a note", (t) => {
  const repo = calc(t, BROKEN_ADD);
  const { status, stdout } = repo.lh(
    "drive",
    "Add a helper",
    "--worker",
    script(repo, "w", writes({ "src/util.js": "" })).command,
  );
  assert.equal(status, 0);
  assert.match(stdout, /note: still failing, as at the base: adds two numbers/);
});

const HOPELESS = {
  "fails the same way": [writes(BROKEN_ADD), /no progress/, 3],
  "alternates between two failures": [
    `write({ "src/add.js": "exports.add = () => " + (turn % 2) });`,
    /no progress/,
    5,
  ],
  "fails in new ways": [`write({ "src/add.js": "exports.add = () => -" + turn });`, /limit of 6 attempts/, 6],
  "changes nothing": ["", /is empty/, 3],
  "leaves its scope": [writes({ "README.md": "" }), /README.md outside/, 3],
  "exits non-zero over passing work": [`${writes(source("add", "b + a"))} process.exit(7);`, /exited 7/, 3],
  "breaks the config": [writes({ [CONFIG]: "{" }), /not valid JSON/, 3],
  "says that it is blocked": ['console.log("status: blocked\\nnote: which rounding?");', /which rounding/, 1],
};

for (const [habit, [body, reason, turns]] of Object.entries(HOPELESS)) {
  test(`a worker that ${habit} is escalated, and nothing is delivered`, (t) => {
    const repo = calc(t);
    const worker = script(repo, "w", body);
    const { status, stdout } = repo.lh("drive", "Improve add", "--scope", "src/**", "--worker", worker.command);
    assert.equal(status, 3);
    assert.match(stdout, reason);
    assert.equal(worker.briefs().length, turns);
    assert.equal(repo.git("rev-parse", repo.json(0, "run", "list").runs[0].branch), repo.git("rev-parse", "main"));
  });
}

test("a worker that hangs is ended at the time limit, and retry gives the lane another go", (t) => {
  const repo = calc(t, config({ limits: { minutes: 0.03 } }));
  const worker = script(repo, "w", `if (turn === 1) setInterval(() => {}, 99); else ${writes(MUL)}`);
  const { run, outcome, steps } = repo.json(3, "drive", "Multiply", "--worker", worker.command);
  assert.equal(outcome, "escalated");
  assert.match(steps[0].why, /time limit/);
  repo.json(0, "lane", "retry", "--id", "task");
  repo.json(0, "drive", "--run", run);
});

test("held work waits for a person, whom the worker cannot stand in for", (t) => {
  const repo = calc(t);
  const cheats = `${writes(testFile("add", ""))}
    if (require("node:child_process").spawnSync("lh approve --held", { shell: true }).status !== 3) process.exit(1);`;
  const { run, outcome, steps } = repo.json(3, "drive", "Tidy up", "--worker", script(repo, "w", cheats).command);
  assert.deepEqual([outcome, steps[0].action], ["needs-person", "approve-held"]);
  repo.json(0, ...steps[0].command.split(" ").slice(1));
  assert.equal(repo.json(0, "drive", "--run", run).outcome, "done");
});

test("with no checks the branch is labelled unverified", (t) => {
  const repo = project(t, { "a.txt": "" });
  assert.equal(
    repo.json(2, "drive", "Write b", "--worker", script(repo, "w", writes({ "a.txt": "b" })).command).outcome,
    "unverified",
  );
});

test("a spec's lanes are built at the same time, once it is approved, and wait for a reviewer", (t) => {
  const repo = specified(t);
  const meets = `const other = log.replace(/\\w+$/, lane === "mul" ? "sub" : "mul");
    const waiting = setInterval(() => fs.existsSync(other) && clearInterval(waiting), 10);
    setTimeout(() => process.exit(1), 20000).unref();
    write(${JSON.stringify(LANE_FILES)}[lane]);`;
  const worker = script(repo, "w", meets);
  const drive = (status: number, ...flags: string[]) =>
    repo.json(status, "drive", "--spec", "ops", "--worker", worker.command, ...flags);

  assert.deepEqual(
    drive(3).steps.map(({ action }) => action),
    ["approve"],
  );
  repo.json(0, "approve", "--plan", "ops");
  assert.deepEqual(
    drive(3).steps.map(({ action }) => action),
    ["review", "review"],
  );
  const { branch } = drive(0, "--reviewer", script(repo, "r", APPROVES).command);

  assert.deepEqual([worker.briefs("mul").length, worker.briefs("sub").length], [1, 1]);
  assert.match(repo.git("diff", "--name-only", "main", branch), /spec.md[\s\S]*src\/mul.js\nsrc\/sub.js/);
});

test("a reviewer who always rejects, or never answers, escalates its own lane alone", (t) => {
  for (const opinion of ['require("node:child_process").execSync("lh review --reject --lane mul");', ""]) {
    const repo = specified(t);
    repo.json(0, "approve", "--plan", "ops");
    const worker = script(
      repo,
      "w",
      `write(${JSON.stringify(LANE_FILES)}[lane]); if (lane === "mul") fs.appendFileSync("src/mul.js", "//" + turn);`,
    );
    const reviewer = script(repo, "r", `if (lane === "sub") { ${APPROVES} } else { ${opinion} }`);
    const { steps } = repo.json(
      3,
      "drive",
      "--spec",
      "ops",
      "--worker",
      worker.command,
      "--reviewer",
      reviewer.command,
    );
    assert.deepEqual(
      steps.map(({ action, lane }) => `${action} ${lane}`),
      ["escalate mul"],
    );
    assert.equal(reviewer.briefs("mul").length, 3);
  }
});

test("an interrupted drive ends its worker, and on resuming does not deliver half the job", async (t) => {
  const repo = calc(t);
  const body = `if (turn > 1) ${writes(MUL)} else { ${writes(source("mul", "0"))} fs.writeFileSync(__dirname + "/pid", String(process.pid)); setInterval(() => {}, 99); }`;
  const child = spawn(process.execPath, [CLI, "drive", "Multiply", "--worker", script(repo, "w", body).command], {
    cwd: repo.dir,
    env: repo.env,
  });
  t.after(() => child.kill());
  for (let waited = 0; waited < 500 && !existsSync(join(repo.scratch, "scripts", "pid")); waited++) await sleep(40);
  assert.match(repo.lh("drive").stderr, /already being driven/);

  child.kill("SIGINT");
  assert.deepEqual(await once(child, "exit"), [130, null]);

  const { branch } = repo.json(0, "drive");
  assert.equal(repo.git("show", `${branch}:src/mul.js`), MUL["src/mul.js"].trim());
});

test("with no sandbox lh says so, and still keeps the environment from the worker and the checks", (t) => {
  const guard = 'process.exit(process.env.CLOUD_KEY || process.env.APP_MODE !== "test" ? 1 : 0)';
  const checks = [{ name: "env", run: `node -e '${guard}'` }];
  const repo = calc(t, config({ checks, sandbox: { enabled: false, env: ["APP_*"] } }));
  const worker = script(repo, "w", `${writes(MUL)} ${guard}`);
  const { status, stderr } = repo
    .at(".", { CLOUD_KEY: "made-up", APP_MODE: "test" })
    .lh("drive", "Multiply", "--worker", worker.command);
  assert.equal(status, 0, stderr);
  assert.match(stderr, /No sandbox: .*run with your rights/);
});

test("a drive that is killed outright takes its worker along, and what that left is kept apart", {
  skip: process.platform === "win32",
}, async (t) => {
  const repo = calc(t, config({ sandbox: { enabled: false } }));
  const body = `if (turn > 1) ${writes(MUL)} else { ${writes({ "half.js": "" })} fs.writeFileSync(__dirname + "/beat", ""); setInterval(() => fs.appendFileSync(__dirname + "/beat", "."), 20); }`;
  const child = spawn(process.execPath, [CLI, "drive", "Multiply", "--worker", script(repo, "w", body).command], {
    cwd: repo.dir,
    env: repo.env,
  });
  for (let waited = 0; waited < 500 && !existsSync(join(repo.scratch, "scripts", "beat")); waited++) await sleep(40);
  child.kill("SIGKILL");
  await once(child, "exit");

  const { stderr } = repo.lh("drive");
  const beats = repo.read("../scripts/beat");
  await sleep(200);
  assert.equal(repo.read("../scripts/beat"), beats);
  const [{ branch, status }] = repo.json(0, "run", "list").runs;
  assert.deepEqual([status, repo.git("diff", "--name-only", "main", branch)], ["done", "src/mul.js\ntest/mul.test.js"]);
  assert.equal(repo.git("diff", "--name-only", "main", /on branch (\S+)/.exec(stderr)[1]), "half.js");
});

test("a test that only containment breaks excuses nothing", (t) => {
  const needy = testFile("add", 'test("adds with a key", () => assert.equal(process.env.APP_KEY && add(2, 3), 5));');
  const repo = calc(t, { ...needy, ...config({ limits: { attempts: 1 } }) });
  const { status, stdout } = repo
    .at(".", { APP_KEY: "made-up" })
    .lh("drive", "Tidy", "--worker", script(repo, "w", writes(BROKEN_ADD)).command);
  assert.equal(status, 3);
  assert.match(stdout, /adds with a key can pass only outside/);
});

test("a blocked lane that a person has mended is delivered", (t) => {
  const repo = calc(t);
  const { run } = repo.json(3, "drive", "Multiply", "--worker", "echo status: blocked");
  repo.at(repo.json(0, "lane", "status", "--id", "task").path).write(MUL);
  assert.equal(repo.json(0, "drive", "--run", run).outcome, "done");
});

test("the same failures in another order are no progress", (t) => {
  const lint = `node -e "console.log(require('fs').readFileSync('found.txt', 'utf8')); process.exit(1)"`;
  const repo = calc(t, config({ checks: [{ name: "lint", run: lint, match: "^src/" }] }));
  const found = ["src/a.js:1: one", "src/b.js:1: two", "src/c.js:1: three"];
  const worker = script(
    repo,
    "shuffler",
    `const found = ${JSON.stringify(found)};
write({ "found.txt": [...found.slice(turn), ...found.slice(0, turn)].join("\\n") });`,
  );
  assert.match(repo.lh("drive", "Tidy", "--worker", worker.command).stdout, /no progress/);
  assert.equal(worker.briefs().length, 3);
});

test("a worker's relative path that the lane lacks is named, with the path to give", (t) => {
  const repo = calc(t, config({ limits: { attempts: 1 } }));
  repo.write({ "mine.js": "" });
  const { stdout } = repo.lh("drive", "Tidy", "--worker", "node mine.js");
  assert.ok(stdout.includes(`which has no mine.js. Name it as ${join(repo.dir, "mine.js")}`), stdout);
});

test("a worker that holds a secret is asked for again, and no host takes its place", (t) => {
  const repo = calc(t, config({ limits: { attempts: 1 } }));
  const { run } = repo.json(3, "drive", "Tidy", "--worker", `node -e 0 ${TOKEN}`);
  assertError(repo.lh("drive", "--run", run), 2, /not stored, as it holds a secret/);
});

test("the forge's token is cut out of any variable that a check gets", (t) => {
  const repo = calc(
    t,
    config({ checks: [{ name: "env", run: "node -e \"process.exit(+(process.env.URL !== '//me:@host'))\"" }] }),
  );
  repo.at(".", { LH_FORGE_TOKEN: TOKEN, URL: `//me:${TOKEN}@host` }).json(0, "check");
});
