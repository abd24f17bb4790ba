import { existsSync } from "node:fs";
import { join } from "node:path";
import { gitFields } from "./git.js";
import { ask } from "./refs.js";
import { openRepo } from "./repo.js";

/** Tracked files, deleted or not, and the untracked ones that git does not ignore. */
export function visibleFiles(dir: string): string[] {
  return gitFields(dir, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
}

/** A folder that is ignored as a whole is one entry, ending in a slash. */
export function ignoredEntries(dir: string): string[] {
  return gitFields(dir, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
}

export function isSparse(dir: string): boolean {
  const hasRules = existsSync(join(openRepo(dir).gitDir, "info", "sparse-checkout"));
  return hasRules && ask(dir, ["config", "--type=bool", "core.sparseCheckout"]) === "true";
}
