// Makes a fresh checkout ready to test. It never shares installed packages with another: through a link, tests
// would resolve the other checkout's workspace code, and writes would reach it.
import { constants, cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { pathWithin, readText, realPath } from "../core/files.js";
import { globMatcher } from "../core/globs.js";
import { digest } from "../core/hash.js";
import { runProcess } from "../core/process.js";
import { oneLine } from "../core/text.js";
import { git, gitFields, withoutGitLocation } from "./git.js";
import { ignoredEntries, visibleFiles } from "./listing.js";
import { NODE_LOCKFILES, packageManager, readManifest } from "./packages.js";
import { ask } from "./refs.js";
import type { ReadFile } from "./trees.js";
import { isVirtualEnv, rehomeVirtualEnv } from "./virtual-env.js";

type Settings = Pick<Config["lanes"], "setup" | "copy"> & { variables?: NodeJS.ProcessEnv };

const SETUP_TIMEOUT_MS = 20 * 60_000;
const NEVER_BUILT = /(?:^|\/)(?:node_modules\/?|\.env[\w.]*|\.DS_Store)$|^\.(?:husky|claude|vscode|idea)\//;
/** setuptools-scm and hatch-vcs write it at install, and the package does not import without it. */
const VERSION_FILE = /\/_{0,2}version_{0,2}\.py$/;
const ONLY_HOOKS = /^(?:is-ci \|\| )?(?:npx )?(?:husky|lefthook|simple-git-hooks|patch-package)\b[^&;]*$/;

export class SetUpFailure extends LhError {}

export function folderReader(dir: string): ReadFile {
  const list = (): string[] => visibleFiles(dir).filter((path) => existsSync(join(dir, path)));
  return Object.assign((path: string) => readText(join(dir, path)), { list });
}

function declaredPackages(read: ReadFile): unknown[] {
  const { dependencies, devDependencies, optionalDependencies, workspaces } = readManifest(read);
  return [dependencies, devDependencies, optionalDependencies, workspaces].flatMap((group) =>
    Object.entries(group ?? {}),
  );
}

/** Changes when the installed packages should. */
export function dependencyStamp(dir: string): string {
  const read = folderReader(dir);
  // A Windows checkout may differ from another only in its line ends.
  return digest(
    declaredPackages(read),
    NODE_LOCKFILES.map((name) => read(name)?.replaceAll("\r", "")),
  );
}

export async function installDependencies(dir: string, { setup, variables }: Settings): Promise<void> {
  const read = folderReader(dir);
  const command = setup ?? (declaredPackages(read).length > 0 ? packageManager(read).install : undefined);
  if (command === undefined) return;
  const env = { ...withoutGitLocation(process.env), ...variables };
  const { exitCode, output } = await runProcess(command, { cwd: dir, env, timeoutMs: SETUP_TIMEOUT_MS });
  if (exitCode === 0) return;
  const hint =
    "Make that command work and try again. Or commit another as lanes.setup, drop this lane or end its run, and begin anew";
  throw new SetUpFailure("broken", `Set-up failed in ${dir}: ${command}: ${oneLine(output.slice(-400), 400)}`, hint);
}

/** Copied packages lack what an install builds in the project itself. Copying that too would bring other code along. */
async function runInstallScripts(dir: string, { variables }: Settings): Promise<void> {
  const read = folderReader(dir);
  const { scripts = {} } = readManifest(read);
  const env = { ...withoutGitLocation(process.env), ...variables };
  for (const name of ["postinstall", "prepare"]) {
    if (typeof scripts[name] !== "string" || ONLY_HOOKS.test(scripts[name])) continue;
    // If it fails, the checks that need it will say so.
    await runProcess(`${packageManager(read).name} run ${name}`, { cwd: dir, env, timeoutMs: SETUP_TIMEOUT_MS });
  }
}

/** From the source's own copies where it has them, so that no network is needed. */
function fillSubmodules(dir: string, source: string): void {
  const entries = ask(dir, ["config", "-z", "--file", ".gitmodules", "--get-regexp", "^submodule\\..*\\.path$"]) ?? "";
  for (const [key = "", path = ""] of entries
    .split("\0")
    .filter(Boolean)
    .map((entry) => entry.split("\n"))) {
    const local = join(source, path);
    const isLocal = pathWithin(source, local) && existsSync(join(local, ".git"));
    const from = isLocal ? ["-c", `${key.replace(/path$/, "url")}=${local}`, "-c", "protocol.file.allow=always"] : [];
    git(dir, [...from, "submodule", "update", "--init", "--recursive", "--quiet", "--", path]);
  }
}

/** `source` is a checkout that works, whose packages are copied when they are the right ones. */
export async function prepareCheckout(
  dir: string,
  source: string,
  settings: Settings,
  { forComparison = false, hasPackages = false } = {},
): Promise<void> {
  if (existsSync(join(dir, ".gitmodules"))) fillSubmodules(dir, source);

  const ignored = ignoredEntries(source);
  const sameDependencies = settings.setup === undefined && dependencyStamp(dir) === dependencyStamp(source);
  const packages = sameDependencies ? ignored.filter((path) => /(^|\/)node_modules\/?$/.test(path)) : [];
  // An environment that ignores itself, as those of uv do, is listed by its contents.
  const folders = new Set(ignored.map((path) => path.replace(/(?:\/|\/pyvenv\.cfg)$/, "")));
  const wanted = settings.setup === undefined ? [...folders].filter((path) => !path.includes(".tox/")) : [];
  const environments = wanted.filter((path) => isVirtualEnv(join(source, path)) && !existsSync(join(dir, path)));
  const files = [...ignored.filter((path) => VERSION_FILE.test(path)), ...listedFiles(source, settings.copy)];
  for (const path of [...(hasPackages ? [] : packages), ...environments, ...files]) {
    // A copy that was cut short leaves links that the next one trips over.
    rmSync(join(dir, path), { recursive: true, force: true });
    cpSync(realPath(join(source, path)), join(dir, path), {
      recursive: true,
      verbatimSymlinks: true,
      mode: constants.COPYFILE_FICLONE,
    });
  }
  for (const path of environments) rehomeVirtualEnv(join(dir, path), source, dir);
  if (packages.length > 0 || (hasPackages && settings.setup === undefined))
    return ignored.some((path) => !NEVER_BUILT.test(path)) ? runInstallScripts(dir, settings) : undefined;
  if (!sameDependencies) return installDependencies(dir, settings);
  // The source does without its packages. So must a copy that is compared with it, and a lane may, if it has to.
  if (!forComparison) await installDependencies(dir, settings).catch(() => undefined);
}

/** The ignored files that the config names, or .worktreeinclude does in the manner of a .gitignore. */
export function listedFiles(source: string, globs: readonly string[]): string[] {
  const hasList = existsSync(join(source, ".worktreeinclude"));
  if (globs.length === 0 && !hasList) return [];
  const ignoredBy = (rules: string): string[] =>
    gitFields(source, ["ls-files", "-z", "--others", "--ignored", rules, "--", ":(exclude,glob)**/node_modules/**"]);
  const [included, matches] = [
    new Set(hasList ? ignoredBy("--exclude-from=.worktreeinclude") : []),
    globMatcher(globs),
  ];
  return ignoredBy("--exclude-standard").filter((path) => included.has(path) || matches(path));
}
