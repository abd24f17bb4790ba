import { spawn, spawnSync } from "node:child_process";
import { errorCode, LhError } from "../core/errors.js";
import { CONTAINMENT_VARIABLE } from "../core/sandbox/containment.js";

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
  timeoutMs?: number;
}

export interface GitResult {
  status: number;
  stdout: Buffer;
  stderr: string;
}

// Set inside git's own hooks, where they would point every command at the wrong worktree.
const LOCATION_VARIABLES = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];

export function withoutGitLocation(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !LOCATION_VARIABLES.includes(name)));
}

/** Whatever the user's config says. Each of these would otherwise change what lh is told, or what a merge does. */
const PINNED = [
  // A worker can write a hook into its lane, and it must not run when lh commits there.
  "core.hooksPath=/dev/null",
  "gc.auto=0",
  "color.ui=never",
  "log.showSignature=false",
  "status.showUntrackedFiles=normal",
  "clone.rejectShallow=false",
  "merge.verifySignatures=false",
  "pull.twohead=ort",
  "rerere.enabled=false",
];
const SETTINGS = ["--no-optional-locks", ...PINNED.flatMap((setting) => ["-c", setting])];
/** These write no ref and no index, so they set off no hook. */
const STARTS_NO_HOOK =
  /^(?:cat-file|check-\w+|commit-tree|config|diff-tree|for-each-ref|hash-object|log|ls-\w+|merge-(?:base|tree)|rev-\w+|status|symbolic-ref|var)$/;

const commandOf = (args: readonly string[]): string => args.find((arg) => /^[a-z][a-z-]*$/.test(arg)) ?? "";

const hooksByPlace = new Map<string, string[]>();

/** The names of the hooks that git 2.54 and later take from the config, whatever core.hooksPath says. */
export function hooksInConfig(cwd: string, env?: GitOptions["env"]): string[] {
  const place = env?.GIT_DIR ?? cwd;
  const list = (): string[] => {
    const { stdout } = tryGit(cwd, ["config", "--name-only", "--get-regexp", "^hook\\..+\\.command$"], { env });
    return String(stdout).match(/(?<=^hook\.).+(?=\.command$)/gm) ?? [];
  };
  const names = hooksByPlace.get(place) ?? list();
  hooksByPlace.set(place, names);
  return names;
}

/** The output of commands that were run ahead, until it is asked for. */
const ranAhead = new Map<string, Buffer>();

/** Runs a command that only reads, beside other work, for the next `gitBytes` that asks the same. */
export function runAhead(cwd: string, args: readonly string[]): Promise<void> {
  const env = withoutGitLocation(process.env);
  const child = spawn("git", [...SETTINGS, "-C", cwd, ...args], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
    windowsHide: true,
  });
  const chunks: Buffer[] = [];
  child.stdout?.on("data", (chunk: Buffer) => chunks.push(chunk));
  // If it fails, it is run again in its turn, and the failure is told then.
  return new Promise((done) =>
    child
      .on("error", () => done())
      .on("close", (status) => {
        if (status === 0) ranAhead.set([cwd, ...args].join("\0"), Buffer.concat(chunks));
        done();
      }),
  );
}

/** For commands whose exit code is an answer. */
export function tryGit(cwd: string, args: readonly string[], { input, env, timeoutMs }: GitOptions = {}): GitResult {
  const hooks = STARTS_NO_HOOK.test(commandOf(args)) ? [] : hooksInConfig(cwd, env);
  // Not by -c, which would cut a name at its first "=".
  const hooksOff = hooks.map((name) => `--config-env=hook.${name}.enabled=LH_FALSE`);
  const result = spawnSync("git", [...SETTINGS, ...hooksOff, "-C", cwd, ...args], {
    input,
    env: { ...withoutGitLocation(process.env), ...env, LH_FALSE: "false" },
    maxBuffer: Number.POSITIVE_INFINITY,
    timeout: timeoutMs,
    windowsHide: true,
    // Out of reach of the Ctrl-C that ends a drive, so that git finishes what it has begun.
    ...{ detached: process.platform !== "win32" && CONTAINMENT_VARIABLE in process.env },
  });
  if (errorCode(result.error) === "ENOENT") {
    throw new LhError("broken", "git is not on PATH", "Install git 2.38 or later, then run the command again");
  }
  return { status: result.status ?? 128, stdout: result.stdout, stderr: String(result.stderr ?? result.error).trim() };
}

export function gitFailure(cwd: string, args: readonly string[], { stderr }: GitResult): LhError {
  return new LhError(
    "broken",
    `git ${commandOf(args)} failed in ${cwd}: ${stderr}`,
    /cannot lock ref/.test(stderr)
      ? "If no git is running, delete the lock, which lh doctor finds, then run the command again"
      : "Fix that, then run the command again",
  );
}

export function gitBytes(cwd: string, args: readonly string[], options?: GitOptions): Buffer {
  const key = [cwd, ...args].join("\0");
  const early = ranAhead.get(key);
  if (early && ranAhead.delete(key)) return early;
  const result = tryGit(cwd, args, options);
  if (result.status !== 0) throw gitFailure(cwd, args, result);
  return result.stdout;
}

export function git(cwd: string, args: readonly string[], options?: GitOptions): string {
  return gitBytes(cwd, args, options).toString().trimEnd();
}

/** The fields of a command that was given -z. */
export function gitFields(cwd: string, args: readonly string[], options?: GitOptions): string[] {
  return gitBytes(cwd, args, options).toString().split("\0").slice(0, -1);
}

/** The hash that a repository uses, from a text that starts with one of its ids. */
export function hashOf(id: string): "sha1" | "sha256" {
  return /^[\da-f]{64}/.test(id) ? "sha256" : "sha1";
}
