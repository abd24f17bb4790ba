import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Check } from "../core/config-schema.js";
import { writeAtomic } from "../core/files.js";
import { type ProcessResult, runProcess, withOnPath } from "../core/process.js";
import { gist } from "../core/text.js";
import { withoutGitLocation } from "../git/git.js";
import { formatsFor } from "./formats/all.js";
import { withEveryCargoTest } from "./formats/cargo-test.js";
import type { Format, Setting } from "./formats/format.js";
import { listen } from "./formats/listen.js";
import { preloadEnvironment } from "./formats/preloaded.js";
import { projectIn } from "./formats/project.js";
import { stepsOf } from "./formats/steps.js";
import { askVersions } from "./formats/versions.js";
import { workspaceEnvironment } from "./formats/workspaces.js";
import type { CheckResult } from "./types.js";

const COMMAND_NOT_FOUND = [127, 9009];
// What starts a tool may be there when the tool is not.
const TOOL_NOT_FOUND =
  /python[\w.]*: No module named \S+$|^error: no such command: |^error: Failed to spawn: |^make.*\] Error 127$|npx canceled due to missing packages|could not determine executable to run/m;
const MOST_REFUSALS = 2;

function statusOf({ timedOut, exitCode }: ProcessResult, ending: string): CheckResult["status"] {
  if (timedOut) return "timeout";
  if (exitCode === 0) return "passed";
  return COMMAND_NOT_FOUND.includes(exitCode) || TOOL_NOT_FOUND.test(ending) ? "missing" : "failed";
}

/** Through two pipes, the order of a tool's lines would be lost. */
function withOneStream(command: string): string {
  return process.platform === "win32" ? `(${command}) 2>&1` : `exec 2>&1; ${command}`;
}

function reportingEnvironment(
  check: Check,
  base: NodeJS.ProcessEnv,
  setting: Setting,
  refusals: ReadonlyMap<Format, number>,
): NodeJS.ProcessEnv {
  // A check runs the agent's code, so it is as much a worker as the agent is.
  // Under another node:test run, the inherited context would make this one report to that.
  const env = {
    ...base,
    LH_WORKER: "check",
    LH_POLICY_DIR: check.policyFolder,
    NODE_TEST_CONTEXT: undefined,
    LH_NODE_OPTIONS: undefined,
  };
  Object.assign(env, { LH_REPORTS: setting.reports, LH_OWN_REPORTERS: check.report && "1" }, preloadEnvironment(env));
  for (const [format, count] of refusals) Object.assign(env, format.environment?.(env, setting, count));
  return env;
}

/** Runs one check in a folder and writes its output to `log`. */
export async function runCheck(
  check: Check,
  dir: string,
  log: string,
  variables: NodeJS.ProcessEnv = {},
  trusted = false,
): Promise<CheckResult> {
  const scratch = mkdtempSync(join(tmpdir(), "lh-reports-"));
  // As in a package script, the project's own tools come first.
  const python = process.env.VIRTUAL_ENV ? [] : [join(dir, ".venv", process.platform === "win32" ? "Scripts" : "bin")];
  const tools = [...python.filter(existsSync), join(dir, "node_modules", ".bin")];
  const base = tools.reduce<NodeJS.ProcessEnv>(withOnPath, {
    ...withoutGitLocation(process.env),
    ...workspaceEnvironment(dir),
    ...variables,
  });
  const project = projectIn(dir);
  const steps = stepsOf(check.run, project.read);
  const formats = formatsFor(check);
  const refusals = new Map(formats.map((format) => [format, 0]));
  const versions = askVersions(formats, steps, dir, base);

  const built = variables.CARGO_TARGET_DIR ? [variables.CARGO_TARGET_DIR] : [];
  for (const folder of built) mkdirSync(folder, { recursive: true });

  const attempt = async (): Promise<CheckResult> => {
    const setting = { project, steps, reports: mkdtempSync(join(scratch, "run-")) };
    const listener = listen(formats, setting);
    const result = await runProcess(withOneStream(withEveryCargoTest(check.run)), {
      cwd: dir,
      env: reportingEnvironment(check, base, setting, refusals),
      timeoutMs: check.timeoutSeconds * 1000,
      onLine: listener.line,
      needs: trusted
        ? "nothing withheld"
        : { writable: [setting.reports, ...built], readable: check.policyFolder ? [check.policyFolder] : [] },
    });
    for (const [format, count] of refusals) {
      if (count >= MOST_REFUSALS || !format.refusal || !result.output.includes(format.refusal)) continue;
      refusals.set(format, count + 1);
      return attempt();
    }

    writeAtomic(log, result.output);
    const { exitCode, ms } = result;
    const ending = result.output.trimEnd().slice(-1900).replaceAll(dir, ".");
    const tail = /[\0\ufffd]/.test(ending.slice(-300)) ? "(binary output)" : gist(ending);
    const status = statusOf(result, ending);
    const account = await listener.finish(exitCode !== 0);
    return { status, exitCode, ms, log, tail, ...account, versions: { ...(await versions), ...account.versions } };
  };

  try {
    return await attempt();
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
