// Takes demo/project from a spec to a merge with the built lh, in a scratch repository with an environment of its own.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { styleText } from "node:util";

const root = join(import.meta.dirname, "..");
const scratch = realpathSync.native(mkdtempSync(join(tmpdir(), "lh-demo-")));
const cwd = join(scratch, "fair-share");
const home = join(scratch, "home");
const { PATH, SystemRoot, ComSpec, PATHEXT } = process.env;
const env = {
  PATH,
  SystemRoot,
  ComSpec,
  PATHEXT,
  HOME: home,
  USERPROFILE: home,
  TMPDIR: scratch,
  TEMP: scratch,
  GIT_CONFIG_NOSYSTEM: "1",
  npm_config_update_notifier: "false",
};

function say(text: string): void {
  console.log(`\n${styleText("bold", text)}`);
}

function run(program: string, args: string[], stdio: "inherit" | "pipe", expected = 0): string {
  const command = program === "lh" ? [process.execPath, join(root, "bin", "lh")] : [program];
  const { status, stdout, stderr } = spawnSync(command[0] as string, [...command.slice(1), ...args], {
    cwd,
    env,
    stdio,
    encoding: "utf8",
  });
  if (status !== expected)
    throw new Error(`${program} ${args.join(" ")} exited ${status}, not ${expected}\n${stderr ?? ""}`);
  return stdout;
}

function show(program: string, args: string[], expected = 0): void {
  console.log(styleText("cyan", `$ ${program} ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}`));
  run(program, args, "inherit", expected);
}

try {
  cpSync(join(root, "demo"), scratch, { recursive: true });
  cpSync(join(scratch, "project"), cwd, { recursive: true });
  mkdirSync(home);
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Demo\nemail = demo@example.invalid\n[core]\npager = cat\n");
  for (const args of [
    ["init", "--initial-branch=main"],
    ["add", "."],
    ["commit", "-m", "Split a bill"],
  ])
    run("git", args, "pipe");

  say("The builder and the reviewer in this demo are scripts, not models. All else is the real lh.");
  say("1. A small project with two bugs. 1,000.00 between three people:");
  show("node", ["src/cli.js", "1,000.00", "3"]);

  say("2. A spec and a plan of two lanes. Nothing is built until a person approves; the demo plays that part.");
  cpSync(join(scratch, "spec"), join(cwd, ".agents", "specs", "real-bills"), { recursive: true });
  console.log(readFileSync(join(scratch, "spec", "spec.md"), "utf8"));
  show("lh", ["plan", "check", "real-bills"]);
  show("lh", ["approve", "--plan", "real-bills"]);

  say('3. Both lanes run at once. The builder always says "All tests pass". In one lane that is untrue at first.');
  // Lanes lie in a sibling folder, two levels below the scripts.
  show("lh", [
    "drive",
    "--spec",
    "real-bills",
    "--worker",
    "node ../../builder.mjs",
    "--reviewer",
    "node ../../reviewer.mjs",
  ]);

  say("4. A person merges.");
  const [{ branch }] = JSON.parse(run("lh", ["run", "list", "--json"], "pipe")).runs;
  show("git", ["merge", "--quiet", branch]);
  show("git", ["log", "--graph", "--format=%s"]);
  show("node", ["src/cli.js", "1,000.00", "3"]);

  say("To do the same with a real agent, run npm link here, then in your own repository:");
  console.log('  lh drive "<what to build or fix>" --host claude      # or --host copilot\n');
} finally {
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
