// Runs that are killed and lanes that are raced for. The tests do a little of each, and the benchmark a lot.
import assert from "node:assert/strict";
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CLI, project } from "./project.ts";

const CONFIG = ".agents/harness.config.json";

/** An approved plan whose lanes each own one file. Its one check reports the criterion's test once the first is there. */
export function plannedLanes(t, lanes: { id: string; dependsOn?: string[] }[], parallel = lanes.length) {
  const checks = [{ name: "test", run: "cat src/*.tap && echo 1..$(cat src/*.tap | wc -l)" }];
  const repo = project(t, {
    [CONFIG]: JSON.stringify({ checks, review: "never", lanes: { parallel } }),
    "src/base.tap": "ok - base\n",
    ".agents/specs/work/spec.md": `---\nscope: ["src/**"]\n---\n${lanes.map(({ id }, at) => `- [ ] AC${at + 1}: It works. (test: lane ${id})\n`).join("")}`,
    ".agents/specs/work/plan.dag.json": JSON.stringify({
      lanes: lanes.map((lane, at) => ({ ...lane, scope: [`src/${lane.id}.tap`], criteria: [`AC${at + 1}`] })),
    }),
  });
  return { ...repo, run: repo.json(0, "approve", "--plan", "work").run };
}

/** It appends, so doing it twice would show. */
export const worker = (seconds: number, marker = ""): string =>
  `echo "ok - lane $LH_LANE" >> "src/$LH_LANE.tap"; sleep ${seconds} # ${marker}`;

function processes(): { pid: number; parent: number; command: string }[] {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" }).trim().split("\n");
  return rows.flatMap((row) => {
    const [, pid, parent, state, command] = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(row) ?? [];
    return pid && !state.startsWith("Z") ? { pid: Number(pid), parent: Number(parent), command } : [];
  });
}

/** With `gitToo`, the git that it is waiting for dies with it, as in a power cut. */
function kill(pid: number, gitToo: boolean): void {
  const victims = [pid];
  if (gitToo) {
    process.kill(pid, "SIGSTOP");
    const all = processes();
    for (const victim of victims)
      victims.push(
        ...all.filter(({ parent, command }) => parent === victim && /^\S*git\b/.test(command)).map((one) => one.pid),
      );
  }
  for (const victim of victims) {
    try {
      process.kill(victim, "SIGKILL");
    } catch {
      // It ended by itself meanwhile.
    }
  }
}

/** Drives four lanes, killing the drive after a random time again and again, at most so often. Returns how often. */
export async function driveThroughKills(
  t,
  random: () => number,
  mostKills: number,
  longestLifeMs: number,
): Promise<number> {
  const ids = ["a", "b", "c", "d"];
  const repo = plannedLanes(t, [{ id: "a" }, { id: "b" }, { id: "c" }, { id: "d", dependsOn: ["a"] }]);
  const args = [CLI, "drive", "--run", repo.run, "--worker", worker(0.1, repo.scratch), "--json"];
  let kills = 0;
  for (;;) {
    const child = spawn(process.execPath, args, { cwd: repo.dir, env: repo.env });
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (output += text));
    const [life, gitToo] = [50 + random() * longestLifeMs, random() < 0.5];
    const timer = setTimeout(() => kills < mostKills && child.exitCode === null && kill(child.pid, gitToo), life);
    const [code, signal] = await once(child, "close");
    clearTimeout(timer);
    if (signal === null) {
      assert.equal(code, 0, `after ${kills} kills:\n${output}`);
      break;
    }
    kills++;
  }

  const branch = `lh/${repo.run}`;
  for (const id of ids) assert.equal(repo.git("show", `${branch}:src/${id}.tap`), `ok - lane ${id}`);
  assert.deepEqual(repo.git("diff", "--name-only", "main", branch).split("\n"), [
    `.agents/runs/${repo.run}/journal.md`,
    ...ids.map((id) => `src/${id}.tap`),
  ]);
  const merges = repo.git("log", "--first-parent", "--format=%s", `main..${branch}`).split("\n");
  assert.deepEqual(merges.sort(), [...ids.map((id) => `Merge lane ${id}`), "Write up work"]);
  assertNoOrphans(repo);
  const left = () => processes().filter(({ command }) => command.includes(repo.scratch));
  for (let waited = 0; waited < 20 && left().length > 0; waited++) await sleep(50);
  assert.deepEqual(left(), []);
  assert.equal(repo.json(0, "run", "replay", "--run", repo.run).differing.length, 0);
  return kills;
}

function assertNoOrphans(repo): void {
  assert.equal(repo.git("worktree", "list").split("\n").length, 1);
  assert.equal(repo.git("branch", "--list", "lh/lane/*"), "");
  const folders = [`${repo.dir}.lanes`, join(repo.dir, ".git", "lh", "leases")].filter(existsSync);
  assert.deepEqual(
    folders.flatMap((folder) => readdirSync(folder)).filter((name) => !name.endsWith(".tmp")),
    [],
  );
  assert.equal(repo.git("status", "--porcelain"), "");
}

/** So many processes at once create a lane each, then all claim the same one, then each merges its own. */
export async function raceForLanes(t, count: number): Promise<void> {
  const repo = project(t, { [CONFIG]: JSON.stringify({ checks: [{ name: "ok", run: "git --version" }] }) });
  const lh = (...args: string[]): Promise<{ status: number; output: string }> =>
    new Promise((resolve) => {
      execFile(process.execPath, [CLI, ...args, "--json"], { cwd: repo.dir, env: repo.env }, (error, stdout, stderr) =>
        resolve({ status: Number(error?.code ?? 0), output: stdout || stderr }),
      );
    });
  const ids = Array.from({ length: count }, (_, at) => `lane${at}`);
  const results = await Promise.all(
    ids.map(async (id) => {
      const created = await lh("lane", "create", "--id", id, "--scope", `${id}.txt`);
      assert.equal(created.status, 0, created.output);
      repo.at(JSON.parse(created.output).path).write({ [`${id}.txt`]: id });
      return JSON.parse(created.output);
    }),
  );
  assert.equal(new Set(results.map(({ port }) => port)).size, count);
  const claims = await Promise.all(ids.map(() => lh("lane", "claim", "--id", "lane0")));
  assert.deepEqual(claims.map(({ status }) => status).sort(), [0, ...ids.slice(1).map(() => 1)]);
  for (const { status, output } of await Promise.all(ids.map((id) => lh("lane", "merge", "--id", id))))
    assert.equal(status, 0, output);
  for (const id of ids) assert.equal(repo.read(`${id}.txt`), id);
  assertNoOrphans(repo);
}

/** The same numbers from 0 to 1 for the same seed. */
export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}
