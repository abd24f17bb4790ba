// The markdown layer, as a copy in the project. A committed list of digests tells an old copy from an edited one.
import { existsSync } from "node:fs";
import { join } from "node:path";
import * as v from "valibot";
import { listFolder, readBytes, readText } from "../core/files.js";
import { parseJson } from "../core/json.js";
import { packagePath } from "../core/package.js";
import { COPIED_PATH } from "../core/paths.js";
import { FORMAT } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import { contentDigest } from "./changes.js";
import type { PlannedFile } from "./planned-file.js";

const FOLDERS = [".github/agents", ".github/skills", ".github/prompts", ".github/instructions"];
const HOOKS_PATH = ".github/hooks/lean-harness.json";
/** The list is anybody's to edit, and must not lead lh to remove a file elsewhere. */
const LAYER_PATH = /^\.github\/(?:agents|skills|prompts|instructions|hooks)(?:\/\w[\w.-]*)+$/;

function filesBelow(path: string): string[] {
  return path.endsWith(".md") ? [path] : listFolder(packagePath(path)).flatMap((name) => filesBelow(`${path}/${name}`));
}

/** The plugin's hooks, calling the lh on PATH. The one that puts it there has no use then. */
function projectHooks(): string {
  const plugin: { hooks: Record<string, object[]> } = JSON.parse(readText(packagePath("hooks", "hooks.json")) ?? "");
  const hooks = Object.entries(plugin.hooks).map(([event, entries]) => [
    event,
    entries.filter((entry) => !JSON.stringify(entry).includes("ShellPath")),
  ]);
  return `${JSON.stringify({ hooks: Object.fromEntries(hooks) }, null, 2).replace(/node \\"\S+\\"/g, "lh")}\n`;
}

function shippedFiles(): Map<string, Buffer | undefined> {
  const copies = FOLDERS.flatMap(filesBelow).map((path) => [path, readBytes(packagePath(path))] as const);
  return new Map([...copies, [HOOKS_PATH, Buffer.from(projectHooks())]]);
}

export function hasCopy(repo: Repo): boolean {
  return existsSync(join(repo.root, COPIED_PATH));
}

/** A list that cannot be read vouches for nothing, so every file that differs is then kept. */
function copiedDigests(repo: Repo): Record<string, string> {
  const schema = v.object({ files: v.record(v.string(), v.string()) });
  return parseJson(schema, readText(join(repo.root, COPIED_PATH)) ?? "").value?.files ?? {};
}

export function planLayer(repo: Repo, force: boolean): PlannedFile[] {
  const [shipped, copied] = [shippedFiles(), copiedDigests(repo)];
  const paths = new Set([...shipped.keys(), ...Object.keys(copied).filter((path) => LAYER_PATH.test(path))]);
  const files = [...paths].sort().flatMap((path): PlannedFile[] => {
    const [content, present] = [shipped.get(path), readBytes(join(repo.root, path))];
    const file = { part: "layer", path, content } as const;
    if (contentDigest(present) === contentDigest(content)) return content ? [{ ...file, action: "unchanged" }] : [];
    const isLhs = present === undefined || contentDigest(present) === copied[path];
    if (!isLhs && !(force && content)) return [{ ...file, action: "kept" }];
    return [{ ...file, action: content ? "written" : "removed" }];
  });

  const digests = files.flatMap(({ path, content, action }) =>
    content ? [[path, action === "kept" ? copied[path] : contentDigest(content)]] : [],
  );
  const content = Buffer.from(`${JSON.stringify({ v: FORMAT, files: Object.fromEntries(digests) }, null, 2)}\n`);
  const isCurrent = JSON.stringify(copied) === JSON.stringify(Object.fromEntries(digests)) && hasCopy(repo);
  return [...files, { part: "layer", path: COPIED_PATH, content, action: isCurrent ? "unchanged" : "written" }];
}
