// Starts checks and workers, and makes sure that nothing they started outlives them.
import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { type EventEmitter, once } from "node:events";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { LONGEST_LINE, outputKeeper } from "./output.js";
import { currentContainment, type Needs } from "./sandbox/containment.js";

export interface ProcessOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  input?: string;
  onLine?: (line: string, stream: "stdout" | "stderr") => void;
  /** Where a line is cut before `onLine` sees it. */
  longestLine?: number;
  /** Ends it early, as the time limit does. */
  signal?: AbortSignal;
  /** Under lh drive, what it needs beyond its own folder. Only lh itself has nothing withheld. */
  needs?: Needs | "nothing withheld";
}

export interface ProcessResult {
  /** 127 when the program was not found, as in a shell. */
  exitCode: number;
  timedOut: boolean;
  ms: number;
  /** Both streams, secrets masked. The middle of a very long output is left out. */
  output: string;
}

/** No config lets one through to a worker or a check. */
const FORGE_TOKENS = ["LH_FORGE_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"];

function withoutForgeToken(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // The same token may go by another name too, or be part of an address or a header.
  const tokens = FORGE_TOKENS.flatMap((name) => process.env[name] || []).filter(({ length }) => length >= 12);
  const kept = Object.entries(env).filter(
    ([name, value = ""]) => !FORGE_TOKENS.includes(name) && !tokens.includes(value),
  );
  return Object.fromEntries(
    kept.map(([name, value]) => [name, value && tokens.reduce((rest, token) => rest.replaceAll(token, ""), value)]),
  );
}

const GRACE_MS = 2000;
const WINDOWS = process.platform === "win32";
const running = new Set<number>();

/** Windows spells it Path. */
export function pathVariable(env: NodeJS.ProcessEnv): string {
  return Object.keys(env).find((name) => name.toUpperCase() === "PATH") ?? "PATH";
}

export function withOnPath(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  const name = pathVariable(env);
  return { ...env, [name]: [folder, env[name]].filter(Boolean).join(delimiter) };
}

export function findProgram(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders
    .flatMap((folder) => ["", ".cmd", ".exe"].map((ending) => join(folder, name + ending)))
    .find(existsSync);
}

function signalTree(pid: number, signal: NodeJS.Signals | 0): boolean {
  if (WINDOWS) return signal !== 0 && spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]).status === 0;
  try {
    return process.kill(-pid, signal);
  } catch {
    return false;
  }
}

async function endTree(pid: number): Promise<void> {
  if (!signalTree(pid, "SIGTERM")) return;
  for (let waited = 0; waited < GRACE_MS && signalTree(pid, 0); waited += 20) await sleep(20);
  signalTree(pid, "SIGKILL");
}

let interrupted = false;

// Children have process groups of their own, so the terminal's Ctrl-C does not reach them.
async function interrupt(signal: NodeJS.Signals): Promise<void> {
  interrupted = true;
  await Promise.all([...running].map(endTree));
  process.exit(128 + constants.signals[signal]);
}

export function endOnSignals(): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    if (!process.listeners(signal).includes(interrupt)) process.on(signal, interrupt);
  }
}

function readLines(
  child: Child,
  name: "stdout" | "stderr",
  onText: (text: string) => void,
  { onLine, longestLine = LONGEST_LINE }: ProcessOptions,
): void {
  const stream = child[name];
  let partial = "";
  stream?.setEncoding("utf8").on("data", (text: string) => {
    onText(text);
    if (!onLine) return;
    const lines = (partial + text).split(/\r?\n/);
    partial = (lines.pop() ?? "").slice(0, longestLine);
    // Copied, because a part of a string that is kept would keep the whole chunk alive.
    for (const line of lines) onLine(Buffer.from(line.slice(0, longestLine)).toString(), name);
  });
  stream?.on("end", () => partial && onLine?.(partial, name));
}

type Child = EventEmitter & Pick<ChildProcess, "pid" | "stdin" | "stdout" | "stderr">;

interface Started {
  child: Child;
  /** Called once all its processes have gone. */
  forget?(pid: number): void;
}

async function start(
  command: string | readonly string[],
  { cwd, env: wanted, needs = {} }: ProcessOptions,
): Promise<Started> {
  const containment = currentContainment();
  let env = withoutForgeToken(wanted);
  if (containment) {
    const [{ contain }, { spawnWatched, stopWatching }] = await Promise.all([
      import("./sandbox/contain.js"),
      import("./sandbox/reaper.js"),
    ]);
    const plain = typeof command === "string" ? ["/bin/sh", "-c", command] : command;
    const contained =
      needs === "nothing withheld" ? { command: plain, env } : contain(containment, plain, cwd, env, needs);
    env = contained.env;
    if (!WINDOWS) return { child: spawnWatched(contained.command, { cwd, env }), forget: stopWatching };
  }
  const options = { cwd, env, detached: !WINDOWS, windowsHide: true };
  if (typeof command === "string") return { child: spawn(command, { ...options, shell: true }) };
  // Only execa finds a program behind a Windows shim and quotes for it. A check is spared the time that it takes to load.
  const { execa } = await import("execa");
  const [file = "", ...args] = command;
  // Wrapped, because execa's child is also a promise of its result.
  return { child: execa(file, args, { ...options, extendEnv: false, buffer: false, reject: false }) };
}

/** A string runs in the system's shell; a list is a program and its arguments. */
export async function runProcess(command: string | readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  const { input = "", timeoutMs } = options;
  // Nothing new may start while the rest are being ended.
  if (interrupted) await sleep(2 * GRACE_MS);
  const { child, forget } = await start(command, options);
  const began = performance.now();
  const { pid } = child;
  if (pid === undefined) {
    child.on("error", () => {});
    return { exitCode: 127, timedOut: false, ms: 0, output: `${[command].flat()[0]} could not be started` };
  }
  // A child need not read its input.
  child.stdin?.on("error", () => {}).end(input);

  endOnSignals();
  running.add(pid);

  const output = outputKeeper();
  for (const name of ["stdout", "stderr"] as const) readLines(child, name, output.keep, options);

  let timedOut = false;
  const cutShort = async (): Promise<void> => {
    timedOut = true;
    await endTree(pid);
    // A child that left the group may still hold the pipes.
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
  };
  const timer = setTimeout(cutShort, timeoutMs);
  options.signal?.addEventListener("abort", cutShort);
  const [code] = await once(child, "close");
  const ms = Math.round(performance.now() - began);
  clearTimeout(timer);
  options.signal?.removeEventListener("abort", cutShort);
  // A sandbox leaves a dead process in the group until the system collects it, which is not worth waiting for.
  if (forget) signalTree(pid, "SIGKILL");
  else await endTree(pid);
  forget?.(pid);
  // What an interrupted child left behind is no result: wait here for the exit.
  if (interrupted) await sleep(2 * GRACE_MS);
  running.delete(pid);
  return { exitCode: code ?? 128, timedOut, ms, output: output.text() };
}
