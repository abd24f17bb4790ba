import { parseConfig } from "../core/config.js";
import type { Config } from "../core/config-schema.js";

export function memoryBudgets(config: string | undefined): Config["memory"] {
  try {
    return parseConfig(config).memory;
  } catch {
    // The gate reports a broken config.
    return parseConfig(undefined).memory;
  }
}
