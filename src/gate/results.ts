// The result of one check on one tree. It is kept by content, so a base is run once however many lanes ask.
import { dirname, join } from "node:path";
import type { Check } from "../core/config-schema.js";
import { digest } from "../core/hash.js";
import { withLock } from "../core/lock.js";
import { readCached, writeRecord } from "../core/records.js";
import { currentContainment } from "../core/sandbox/containment.js";
import { VERSION } from "../core/version.js";
import { isMachineFault } from "./findings.js";
import { sweepLitter } from "./formats/litter.js";
import { cargoEnvironment, cargoFolder, isCargoProject, ownCodeEnvironment } from "./formats/own-code.js";
import { runCheck } from "./run-check.js";
import { type Bench, inScratch } from "./scratch.js";
import type { CheckResult } from "./types.js";

/** What this process has seen for itself, which even a forced check may trust. */
const witnessed = new Map<string, CheckResult>();

function paths({ repo, trusted }: Bench, check: Check, tree: string): { id: string; result: string; log: string } {
  // A test may need what a contained check is denied, so one kind of run does not answer for the other.
  const id = digest(
    VERSION,
    process.version,
    tree,
    check.run,
    check.match,
    check.report,
    check.policyFolder,
    !trusted && currentContainment() !== undefined,
  );
  // A shared check's output may quote its tests, so it goes where a worker cannot read it either.
  const logs = join(check.policyFolder === undefined ? repo.state : dirname(check.policyFolder), "logs");
  return { id, result: join(repo.state, "cache", "results", `${id}.json`), log: join(logs, `${id}.log`) };
}

export function keptResult(bench: Bench, check: Check, tree: string): CheckResult | undefined {
  const { id, result } = paths(bench, check, tree);
  return witnessed.get(id) ?? (bench.force ? undefined : readCached<CheckResult>(result, ["status", "tests", "lint"]));
}

export function keepResult(bench: Bench, check: Check, tree: string, result: CheckResult): void {
  // A timeout or a missing tool says more about the machine than about the tree.
  if (result.status !== "passed" && result.status !== "failed") return;
  if (
    result.status === "failed" &&
    [result.tail, ...result.tests.map(({ message = "" }) => message)].some(isMachineFault)
  )
    return;
  const { id, result: path } = paths(bench, check, tree);
  witnessed.set(id, result);
  writeRecord(path, result);
}

/** The checks that are running in place, and the reports of all that have. */
const inPlace = { running: 0, reports: new Set<string>() };

export async function runInPlace(bench: Bench, check: Check, tree: string): Promise<CheckResult> {
  const { repo, dir } = bench;
  const variables = { ...bench.variables, ...ownCodeEnvironment(dir, [repo.main]), ...cargoEnvironment(repo, dir) };
  for (const glob of check.report ?? []) inPlace.reports.add(glob);
  inPlace.running++;
  try {
    return await runCheck(check, dir, paths(bench, check, tree).log, variables);
  } finally {
    if (--inPlace.running === 0) sweepLitter(dir, tree, [...inPlace.reports]);
  }
}

export function runInScratch(bench: Bench, check: Check, tree: string): Promise<CheckResult> {
  if (!isCargoProject(bench.dir)) return runInClone(bench, check, tree, {});
  // Scratch copies share built dependencies. Each is filled after the last one's build, so what differs is newer.
  const variables = {
    CARGO_TARGET_DIR: cargoFolder(bench.repo, !bench.trusted && currentContainment() ? "contained" : "scratch"),
  };
  return withLock(bench.repo.state, "cargo", () => runInClone(bench, check, tree, variables));
}

/** The base may be run while the lane's own tests are, so it gets the other half of the lane's ports. */
function besideTheLane(variables: NodeJS.ProcessEnv = {}): NodeJS.ProcessEnv {
  const port = variables.LH_PORT && String(Number(variables.LH_PORT) + 5);
  return port ? { ...variables, LH_PORT: port, PORT: port } : variables;
}

function runInClone(bench: Bench, check: Check, tree: string, variables: NodeJS.ProcessEnv): Promise<CheckResult> {
  return inScratch(bench, tree, (dir) => {
    const own = ownCodeEnvironment(dir, [bench.dir, bench.repo.main]);
    return runCheck(
      check,
      dir,
      paths(bench, check, tree).log,
      {
        ...besideTheLane(bench.variables),
        ...own,
        ...variables,
      },
      bench.trusted,
    );
  });
}

/** For a tree that the work is compared with. */
export async function resultAt(bench: Bench, check: Check, tree: string): Promise<CheckResult> {
  const run = async (): Promise<CheckResult> => {
    const result = await runInScratch(bench, check, tree);
    keepResult(bench, check, tree, result);
    return result;
  };
  const kept = (): CheckResult | undefined => keptResult(bench, check, tree);
  return (
    kept() ?? withLock(bench.repo.state, `result-${paths(bench, check, tree).id.slice(0, 2)}`, () => kept() ?? run())
  );
}
