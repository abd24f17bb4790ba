// Rules that many projects share. They only ever add to a project's own.
import type { InferOutput } from "valibot";
import type { Check, Config, Severity, sharedPolicySchema, TighterLimits } from "./config-schema.js";

export interface SharedPolicy extends InferOutput<typeof sharedPolicySchema> {
  source: string;
  commit: string;
  checks: Check[];
}

const STRICTEST_FIRST: readonly Severity[] = ["error", "warn", "off"];

function stricter(...severities: Severity[]): Severity {
  return STRICTEST_FIRST.find((severity) => severities.includes(severity)) ?? "off";
}

function named<Item extends { name: string }>(own: readonly Item[], shared: readonly Item[]): Item[] {
  const isTaken = ({ name }: Item): boolean => own.some((item) => item.name === name);
  return [...own, ...shared.map((item) => (isTaken(item) ? { ...item, name: `shared ${item.name}` } : item))];
}

export function withSharedChecks(own: readonly Check[], { checks }: SharedPolicy): Check[] {
  return named(own, checks);
}

export function withSharedRules(config: Config, { graph }: SharedPolicy): Config {
  return {
    ...config,
    graph: {
      cycles: stricter(config.graph.cycles, graph.cycles),
      unresolved: stricter(config.graph.unresolved, graph.unresolved),
      rules: named(config.graph.rules, graph.rules),
      ignore: config.graph.ignore,
    },
  };
}

export function tightest(own: Config["limits"], ...others: (TighterLimits | undefined)[]): Config["limits"] {
  const limits = { ...own };
  for (const [name, value] of others.flatMap((other) => Object.entries(other ?? {}) as [keyof TighterLimits, number][]))
    limits[name] = Math.min(limits[name] ?? value, value);
  return limits;
}
