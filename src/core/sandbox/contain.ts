import { existsSync } from "node:fs";
import { basename, delimiter, dirname, join } from "node:path";
import { pathWithin, realPath } from "../files.js";
import { digest } from "../hash.js";
import type { Containment, Needs } from "./containment.js";
import { allowedEnvironment } from "./environment.js";
import { furnish, SETTINGS, TOOLCHAINS } from "./home.js";
import { behindWalls, type Wall } from "./walls.js";

const TOOL_HOMES = [
  "NVM_DIR",
  "VOLTA_HOME",
  "PYENV_ROOT",
  "CONDA_PREFIX",
  "VIRTUAL_ENV",
  "JAVA_HOME",
  "GOROOT",
  "RUSTUP_HOME",
];

function homeFor({ homes }: Containment, cwd: string, role = ""): string {
  return join(homes, digest(cwd, role).slice(0, 8));
}

/** A tool's `bin` is of little use without the `lib` beside it. */
function toolsOn(path = ""): string[] {
  const folders = path.split(delimiter).filter((folder) => folder.startsWith("/"));
  return folders.flatMap((folder) => {
    if (basename(folder) === ".bin") return dirname(folder);
    return basename(folder) === "bin"
      ? [folder, join(dirname(folder), "lib"), join(dirname(folder), "pyvenv.cfg")]
      : folder;
  });
}

/** A folder with a wall of its own cannot be moved. */
function foldersDownTo(top: string, folder: string): string[] {
  return folder === top ? [] : [folder, ...foldersDownTo(top, dirname(folder))];
}

/** The command and environment that run `command` contained. */
export function contain(
  containment: Containment,
  command: readonly string[],
  folder: string,
  wanted: NodeJS.ProcessEnv,
  needs: Needs,
): { command: readonly string[]; env: NodeJS.ProcessEnv } {
  const { sandbox, hidden, replaced } = containment;
  const env = allowedEnvironment(wanted, process.env, [...containment.variables, ...(needs.variables ?? [])]);
  if (sandbox === undefined) return { command, env };

  const cwd = realPath(folder);
  const outOfSight = sandbox === "bubblewrap" ? [...hidden, "/tmp"] : hidden;
  const isHidden = (path: string): boolean => outOfSight.some((folder) => pathWithin(folder, realPath(path)));
  const tools = [...TOOLCHAINS, ...toolsOn(env.PATH), ...TOOL_HOMES.flatMap((name) => env[name] || [])].filter(
    (path) => isHidden(path) && pathWithin(cwd, path) === undefined && !hidden.includes(realPath(path)),
  );
  const readable = [...tools, ...containment.readable, ...(needs.readable ?? [])].filter(existsSync);
  const writable = [...containment.writable, ...(needs.writable ?? [])].filter(existsSync);
  const home = homeFor(containment, cwd, needs.role);
  const { settings } = needs;
  furnish(home, [...readable, ...writable], settings?.folder);
  if (settings) env[settings.variable] = join(home, SETTINGS);

  const walls = (access: Wall["access"], paths: readonly string[]): Wall[] =>
    paths.map((path) => ({ path: realPath(path), access }));
  const repositories = ["", ...containment.submodules]
    .map((path) => join(cwd, path))
    .filter((folder) => realPath(folder) === folder && existsSync(join(folder, ".git")));
  const all = [
    ...walls("hidden", [...new Set([...hidden, settings?.folder ?? ""].filter(existsSync).map(realPath))]),
    ...walls("read", readable),
    ...walls("write", [home, ...writable]),
    ...walls(needs.onlyReads ? "read" : "write", [cwd]),
    // Whoever can write or swap one of these can have git run a program the next time that lh calls it.
    ...walls(
      "read",
      repositories.map((folder) => join(folder, ".git")),
    ),
    ...walls(
      needs.onlyReads ? "read" : "write",
      repositories.flatMap((folder) => foldersDownTo(cwd, folder)),
    ),
    ...Object.entries(replaced).map(([path, from]): Wall => ({ path, from, access: "read" })),
  ];
  const temporary = sandbox === "bubblewrap" ? "/tmp" : join(home, "tmp");
  return {
    command: behindWalls(sandbox, all, cwd, command),
    env: { ...env, HOME: home, TMPDIR: temporary, TMP: temporary, TEMP: temporary },
  };
}
