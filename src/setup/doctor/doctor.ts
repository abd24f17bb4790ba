// Tries each part for real. One that breaks down is a finding, and the rest are still tried.
import { errorMessage, LhError } from "../../core/errors.js";
import { maskSecrets } from "../../core/secrets.js";
import type { Repo } from "../../git/repo.js";
import { type Diagnosis, fail } from "./diagnosis.js";
import { diagnoseMemory } from "./memory.js";

type Probe = (repo: Repo) => Diagnosis[] | Promise<Diagnosis[]>;

export interface Finding extends Omit<Diagnosis, "repair" | "status"> {
  name: string;
  status: Diagnosis["status"] | "fixed";
  /** --fix would see to it. */
  repairable?: true;
}

const PROBES: Record<string, Probe> = { memory: diagnoseMemory };

async function diagnose(probe: Probe, repo: Repo): Promise<Diagnosis[]> {
  try {
    return await probe(repo);
  } catch (error) {
    return [fail(errorMessage(error), error instanceof LhError ? error.hint : "Fix that, then run lh doctor")];
  }
}

export async function examine(repo: Repo, repairs: boolean): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [name, probe] of Object.entries(PROBES)) {
    let diagnoses = await diagnose(probe, repo);
    const repaired = repairs ? diagnoses.filter(({ repair }) => repair) : [];
    for (const { repair } of repaired) await repair?.();
    // A repair is believed only once the fault is gone.
    if (repaired.length > 0) diagnoses = await diagnose(probe, repo);
    for (const { detail } of repaired.filter((old) => diagnoses.every(({ detail }) => detail !== old.detail)))
      findings.push({ name, status: "fixed", detail });
    for (const { repair, detail, ...rest } of diagnoses)
      findings.push({ name, ...rest, detail: maskSecrets(detail), repairable: (repair && !repairs) || undefined });
  }
  return findings;
}
