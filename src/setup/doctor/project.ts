// The repository itself: whether lh can work in it, read its config and run its checks.
import { accessSync, constants, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { readConfig, readConfigText } from "../../core/config.js";
import type { Check } from "../../core/config-schema.js";
import { bestEffort } from "../../core/errors.js";
import { writeAtomic } from "../../core/files.js";
import { CONFIG_PATH } from "../../core/paths.js";
import { withSharedChecks } from "../../core/shared-policy.js";
import { count } from "../../core/text.js";
import { sandboxFault } from "../../drive/containment.js";
import { runInScratch } from "../../gate/results.js";
import { runCheck } from "../../gate/run-check.js";
import type { CheckResult } from "../../gate/types.js";
import { git } from "../../git/git.js";
import { findCommit } from "../../git/refs.js";
import type { Repo } from "../../git/repo.js";
import { sharedPolicy } from "../../git/shared-policy.js";
import { snapshot } from "../../git/trees.js";
import { lanesFolder } from "../../lanes/folder.js";
import { detectedChecks } from "../init.js";
import { type Diagnosis, fail, ok, warn } from "./diagnosis.js";

/** Long enough to see that a check starts. */
const PATIENCE_SECONDS = 60;

export function diagnoseRepository(repo: Repo): Diagnosis[] {
  git(repo.root, ["status", "--porcelain", "--untracked-files=no"]);
  const probe = join(repo.state, `probe-${process.pid}`);
  writeAtomic(probe, "");
  rmSync(probe);
  return [
    findCommit(repo.root, "HEAD")
      ? ok(repo.root)
      : warn("it has no commit for a run to start from", "Make the first commit"),
  ];
}

export function diagnoseConfig(repo: Repo): Diagnosis[] {
  const source = readConfig(repo.root).extends;
  if (source)
    return [ok(`${CONFIG_PATH}, with the shared policy at ${sharedPolicy(repo.main, source).commit.slice(0, 12)}`)];
  return [ok(readConfigText(repo.root) === undefined ? "none, so lh detects the checks" : CONFIG_PATH)];
}

function diagnoseResult(
  { name, run, timeoutSeconds, tolerance }: Check,
  { status, tail, tests, lint, gap }: CheckResult,
): Diagnosis {
  const what = `${name} (${run})`;
  if (status === "passed") return ok(`${what} passes${tests.length > 0 ? ` ${count(tests.length, "test")}` : ""}`);
  if (status === "missing")
    return fail(
      `${what} cannot start: ${tail}`,
      `Install the project's dependencies, or correct the command in ${CONFIG_PATH}`,
    );
  if (status === "timeout")
    return warn(
      `${what} was stopped after ${Math.min(timeoutSeconds, PATIENCE_SECONDS)} s`,
      `See that it ends by itself, within its timeoutSeconds of ${timeoutSeconds}`,
    );
  if (tolerance === "advisory") return warn(`${what} fails: ${tail}`, "It is advisory, so it blocks no work");
  const known = lint.length + tests.filter((test) => test.status === "fail").length;
  return known > 0 && gap === undefined && tests.every((test) => test.status !== "crash")
    ? warn(
        `${what} has ${count(known, "failure")}`,
        "The gate excuses those that were there before a change; lh check lists them",
      )
    : fail(
        `${what} fails: ${tail}`,
        "Make it pass: a failure that lh cannot name is never excused, so it would block all work",
      );
}

/** A lane, like the base that work is compared with, has only what git tracks and what set-up makes. */
async function diagnoseCopy(repo: Repo, check: Check): Promise<Diagnosis[]> {
  const base = findCommit(repo.root, "HEAD");
  if (base === undefined) return [];
  const bench = { repo, dir: repo.root, base, lanes: readConfig(repo.root).lanes, force: true };
  const { status, tail } = await runInScratch(bench, check, snapshot(repo.root));
  const fix = `Name the build that it needs in lanes.setup, or the ignored files in lanes.copy, in ${CONFIG_PATH}`;
  return status === "passed" || status === "timeout"
    ? []
    : [fail(`${check.name} fails in a fresh copy, such as a lane: ${tail}`, fix)];
}

export async function diagnoseChecks(repo: Repo): Promise<Diagnosis[]> {
  const config = readConfig(repo.root);
  const own = config.checks ?? detectedChecks(repo);
  const checks = config.extends ? withSharedChecks(own, sharedPolicy(repo.main, config.extends)) : own;
  if (checks.length === 0)
    return [warn("there are none, so no work can be verified", `List yours under "checks" in ${CONFIG_PATH}`)];
  const logs = mkdtempSync(join(tmpdir(), "lh-doctor-"));
  const diagnoses: Diagnosis[] = [];
  try {
    for (const check of checks) {
      const brief = { ...check, timeoutSeconds: Math.min(check.timeoutSeconds, PATIENCE_SECONDS) };
      const result = await runCheck(brief, repo.root, join(logs, "log"));
      diagnoses.push(diagnoseResult(check, result));
      if (result.status === "passed" && result.tests.length > 0) diagnoses.push(...(await diagnoseCopy(repo, brief)));
    }
    return diagnoses;
  } finally {
    rmSync(logs, { recursive: true, force: true });
  }
}

function canWrite(folder: string): boolean {
  return existsSync(folder)
    ? bestEffort(() => accessSync(folder, constants.W_OK) ?? true) === true
    : canWrite(dirname(folder));
}

export async function diagnoseSandbox(repo: Repo): Promise<Diagnosis[]> {
  if (!canWrite(lanesFolder(repo)))
    return [fail(`${lanesFolder(repo)} cannot be written`, `Name another folder as lanes.dir in ${CONFIG_PATH}`)];
  const fault = await sandboxFault(repo, readConfigText(repo.root));
  if (fault === undefined) return [ok("it lets a worker write its lane and not the repository")];
  const fix = !readConfig(repo.root).sandbox.enabled
    ? "Remove sandbox.enabled from the config"
    : process.platform === "linux"
      ? "Install bubblewrap, and see that this system allows user namespaces"
      : "Run lh drive outside any other sandbox; on Windows, in WSL 2";
  return [warn(`there is none (${fault}), so lh drive gives its agents no shell`, fix)];
}
