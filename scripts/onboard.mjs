// Takes a repository from nothing to ready, from this checkout. Plain JavaScript, since it runs before any install.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";

const USAGE = "node scripts/onboard.mjs <repo> [--yes] [--force] [--dry-run] [--no-npm-link]";
const CHECKOUT = dirname(import.meta.dirname);
const PASSED_ON = ["yes", "force", "dry-run"];

function stop(cause, hint) {
  console.error(`error: ${cause}\nhint: ${hint}`);
  process.exit(2);
}

function readArguments() {
  const options = Object.fromEntries([...PASSED_ON, "no-npm-link", "help"].map((name) => [name, { type: "boolean" }]));
  try {
    return parseArgs({ options, allowPositionals: true });
  } catch (error) {
    return stop(error.message.split(". ")[0], `Run ${USAGE}`);
  }
}

const { values: flags, positionals } = readArguments();
if (flags.help) {
  console.log(`Usage: ${USAGE}`);
  process.exit(0);
}
if (positionals.length !== 1) stop("Name one folder to set up", `Run ${USAGE}`);
const repo = resolve(positionals[0]);
if (statSync(repo, { throwIfNoEntry: false })?.isFile()) stop(`${repo} is a file`, "Name the project's folder");

// On Windows npm is a script that only a shell can start.
const npm = (command) => spawnSync(`npm ${command}`, { cwd: CHECKOUT, shell: true, stdio: "inherit" }).status === 0;
const git = (...args) => spawnSync("git", args, { cwd: repo, encoding: "utf8" });
const lh = (...args) =>
  spawnSync(process.execPath, [join(CHECKOUT, "bin", "lh"), ...args], { cwd: repo, stdio: "inherit" }).status ?? 2;

/** Does it, or under --dry-run only says so. */
function step(what, act) {
  console.log(`\n${flags["dry-run"] ? "Would run" : "Running"}: ${what}`);
  return flags["dry-run"] || act();
}

const isBuilt = () => existsSync(join(CHECKOUT, "dist", "cli.cjs"));
if (spawnSync("git", ["--version"]).error) stop("git is not on PATH", "Install git 2.38 or later, then run this again");
const top = existsSync(repo) ? git("rev-parse", "--show-toplevel").stdout.trim() : "";
if (top && realpathSync.native(top) !== realpathSync.native(repo))
  stop(`${repo} lies inside the repository ${top}`, "Name that one, or first make this folder its own with git init");

if (!isBuilt() && !step("npm ci", () => npm("ci --no-audit --no-fund")))
  stop("npm ci failed", `Make it work in ${CHECKOUT}, then run this again`);
if (!top) {
  step("git init", () => {
    mkdirSync(repo, { recursive: true });
    const { status, stderr } = git("init", "--quiet");
    if (status !== 0) stop(`git init failed: ${stderr.trim()}`, "Fix that, then run this again");
  });
}
// The build is there, and making it again would pull it from under any lh that is running.
const isLinked = !flags["no-npm-link"] && step("npm link", () => npm("link --ignore-scripts --no-audit --no-fund"));

const init = ["init", "--copy", ...PASSED_ON.filter((name) => flags[name]).map((name) => `--${name}`)];
step("lh init --copy", () => true);
const status = isBuilt() && (top || !flags["dry-run"]) ? lh(...init) : 0;
if (status !== 0) process.exit(status);
const isWell = step("lh doctor", () => lh("doctor") === 0);

const next = [
  !isLinked && `Put lh on PATH: npm link in ${CHECKOUT}, or add ${join(CHECKOUT, "bin")} to PATH`,
  !isWell && "Put right what lh doctor found",
  "Commit .agents and .github",
  "For Claude Code, which reads no copy: lh install claude",
  "In your host, type: @conductor <a task>",
].filter(Boolean);
console.log(
  flags["dry-run"]
    ? "\nNothing was changed."
    : `\nNext, in ${repo}:\n${next.map((line, at) => `${at + 1}. ${line}`).join("\n")}`,
);
