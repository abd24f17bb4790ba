// Registers this package's own folder with a host, which then runs it in place.
import { tmpdir } from "node:os";
import { LhError } from "../core/errors.js";
import { realPath } from "../core/files.js";
import { packagePath } from "../core/package.js";
import { findProgram, runProcess } from "../core/process.js";
import { gist } from "../core/text.js";
import { HOST_NAMES, HOST_TITLES, type HostName } from "../hosts/detect.js";
import { installCommands, registrationIn, removalCommands } from "../hosts/plugins.js";

const HOST_PATIENCE_MS = 120_000;

export function hostsOnPath(): HostName[] {
  return HOST_NAMES.filter((host) => findProgram(host));
}

export function hostsWithPlugin(): HostName[] {
  return HOST_NAMES.filter((host) => registrationIn(host).isEnabled);
}

export function packageFolder(): string {
  return realPath(packagePath());
}

/** Away from the project, whose own settings would otherwise have a say. */
export async function runHost(host: HostName, args: readonly string[]): Promise<string> {
  const options = { cwd: tmpdir(), env: process.env, timeoutMs: HOST_PATIENCE_MS };
  if (!findProgram(host))
    throw new LhError("usage", `${host} is not on PATH`, `Install ${HOST_TITLES[host]}, then run the command again`);
  const { exitCode, timedOut, output } = await runProcess([host, ...args], options);
  if (exitCode === 0) return output;
  const command = [host, ...args].join(" ");
  const why = timedOut ? "it did not end" : gist(output);
  throw new LhError("broken", `${command} failed: ${why}`, "Make that command work, then run this one again");
}

/** Says whether there was anything to do. */
export async function registerPlugin(host: HostName): Promise<boolean> {
  if (/[\\/](?:_npx|dlx)[\\/]/.test(packageFolder()))
    throw new LhError(
      "usage",
      "This lh is in npx's cache, where a host would lose it",
      "Install lean-harness, globally or in the project, then run lh install",
    );
  const commands = installCommands(registrationIn(host), packageFolder());
  for (const args of commands) await runHost(host, args);
  return commands.length > 0;
}

export async function unregisterPlugin(host: HostName): Promise<boolean> {
  const commands = removalCommands(registrationIn(host));
  for (const args of commands) await runHost(host, args);
  return commands.length > 0;
}

export const TWICE =
  "Copilot CLI has the plugin and this project has the copied layer, so it lists each agent and fires each hook twice";
export const ONCE = "Keep one: run lh uninstall copilot, or lh uninstall --repo and then lh init";
