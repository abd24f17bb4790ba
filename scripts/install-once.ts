// What tests and benchmarks run against is large, so it stays out of the package's dependencies and goes into .cache.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execaSync } from "execa";

export function run(cwd: string, program: string, args: string[], env: Record<string, string> = {}): void {
  const result = execaSync(program, args, { cwd, env, stdio: "inherit", reject: false });
  if (!result.failed) return;
  console.error(`Could not install into ${cwd}, which needs ${program}. ${result.shortMessage}`);
  process.exit(1);
}

/** Fills `.cache/<name>`, unless it already holds what is `wanted`, and returns that folder. */
export function installOnce(name: string, wanted: unknown, install: (folder: string) => void): string {
  const folder = fileURLToPath(new URL(`../.cache/${name}`, import.meta.url));
  // Written last, so that an interrupted install is done again.
  const receipt = join(folder, "installed.json");
  if (existsSync(receipt) && readFileSync(receipt, "utf8") === JSON.stringify(wanted)) return folder;
  console.log(`Installing into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(dirname(folder), { recursive: true });
  install(folder);
  writeFileSync(receipt, JSON.stringify(wanted));
  return folder;
}

/** Only the packages in `builds` may run install scripts. */
export function fromNpm(
  name: string,
  dependencies: Record<string, string>,
  { builds = [], env }: { builds?: string[]; env?: Record<string, string> } = {},
): string {
  const manifest = { private: true, dependencies, allowScripts: Object.fromEntries(builds.map((one) => [one, true])) };
  return installOnce(name, manifest, (folder) => {
    mkdirSync(folder);
    writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
    const flags = ["--prefix", folder, "--include=optional", "--no-audit", "--no-fund"];
    run(folder, "npm", ["install", ...flags, ...(builds.length > 0 ? [] : ["--ignore-scripts"])], env);
  });
}

export function fromConda(name: string, packages: string[]): string {
  return installOnce(name, packages, (folder) => {
    const channel = ["--override-channels", "--channel", "conda-forge"];
    run(dirname(folder), "micromamba", ["create", "--yes", "--quiet", "--prefix", folder, ...channel, ...packages]);
  });
}

export function installGitea(): void {
  fromConda("gitea", ["gitea=1.25.5"]);
}

/** macOS has its own. */
export function installSandbox(): void {
  if (process.platform === "linux") fromConda("sandbox", ["bubblewrap=0.11"]);
}
