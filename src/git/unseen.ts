// What a snapshot cannot see: files that git ignores, and edits inside a submodule.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { readText } from "../core/files.js";
import { digest } from "../core/hash.js";
import { gitFields, tryGit } from "./git.js";
import { ignoredEntries } from "./listing.js";
import type { Repo } from "./repo.js";
import { snapshot } from "./trees.js";

/** What git ignored in a folder before the work began. */
export interface IgnoredBaseline {
  paths: string[];
  /** The patterns of info/exclude. */
  excludes: string[];
}

export interface Unseen {
  path: string;
  /** "hidden" is ignored by a rule that no diff shows. */
  kind: "ignored" | "hidden" | "submodule" | "plugin";
  /** What is in it, so that a receipt lapses with it. */
  content?: string;
}

/** What tools and hosts leave behind, and make again. */
const REMADE =
  /(?:^|\/)(?:node_modules|__pycache__|\.[\w-]*cache|\.venv|\.tox|\.gradle|\.nyc_output|\.tap|\.turbo|\.hypothesis|\.claude|\.husky|\.idea|\.vscode|coverage|target|[^/]+\.egg-info)\/|(?:\.(?:log|pyc|tsbuildinfo)|(?:^|\/)(?:\.coverage|\.DS_Store|\.eslintcache|Cargo\.lock|package-lock\.json))$/;

/** A check may have made it, but so may an agent, to help a test pass. */
export function isBuildOutput(path: string): boolean {
  return /^(?:build|out)\/$|(?:^|\/)(?:dist|\.next)\/$/.test(path);
}

function ignoredPaths(dir: string): string[] {
  const paths = ignoredEntries(dir);
  // git also lists a folder whose files are all ignored one by one.
  return paths.filter((path, at) => !REMADE.test(path) && !(path.endsWith("/") && paths[at + 1]?.startsWith(path)));
}

export function ignoredBaseline(repo: Repo, dir: string): IgnoredBaseline {
  const excludes = (readText(join(dirname(repo.state), "info", "exclude")) ?? "").split(/\r?\n/);
  return {
    paths: ignoredPaths(dir),
    excludes: excludes.map((line) => line.trim()).filter((line) => /^[^#]/.test(line)),
  };
}

/** With no baseline, only what is suspect whoever put it there. */
export function findUnseen(dir: string, baseline: IgnoredBaseline | undefined): Unseen[] {
  const known = new Set(baseline?.paths);
  const paths = ignoredPaths(dir).filter((path) => !known.has(path));
  return [...(baseline ? classify(dir, paths, baseline) : []), ...ignoredPlugins(dir, paths), ...editedSubmodules(dir)];
}

function classify(dir: string, paths: readonly string[], baseline: IgnoredBaseline): Unseen[] {
  if (paths.length === 0) return [];
  // Four fields a path: the rule's file, its line, its pattern, and the path.
  const rules = tryGit(dir, ["check-ignore", "--stdin", "-z", "--verbose", "--non-matching"], {
    input: paths.map((path) => `${path}\0`).join(""),
  })
    .stdout.toString()
    .split("\0");
  const fresh = new Set(paths);
  return paths.map((path, at) => {
    const [source = "", , pattern = ""] = rules.slice(at * 4);
    const hidden = source.endsWith("info/exclude") ? !baseline.excludes.includes(pattern) : fresh.has(source);
    return { path, kind: hidden ? "hidden" : "ignored" };
  });
}

/** An ignored conftest.py takes part in every test run. */
function ignoredPlugins(dir: string, paths: readonly string[]): Unseen[] {
  const plugins = paths.filter((path) => /(?:^|\/)conftest\.py$/.test(path));
  return plugins.map((path) => ({ path, kind: "plugin", content: digest(readText(join(dir, path))) }));
}

function editedSubmodules(dir: string): Unseen[] {
  if (!existsSync(join(dir, ".gitmodules"))) return [];
  const entries = gitFields(dir, ["status", "--porcelain=v2", "-z", "--no-renames", "--ignore-submodules=none"]);
  // The third field is S, then a letter each for a new commit, edits and untracked files.
  const paths = entries.flatMap((entry) => /^1 .. S.(?:M.|.U) (?:\S+ ){5}(.*)/s.exec(entry)?.[1] ?? []);
  return paths.map((path) => ({ path, kind: "submodule", content: snapshot(join(dir, path)) }));
}
