import { once, remembered } from "../../../core/once.js";
import { folderOf, joined, nameOf, upwardsFrom } from "../../paths.js";
import type { Project, Resolver, Target } from "./resolver.js";

const MODULE_ENDINGS = ["/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx", ".c", ".cpp"];
const PROJECT_FILES = ["pyproject.toml", "setup.py", "setup.cfg", "manage.py"];
const MAKES_NAMES = ["import *", "__getattr__", "globals", "locals", "setattr", "modules", "exec", "__path__"];
/** Projects often have modules of these names, and an import of the bare name still means the standard library's. */
const STANDARD = new Set(
  `abc argparse array ast asyncio base64 builtins calendar cmd code codecs collections configparser contextlib copy csv
  dataclasses datetime decimal email enum functools glob gzip hashlib html http inspect io itertools json locale logging
  math numbers operator os pathlib pickle platform pprint profile queue random re resource secrets select signal site
  socket ssl stat statistics string struct subprocess sys test threading time token tokenize trace traceback types typing
  unittest urllib uuid warnings xml`.split(/\s+/),
);

export function pythonResolver(project: Project): Resolver {
  const folders = once(() => {
    const own = new Set(project.paths().flatMap((path) => (/\.pyi?$/.test(path) ? folderOf(path) : [])));
    return new Set([...own].flatMap(upwardsFrom));
  });
  const moduleAt = remembered((path: string) =>
    MODULE_ENDINGS.map((ending) => (path === "" ? ending.slice(1) : path + ending)).find((one) => project.has(one)),
  );
  const isPackage = (folder: string): boolean => project.has(joined(folder, "__init__.py"));
  const installed = once(() => {
    const homes = project.paths().flatMap((path) => (PROJECT_FILES.includes(nameOf(path)) ? folderOf(path) : []));
    return [
      ...new Set(
        ["", ...homes].flatMap((home) => [home, joined(home, "src"), joined(home, "lib"), joined(home, "python")]),
      ),
    ].filter((root) => folders().has(root));
  });
  /** What sys.path would hold: the folders above the file that are no packages, and after them the repository's projects. */
  const rootsAbove = remembered((folder: string) =>
    upwardsFrom(folder).filter((one) => one === "" || !isPackage(one) || project.has(joined(one, "manage.py"))),
  );
  const wordsIn = remembered((path: string) => new Set(project.read(path)?.match(/import \*|[^\s!-/:-@[-^`{-~]+/g)));
  const mayDefine = (path: string | undefined, name: string): boolean =>
    path !== undefined &&
    (/^(?:\*|__\w+__)$/.test(name) || [name, ...MAKES_NAMES].some((word) => wordsIn(path).has(word)));

  /** `from module import name` may name a submodule. */
  function inModule(path: string, names: readonly string[]): Target[] {
    const own = moduleAt(path);
    if (!folders().has(path) || own === `${path}.py`) return [own ? { path: own } : { path, missing: true }];
    const found = names.length === 0 ? [own] : names.map((name) => moduleAt(joined(path, name)) ?? own);
    const targets = [...new Set(found)].flatMap((file): Target[] => (file ? [{ path: file }] : []));
    const isAbsent = (name: string, at: number): boolean =>
      found[at] === own && name !== "*" && !folders().has(joined(path, name)) && !mayDefine(own, name);
    const absent = names.filter(isAbsent);
    return [...targets, ...absent.map((name): Target => ({ path: joined(path, name), missing: true, label: name }))];
  }

  function below(roots: readonly string[], parts: readonly string[], names: readonly string[]): Target[] {
    const [top = ""] = parts;
    const home = roots.find((root) => moduleAt(joined(root, top))?.includes(".py"));
    if (home !== undefined) {
      const steps = parts.map((_, at) => joined(home, parts.slice(0, at + 1).join("/")));
      // A plain module can have parts only by a trick at run time, as six.moves has.
      return inModule(steps.find((path) => moduleAt(path) === `${path}.py`) ?? steps.at(-1) ?? "", names);
    }
    // A namespace package is spread over any number of roots, installed ones too.
    return roots
      .filter((root) => folders().has(joined(root, top)))
      .flatMap((root) => inModule(joined(root, parts.join("/")), names))
      .filter(({ missing }) => !missing);
  }

  function absolute(specifier: string, names: readonly string[], folder: string): Target[] {
    const parts = specifier.split(".");
    if (STANDARD.has(parts[0] ?? "")) return [];
    const near = below(rootsAbove(folder), parts, names);
    return near.length > 0 ? near : below(installed(), parts, names);
  }

  return (importer, { specifier, names, isPlain }) => {
    const folder = folderOf(importer);
    const taken = isPlain ? [] : names;
    const dots = specifier.search(/[^.]|$/);
    if (dots === 0) return absolute(specifier, taken, folder);
    return inModule(joined(folder, "../".repeat(dots - 1) + specifier.slice(dots).replaceAll(".", "/")), taken);
  };
}
