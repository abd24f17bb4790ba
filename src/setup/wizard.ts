// lh init's questions. Enter takes the recommended answer to each.
import { checkbox, confirm, input, select } from "@inquirer/prompts";
import { type Check, defineCheck } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { CONFIG_PATH } from "../core/paths.js";
import { HOST_TITLES, type HostName } from "../hosts/detect.js";
import type { Answers } from "./init.js";
import { hostsOnPath, hostsWithPlugin } from "./install.js";

const ON_STDERR = { output: process.stderr };

async function askChecks(detected: Check[]): Promise<Check[]> {
  if (detected.length > 0) {
    const choices = detected.map((check) => ({ name: check.run, value: check, checked: true }));
    return checkbox(
      { message: "Found these checks. Which must an agent's work pass?", choices, required: true },
      ON_STDERR,
    );
  }
  const run = (
    await input({ message: "Found no checks. Which command tests this project? (Enter: none)" }, ON_STDERR)
  ).trim();
  return run ? [defineCheck("test", run)] : [];
}

async function askHosts(recommended: readonly HostName[]): Promise<HostName[]> {
  const ready = hostsWithPlugin();
  const choices = [...new Set([...hostsOnPath(), ...recommended])].map((host) => ({
    name: `${HOST_TITLES[host]} (${ready.includes(host) ? "has the plugin" : "this also installs the plugin"})`,
    short: HOST_TITLES[host],
    value: host,
    checked: recommended.includes(host),
  }));
  if (choices.length === 0) return [];
  return checkbox({ message: "Which hosts may use lh and the lanes folder without asking?", choices }, ON_STDERR);
}

function askCommit(recommended: Answers["commit"], needsConfig: boolean): Promise<Answers["commit"]> {
  const choices = [
    { value: "config" as const, name: "The config", description: `One file, ${CONFIG_PATH}` },
    {
      value: "layer" as const,
      name: "The config and the agents",
      description: "Copies them into .github, for VS Code and for teammates without the plugin",
    },
    {
      value: "nothing" as const,
      name: "Nothing",
      description: "lh detects the checks each time",
      disabled: needsConfig && "(your choice of checks needs the config)",
    },
  ];
  return select({ message: "What should the project commit?", choices, default: recommended }, ON_STDERR);
}

async function askAll(recommended: Answers): Promise<Answers> {
  const checks = await askChecks(recommended.checks);
  const grant = await askHosts(recommended.grant);
  const commit = await askCommit(recommended.commit, checks.length !== recommended.checks.length);
  const whether = (message: string, answer: boolean): Promise<boolean> =>
    confirm({ message, default: answer }, ON_STDERR);
  const gitHook = await whether("Refuse your own pushes too, until they pass the gate?", recommended.gitHook);
  const context7 = await whether(
    "Add Context7, an online service for library docs, to .mcp.json?",
    recommended.context7,
  );
  const install = grant.filter((host) => !hostsWithPlugin().includes(host));
  return { checks, grant, install, commit, gitHook, context7 };
}

export async function runWizard(recommended: Answers): Promise<Answers> {
  try {
    return await askAll(recommended);
  } catch (error) {
    if (!(error instanceof Error && error.name === "ExitPromptError")) throw error;
    throw new LhError("usage", "Stopped, with nothing written", "To start again, run lh init");
  }
}
