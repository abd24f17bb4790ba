import { join } from "node:path";
import { parseConfig, readConfigText } from "../core/config.js";
import type { Check } from "../core/config-schema.js";
import { listFolder, readText, writeAtomic } from "../core/files.js";
import { packagePath } from "../core/package.js";
import { CONFIG_PATH } from "../core/paths.js";
import { detectChecks } from "../gate/detect.js";
import { folderReader } from "../git/prepare.js";
import type { Repo } from "../git/repo.js";

export interface PlannedFile {
  path: string;
  content: string;
  /** "kept" is a file of the user's that differs from lh's. */
  action: "written" | "unchanged" | "kept";
}

const LAYER = [".github/agents", ".github/skills", ".github/prompts", ".github/instructions"];

function filesBelow(path: string): string[] {
  return path.endsWith(".md") ? [path] : listFolder(packagePath(path)).flatMap((name) => filesBelow(`${path}/${name}`));
}

export function detectedChecks(repo: Repo): Check[] {
  return detectChecks(folderReader(repo.root));
}

function configText(checks: readonly Check[]): string {
  // With no list, lh goes on detecting checks as the project gains them.
  const listed = checks.length > 0 ? checks.map(({ name, run }) => ({ name, run })) : undefined;
  return `${JSON.stringify({ version: 1, checks: listed }, null, 2)}\n`;
}

export function planInit(repo: Repo, checks: readonly Check[], { copy = false, force = false }): PlannedFile[] {
  if (!force) parseConfig(readConfigText(repo.root));
  const layer = (copy ? LAYER.flatMap(filesBelow) : []).map((path) => ({
    path,
    content: readText(packagePath(path)) ?? "",
  }));
  return [{ path: CONFIG_PATH, content: configText(checks) }, ...layer].map(({ path, content }) => {
    const present = readText(join(repo.root, path))?.replaceAll("\r\n", "\n");
    return {
      path,
      content,
      action: present === content ? "unchanged" : present === undefined || force ? "written" : "kept",
    };
  });
}

export function applyInit(repo: Repo, files: readonly PlannedFile[]): void {
  for (const { path, content, action } of files) if (action === "written") writeAtomic(join(repo.root, path), content);
}
