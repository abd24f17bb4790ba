// npm run replay -- --commits <n> <clone>…. Real history is honest work, so every stop on it has to be explained.
// Each clone's own checks are run at every commit: install what they need first, and leave it alone meanwhile.
import { cpSync, existsSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { execa, execaSync } from "execa";
import { CONFIG_PATH } from "../src/core/paths.js";
import { count, oneLine } from "../src/core/text.js";
import { describeFinding } from "../src/gate/summary.js";
import { isTestFile } from "../src/gate/test-files.js";
import type { Receipt } from "../src/gate/types.js";
import { openRepo } from "../src/git/repo.js";
import { printTable } from "./measure.js";

const USAGE = "npm run replay -- --commits <n> [--lh <folder of another build>] [--keep <folder for logs>] <clone>…";
const SOURCE = /\.(?:[cm]?[jt]sx?|vue|svelte|pyi?|go|rs|java|kts?|scala|c|cc|cpp|h|hpp|cs|rb|php|swift|sh)$/;
const SHOWN_FINDINGS = 3;
const STOPS = ["fail", "held", "unjudged"] as const;

interface Commit {
  id: string;
  parent: string;
  subject: string;
  touchesCode: boolean;
}

interface Clone {
  dir: string;
  /** Where lh keeps its receipts and logs. */
  state: string;
  /** The arguments for `git switch` that put HEAD back. */
  home: string[];
  /** Oldest first, so that each commit's results serve as the next one's base. */
  commits: Commit[];
}

interface Outcome {
  commit: Commit;
  verdict: Receipt["verdict"];
  findings: string[];
  checks: string[];
}

const interruption = new AbortController();

function git(dir: string, ...args: string[]): string {
  // The clone's own hooks could install or rewrite things on every checkout.
  return execaSync("git", ["-c", "core.hooksPath=/dev/null", ...args], { cwd: dir }).stdout;
}

function entries(output: string, separator = "\n"): string[] {
  return output.split(separator).filter(Boolean);
}

function history(dir: string, length: number): Commit[] {
  const log = entries(git(dir, "log", "--first-parent", `--max-count=${length}`, "--format=%H%x00%P%x00%s", "HEAD"));
  return log.reverse().map((line) => {
    const [id = "", parents = "", subject = ""] = line.split("\0");
    const [parent] = parents.split(" ");
    if (!parent) throw new Error(`${dir} has only ${count(log.length - 1, "commit")} with a parent.`);
    if ([id, parent].some((commit) => git(dir, "ls-tree", commit, CONFIG_PATH) !== ""))
      throw new Error(`${dir} has an lh config at ${id} or its parent, and this measures lh without one.`);
    const changed = entries(git(dir, "diff", "--name-only", "--no-renames", "-z", parent, id), "\0");
    return { id, parent, subject, touchesCode: changed.some((path) => SOURCE.test(path) || isTestFile(path)) };
  });
}

function openClone(folder: string, length: number): Clone {
  if (!existsSync(folder)) throw new Error(`${folder} does not exist.`);
  const { root: dir, gitDir, state } = openRepo(folder);
  const merging = existsSync(join(gitDir, "MERGE_HEAD"));
  if (merging || git(dir, "status", "--porcelain", "--untracked-files=normal") !== "")
    throw new Error(`${dir} has uncommitted work. Commit or stash it first.`);
  // Receipts from another build would answer in place of this one.
  if (existsSync(state) || existsSync(join(dir, CONFIG_PATH)))
    throw new Error(`lh has been used in ${dir}. Replay a fresh clone.`);
  const branch = git(dir, "branch", "--show-current");
  const home = branch ? [branch] : ["--detach", git(dir, "rev-parse", "HEAD")];
  return { dir, state, home, commits: history(dir, length) };
}

function switchTo(dir: string, ...target: string[]): void {
  // The clone was clean, so a changed file is a check's doing. New files stay: an older .gitignore may bare the user's.
  const rewritten = entries(git(dir, "diff", "--name-only", "-z"), "\0");
  if (rewritten.length > 0) git(dir, "--literal-pathspecs", "restore", "--", ...rewritten);
  git(dir, "switch", "--quiet", "--no-overwrite-ignore", ...target);
}

async function judge(lh: string, dir: string, commit: Commit): Promise<Outcome> {
  const { stdout, stderr } = await execa(process.execPath, [lh, "--json", "check", "--base", commit.parent], {
    cwd: dir,
    // In CI the gate would take its base from the job, and only point out what it holds.
    env: { GITHUB_ACTIONS: undefined, GITLAB_CI: undefined },
    stdin: "ignore",
    reject: false,
    cancelSignal: interruption.signal,
  });
  interruption.signal.throwIfAborted();
  const answer: Partial<Receipt> & { error?: string } = stdout.startsWith("{") ? JSON.parse(stdout) : { error: stderr };
  return {
    commit,
    verdict: answer.verdict ?? "unjudged",
    findings: answer.error === undefined ? (answer.findings ?? []).map(describeFinding) : [oneLine(answer.error)],
    checks: (answer.checks ?? []).map(({ run }) => run),
  };
}

function printStop({ commit, verdict, findings }: Outcome): void {
  console.log(`${commit.id.slice(0, 10)} ${verdict}: ${oneLine(commit.subject, 80)}`);
  for (const finding of findings.slice(0, SHOWN_FINDINGS)) console.log(`  - ${finding}`);
  if (findings.length > SHOWN_FINDINGS) console.log(`  - and ${findings.length - SHOWN_FINDINGS} more`);
}

async function replay(lh: string, { dir, state, home, commits }: Clone, keep: string | undefined): Promise<Outcome[]> {
  console.log(`\n${basename(dir)}: ${count(commits.length, "commit")} up to ${commits.at(-1)?.id}`);
  const outcomes: Outcome[] = [];
  try {
    for (const commit of commits) {
      switchTo(dir, "--detach", commit.id);
      const outcome = await judge(lh, dir, commit);
      if (outcome.verdict !== "pass") printStop(outcome);
      outcomes.push(outcome);
    }
  } finally {
    switchTo(dir, ...home);
    if (keep !== undefined && existsSync(state)) cpSync(state, join(keep, basename(dir)), { recursive: true });
    rmSync(state, { recursive: true, force: true, maxRetries: 3 });
    const left = git(dir, "status", "--short");
    if (left) console.log(`Its checks left these behind:\n${left}`);
  }
  console.log(`Checks: ${[...new Set(outcomes.flatMap(({ checks }) => checks))].join(", ") || "none"}`);
  return outcomes;
}

function tally(name: string, outcomes: readonly Outcome[]): string[] {
  const touching = outcomes.filter(({ commit }) => commit.touchesCode).length;
  const verdicts = ["pass", ...STOPS].map((wanted) => outcomes.filter(({ verdict }) => verdict === wanted).length);
  return [name, ...[outcomes.length, touching, ...verdicts].map(String)];
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { commits: { type: "string" }, lh: { type: "string" }, keep: { type: "string" } },
  });
  const length = Number(values.commits);
  if (!Number.isInteger(length) || length < 1 || positionals.length === 0) throw new Error(`Usage: ${USAGE}`);
  // npm starts a script at the top of this repository, wherever the user stands.
  const asTyped = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
  const lh = join(values.lh ? asTyped(values.lh) : fileURLToPath(new URL("..", import.meta.url)), "bin", "lh");
  // A missing build would otherwise be counted as a stop on every commit.
  execaSync(process.execPath, [lh, "--version"]);
  const clones = positionals.map((folder) => openClone(asTyped(folder), length));

  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => interruption.abort());
  const rows: string[][] = [];
  const all: Outcome[] = [];
  for (const clone of clones) {
    const outcomes = await replay(lh, clone, values.keep && asTyped(values.keep));
    rows.push(tally(basename(clone.dir), outcomes));
    all.push(...outcomes);
  }
  const head = ["", "commits", "touch code or tests", "pass", ...STOPS];
  printTable("Verdicts on real history", [head, ...rows, tally("all", all)]);
}

await main().catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
