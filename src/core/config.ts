import { join } from "node:path";
import { type Config, configSchema } from "./config-schema.js";
import { LhError } from "./errors.js";
import { readText } from "./files.js";
import { parseJson } from "./json.js";
import { CONFIG_PATH } from "./paths.js";

/** No text gives the defaults. `commit` says where the text came from when that is not the working copy. */
export function parseConfig(text: string | undefined, commit?: string): Config {
  const { value, faults } = parseJson(configSchema, text ?? "");
  if (value) return value;
  const where = commit ? `${CONFIG_PATH} at the base (${commit.slice(0, 7)})` : CONFIG_PATH;
  const hint = commit
    ? "Commit a corrected file and start from that commit"
    : "Correct that file, then run the command again";
  throw new LhError("usage", `${where}: ${faults.join("; ")}`, hint);
}

/** Undefined where `parseConfig` would throw. */
export function soundConfig(text: string): Config | undefined {
  return parseJson(configSchema, text).value;
}

export function readConfigText(root: string): string | undefined {
  return readText(join(root, CONFIG_PATH));
}

export function readConfig(root: string): Config {
  return parseConfig(readConfigText(root));
}
