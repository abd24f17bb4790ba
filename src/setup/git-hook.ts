// Adds lh to the pre-push hook, wherever git looks for that. It never sets core.hooksPath.
import { existsSync, lstatSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { LhError } from "../core/errors.js";
import { readBytes, readText, writeAtomic } from "../core/files.js";
import { packagePath } from "../core/package.js";
import { configuredHooksPath, hooksFolder } from "../git/hooks.js";
import type { Repo } from "../git/repo.js";
import { moveFile, shownPath, writeFile } from "./changes.js";
import {
  BLOCK,
  CHAINING_HOOK,
  hasBlock,
  isShellScript,
  LAUNCHER_NAME,
  launcherScript,
  NEW_HOOK,
  SET_ASIDE_NAME,
  withBlock,
} from "./hook-scripts.js";
import { joinHook } from "./shared-hook.js";

export interface PlannedHook {
  file: string;
  /** As it is shown: from the top of the checkout, when it lies there. */
  path: string;
  /** "joined" adds to the user's script; "chained" sets their hook aside and calls it. */
  action: "written" | "joined" | "chained" | "unchanged";
  content: string;
}

function usableHooksFolder(repo: Repo): string {
  const configured = configuredHooksPath(repo);
  const folder = hooksFolder(repo, configured);
  if (configured !== "" && statSync(folder, { throwIfNoEntry: false })?.isDirectory() !== false) return folder;
  const hint = "Point it at a folder or unset it, then run lh init --git-hook";
  throw new LhError("usage", `core.hooksPath is "${configured}", so git runs no hooks`, hint);
}

/** `needsMode` is whether it runs only if it is executable. */
export function findHook(repo: Repo): { file: string; needsMode: boolean } {
  const folder = usableHooksFolder(repo);
  // Husky rewrites its `_` folder at every install, and hands the scripts above it to sh.
  const husky = basename(folder) === "_" && /husky/.test(readBytes(join(folder, "h"))?.toString() ?? folder);
  return {
    file: join(husky ? dirname(folder) : folder, "pre-push"),
    needsMode: !husky && process.platform !== "win32",
  };
}

export function planHook(repo: Repo): PlannedHook {
  const { file, needsMode } = findHook(repo);
  const place = { file, path: shownPath(repo, file) };
  const entry = lstatSync(file, { throwIfNoEntry: false });
  if (entry === undefined) return { ...place, action: "written", content: NEW_HOOK };

  // Latin-1 carries any byte through unchanged.
  const present = readBytes(file)?.toString("latin1") ?? "";
  if (hasBlock(present)) return { ...place, action: "unchanged", content: present };
  const runs = !needsMode || (entry.mode & 0o100) !== 0;
  // A link's target may serve other hooks too, and a hook that is switched off must stay so.
  if (entry.isFile() && runs && isShellScript(present))
    return { ...place, action: "joined", content: withBlock(present) };

  const aside = join(dirname(file), SET_ASIDE_NAME);
  if (!lstatSync(aside, { throwIfNoEntry: false })) return { ...place, action: "chained", content: CHAINING_HOOK };
  const hint = "Remove the one that you no longer use, then run lh init --git-hook";
  throw new LhError("usage", `${file} cannot be set aside, because ${aside} exists`, hint);
}

export function launcherPath(repo: Repo): string {
  return join(repo.state, LAUNCHER_NAME);
}

/** Whether this clone has asked for the hook. */
export function hasLauncher(repo: Repo): boolean {
  return existsSync(launcherPath(repo));
}

export function writeLauncher(repo: Repo): void {
  const forShell = (path: string): string => path.split(sep).join("/");
  const launcher = launcherScript(forShell(process.execPath), forShell(packagePath("bin", "lh")));
  if (readText(launcherPath(repo)) !== launcher) writeAtomic(launcherPath(repo), launcher);
}

export function applyHook(repo: Repo, { file, action, content }: PlannedHook): void {
  writeLauncher(repo);
  if (action === "chained") moveFile(repo, "hook", file, join(dirname(file), SET_ASIDE_NAME));
  if (action !== "unchanged")
    writeFile(repo, { part: "hook", file, content: Buffer.from(content, "latin1"), added: BLOCK, mode: 0o755 });
  joinHook(repo, file);
}

export function describeHook({ path, action }: PlannedHook, dryRun = false): string {
  if (action === "unchanged") return `unchanged: ${path}`;
  const kept = action === "chained" ? `, which then runs your hook as ${SET_ASIDE_NAME}` : "";
  return `${dryRun ? "would add" : "added"} the gate to ${path}${kept}`;
}
