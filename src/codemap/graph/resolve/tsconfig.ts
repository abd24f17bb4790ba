// The libraries that read a tsconfig read it from disk, and the base of a change is not there.
import { remembered } from "../../../core/once.js";
import { folderOf, joined } from "../../paths.js";
import { asObject, asStrings, readJson } from "./manifests.js";
import type { Project } from "./resolver.js";

/** With every path from the top of the repository. */
export interface CompilerOptions {
  baseUrl?: string;
  paths?: [pattern: string, targets: string[]][];
  outDir?: string;
  rootDir?: string;
  rootDirs?: string[];
}

/** A value, and the folder of the file that gave it. */
type Settings = Record<string, { value: unknown; folder: string }>;

const DEEPEST_EXTENDS = 8;
const MOST_EXTENDS = 4;

/** `packageFolder` finds a workspace package, from which a config may be inherited. */
export function compilerOptionsFinder(
  project: Project,
  packageFolder: (specifier: string, from: string) => string | undefined,
): (folder: string) => CompilerOptions {
  function locate(specifier: string, folder: string): string[] {
    const path = specifier.startsWith(".") ? joined(folder, specifier) : packageFolder(specifier, folder);
    if (path === undefined) return [];
    return [path, `${path}.json`, joined(path, "tsconfig.json")].filter((one) => project.has(one)).slice(0, 1);
  }
  const configAt = remembered((path: string) => readJson(project, path));

  function settingsOf(path: string, depth = 0): Settings {
    const config = configAt(path);
    const folder = folderOf(path);
    const parents = depth < DEEPEST_EXTENDS ? asStrings(config.extends).slice(-MOST_EXTENDS) : [];
    const inherited = parents.flatMap((one) => locate(one, folder)).map((parent) => settingsOf(parent, depth + 1));
    const own = Object.entries(asObject(config.compilerOptions)).map(([key, value]) => [key, { value, folder }]);
    return Object.assign({}, ...inherited, Object.fromEntries(own));
  }

  function optionsOf(path: string): CompilerOptions {
    const home = folderOf(path);
    // A config that only lists others, as Vite's does, leaves the aliases to them.
    const referenced = [configAt(path).references]
      .flat()
      .flatMap((reference) => asStrings(asObject(reference).path))
      .flatMap((one) => locate(`./${one}`, home))
      .filter((other) => folderOf(other) === home);
    const settings: Settings = Object.assign(
      {},
      ...referenced.reverse().map((one) => settingsOf(one)),
      settingsOf(path),
    );
    const place = (folder: string, value: string): string =>
      /^\$\{configDir\}/.test(value) ? joined(home, value.replace(/^\S+?\}/, ".")) : joined(folder, value);
    const places = (key: string): string[] =>
      asStrings(settings[key]?.value).map((value) => place(settings[key]?.folder ?? home, value));
    const [baseUrl] = places("baseUrl");
    const paths = Object.entries(asObject(settings.paths?.value)).map(([pattern, targets]): [string, string[]] => [
      pattern,
      asStrings(targets).map((target) => place(baseUrl ?? settings.paths?.folder ?? home, target)),
    ]);
    return { baseUrl, paths, outDir: places("outDir")[0], rootDir: places("rootDir")[0], rootDirs: places("rootDirs") };
  }

  const find: (folder: string) => CompilerOptions = remembered((folder: string) => {
    const path = ["tsconfig.json", "jsconfig.json"].map((name) => joined(folder, name)).find((one) => project.has(one));
    return path !== undefined ? optionsOf(path) : folder === "" ? {} : find(folderOf(folder));
  });
  return find;
}

/** Where `paths` sends a specifier: an exact pattern wins, then the one with the longest prefix. */
export function aliasFor(
  { paths = [] }: CompilerOptions,
  specifier: string,
): { pattern: string; targets: string[] } | undefined {
  let best: { pattern: string; targets: string[]; prefix: number } | undefined;
  for (const [pattern, targets] of paths) {
    if (pattern === specifier) return { pattern, targets };
    const [before = "", after] = pattern.split("*");
    if (after === undefined || before.length <= (best?.prefix ?? -1)) continue;
    if (specifier.length < before.length + after.length || !specifier.startsWith(before) || !specifier.endsWith(after))
      continue;
    const matched = specifier.slice(before.length, specifier.length - after.length);
    best = {
      pattern,
      targets: targets.map((target) =>
        joined(
          "",
          target.replace("*", () => matched),
        ),
      ),
      prefix: before.length,
    };
  }
  return best;
}
