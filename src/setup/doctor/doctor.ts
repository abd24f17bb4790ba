// Tries each part for real. One that breaks down is a finding, and the rest are still tried.
import { errorMessage, LhError, systemHint } from "../../core/errors.js";
import { maskSecrets } from "../../core/secrets.js";
import type { Repo } from "../../git/repo.js";
import { type Diagnosis, fail, warn } from "./diagnosis.js";
import { diagnoseHostHooks, diagnosePrePush } from "./hooks.js";
import { diagnoseGrants, diagnoseHosts, diagnoseLayer } from "./hosts.js";
import { diagnoseLeftovers } from "./leftovers.js";
import { diagnoseGit, diagnoseGrammars, diagnoseNode, diagnosePath } from "./machine.js";
import { diagnoseMemory } from "./memory.js";
import { diagnoseChecks, diagnoseConfig, diagnoseRepository, diagnoseSandbox } from "./project.js";

type Probe = () => Diagnosis[] | Promise<Diagnosis[]>;

export interface Finding extends Omit<Diagnosis, "repair" | "status"> {
  name: string;
  status: Diagnosis["status"] | "fixed";
  /** --fix would see to it. */
  repairable?: true;
}

function probesFor(repo: Repo | undefined): Record<string, Probe> {
  const machine = {
    node: diagnoseNode,
    git: diagnoseGit,
    path: diagnosePath,
    grammars: diagnoseGrammars,
    hosts: () => diagnoseHosts(repo),
  };
  if (!repo)
    return {
      ...machine,
      repository: () => [warn("there is none here", "For the rest, run lh doctor in your project")],
    };
  const project = {
    repository: diagnoseRepository,
    config: diagnoseConfig,
    layer: diagnoseLayer,
    hooks: diagnoseHostHooks,
    "pre-push": diagnosePrePush,
    lanes: diagnoseGrants,
    sandbox: diagnoseSandbox,
    memory: diagnoseMemory,
    leftovers: diagnoseLeftovers,
    checks: diagnoseChecks,
  };
  return {
    ...machine,
    ...Object.fromEntries(Object.entries(project).map(([name, probe]) => [name, () => probe(repo)])),
  };
}

async function diagnose(probe: Probe): Promise<Diagnosis[]> {
  try {
    return await probe();
  } catch (error) {
    return [fail(errorMessage(error), error instanceof LhError ? error.hint : systemHint(error))];
  }
}

export async function* examine(repo: Repo | undefined, repairs: boolean): AsyncGenerator<Finding> {
  const said = new Set<string>();
  for (const [name, probe] of Object.entries(probesFor(repo))) {
    let diagnoses = await diagnose(probe);
    const repaired: Diagnosis[] = [];
    // A repair is believed only once the fault is gone, and may uncover the next one.
    const isUntried = ({ repair, detail }: Diagnosis): boolean =>
      !!repair && repaired.every((old) => old.detail !== detail);
    while (repairs && diagnoses.some(isUntried)) {
      const mending = diagnoses.filter(isUntried);
      repaired.push(...mending);
      diagnoses = await diagnose(async () => {
        for (const { repair } of mending) await repair?.();
        return probe();
      });
    }
    for (const { detail } of repaired.filter((old) => diagnoses.every(({ detail }) => detail !== old.detail)))
      yield { name, status: "fixed", detail };
    for (const { repair, detail, ...rest } of diagnoses) {
      // A broken config stops several probes, and is one fault.
      if (rest.status === "fail" && said.has(detail)) continue;
      said.add(detail);
      yield { name, ...rest, detail: maskSecrets(detail), repairable: (repair && !repairs) || undefined };
    }
  }
}
