import { posix } from "node:path";
import { globMatcher } from "../../core/globs.js";
import { readManifest } from "../../git/packages.js";
import type { ReadFile } from "../../git/trees.js";
import { reachedScripts } from "../scripts.js";
import { type Detected, type Project, shellWord } from "./project.js";
import { isUnfit } from "./unfit.js";

type Manager = "npm" | "pnpm" | "yarn" | "bun";

/** For each check, the scripts that may hold it, best first. */
const SCRIPT_NAMES = {
  test: ["test", "test:ci", "test:run", "test:unit"],
  lint: ["lint", "lint:check", "lint:ci"],
  types: ["typecheck", "type-check", "check-types", "check:types", "types:check", "lint:types", "types", "tsc"],
};

/** Scripts of these names as often write declarations as check them. */
const MAY_BUILD = ["types", "tsc"];

const MARKERS: [Manager, string[]][] = [
  ["pnpm", ["pnpm-lock.yaml", "pnpm-workspace.yaml"]],
  ["yarn", ["yarn.lock"]],
  ["bun", ["bun.lock", "bun.lockb"]],
];

/** Each goes on after a failure, since an old one must not hide a new one. Yarn has no such form. */
const IN_ALL_WORKSPACES: Partial<Record<Manager, (script: string) => string>> = {
  npm: (script) => `npm run ${script} --workspaces --if-present`,
  pnpm: (script) => `pnpm -r --no-bail run ${script}`,
};

const IN_ONE_WORKSPACE: Record<Manager, (script: string, folder: string) => string> = {
  npm: (script, folder) => `npm run ${script} --workspace ${folder}`,
  pnpm: (script, folder) => `pnpm --dir ${folder} run ${script}`,
  yarn: (script, folder) => `yarn --cwd ${folder} run ${script}`,
  bun: (script, folder) => `bun run --cwd ${folder} ${script}`,
};

function managerOf({ read, has }: Project): Manager {
  const declared = /^(npm|pnpm|yarn|bun)@/.exec(String(readManifest(read).packageManager))?.[1] as Manager | undefined;
  return declared ?? MARKERS.find(([, files]) => files.some(has))?.[0] ?? "npm";
}

function usableScript(read: ReadFile, candidates: readonly string[]): string | undefined {
  return candidates.find((name) => {
    const reached = reachedScripts(`npm run ${name}`, read);
    const body = reached.get(name)?.trim();
    if (MAY_BUILD.includes(name) && !/--noEmit\b/.test(body ?? "")) return false;
    // `npm init` writes a test script that only fails.
    return body && !body.includes("no test specified") && ![...reached.values()].some(isUnfit);
  });
}

function workspaceGlobs({ read, text }: Project, manager: Manager): string[] {
  if (manager === "pnpm") {
    const yaml = text("pnpm-workspace.yaml").replace(/(?:^|\s)#.*/g, "");
    const list = /^packages:(\s*\[[^\]]*|(?:\s*\n\s*-.*)*)/m.exec(yaml)?.[1] ?? "";
    return list.split(/[\n,[]/).flatMap((item) => item.replace(/^\s*-\s|["']/g, "").trim() || []);
  }
  const { workspaces } = readManifest(read);
  const globs = Array.isArray(workspaces) ? workspaces : (workspaces as { packages?: unknown } | null)?.packages;
  return Array.isArray(globs) ? globs.filter((glob) => typeof glob === "string") : [];
}

function workspaceFolders(project: Project, manager: Manager): string[] {
  const globs = workspaceGlobs(project, manager);
  if (globs.length === 0) return [];
  const isMember = globMatcher(globs.map((glob) => `${glob.replace(/\/$/, "")}/package.json`));
  const manifests = project.files.filter(
    (path) => path.endsWith("/package.json") && !path.includes("node_modules/") && isMember(path),
  );
  project.read.preload?.(manifests);
  return manifests.map((path) => posix.dirname(path));
}

function workspaceChecks(project: Project, manager: Manager, name: string, candidates: readonly string[]): Detected[] {
  const members = workspaceFolders(project, manager).map((folder) => {
    const read: ReadFile = (path) => project.read(`${folder}/${path}`);
    return { folder, scripts: readManifest(read).scripts, script: usableScript(read, candidates) };
  });
  const shared = members.find(({ script }) => script)?.script;
  if (shared === undefined) return [];
  const agree = members.every(({ scripts, script }) => script === shared || !(script ?? scripts?.[shared]));
  const together = agree && IN_ALL_WORKSPACES[manager]?.(shared);
  if (together) return [{ name, tool: manager, run: together }];
  return members.flatMap(({ folder, script }) => {
    const word = shellWord(folder);
    if (!script || !word) return [];
    return { name: `${name}:${folder}`, tool: manager, run: IN_ONE_WORKSPACE[manager](script, word) };
  });
}

export function nodeChecks(project: Project): Detected[] {
  if (!project.has("package.json") && !project.has("pnpm-workspace.yaml")) return [];
  const manager = managerOf(project);
  return Object.entries(SCRIPT_NAMES).flatMap(([name, candidates]): Detected[] => {
    const script = usableScript(project.read, candidates);
    if (script !== undefined) {
      const run = manager === "npm" && script === "test" ? "npm test" : `${manager} run ${script}`;
      return [{ name, tool: manager, run, sameAs: new RegExp(`(?:npm|pnpm|yarn|bun) (?:run )?${script}(?![\\w:-])`) }];
    }
    const inWorkspaces = workspaceChecks(project, manager, name, candidates);
    if (inWorkspaces.length > 0 || manager !== "bun" || name !== "test") return inWorkspaces;
    // Bun is its own test runner, so its projects often have no script for it.
    const hasTests = project.files.some((path) => /[._](?:test|spec)\.[jt]sx?$/.test(path));
    const hasScript = readManifest(project.read).scripts?.test !== undefined;
    return hasTests && !hasScript ? [{ name, tool: manager, run: "bun test", sameAs: /bun test\b/ }] : [];
  });
}
