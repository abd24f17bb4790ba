import { once, remembered } from "../../../core/once.js";
import { folderOf, joined, nameOf, type Project, type Resolver, type Target, upwardsFrom } from "./resolver.js";

const MODULE_ENDINGS = ["/__init__.py", ".py", "/__init__.pyi", ".pyi", ".pyx", ".c", ".cpp"];
const PROJECT_FILES = ["pyproject.toml", "setup.py", "setup.cfg"];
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
    return [...new Set(["", ...homes].flatMap((home) => [home, joined(home, "src"), joined(home, "lib")]))].filter(
      (root) => folders().has(root),
    );
  });
  /** What sys.path would hold: the folders above the file that are no packages, then the repository's projects. */
  const rootsFor = remembered((folder: string) => {
    const above = upwardsFrom(folder).filter((one) => one === "" || !isPackage(one));
    return [...new Set([...above, ...installed()])];
  });

  /** `from module import name` may name a submodule. */
  function inModule(path: string, names: readonly string[]): Target[] {
    const own = moduleAt(path);
    if (!folders().has(path) || own === `${path}.py`) return [own ? { path: own } : { path, missing: true }];
    const found = names.length === 0 ? [own] : names.map((name) => moduleAt(joined(path, name)) ?? own);
    const targets = [...new Set(found)].flatMap((file): Target[] => (file ? [{ path: file }] : []));
    // A folder with no __init__.py has nothing to give but its modules.
    const absent = names.filter((name, at) => !found[at] && name !== "*" && !folders().has(joined(path, name)));
    return [...targets, ...absent.map((name): Target => ({ path: joined(path, name), missing: true, label: name }))];
  }

  function absolute(specifier: string, names: readonly string[], folder: string): Target[] {
    const parts = specifier.split(".");
    const [top = ""] = parts;
    if (STANDARD.has(top)) return [];
    const roots = rootsFor(folder);
    const home = roots.find((root) => moduleAt(joined(root, top))?.includes(".py"));
    if (home !== undefined) {
      // A plain module can have parts only by a trick at run time, as six.moves has.
      const plain = parts
        .map((_, at) => joined(home, parts.slice(0, at + 1).join("/")))
        .find((path) => moduleAt(path) === `${path}.py`);
      return inModule(plain ?? joined(home, parts.join("/")), names);
    }
    // A namespace package is spread over any number of roots, installed ones too.
    return roots
      .filter((root) => folders().has(joined(root, top)))
      .flatMap((root) => inModule(joined(root, parts.join("/")), names))
      .filter(({ missing }) => !missing);
  }

  return (importer, { specifier, names, isPlain }) => {
    const folder = folderOf(importer);
    const taken = isPlain ? [] : names;
    const dots = specifier.search(/[^.]|$/);
    if (dots === 0) return absolute(specifier, taken, folder);
    return inModule(joined(folder, "../".repeat(dots - 1) + specifier.slice(dots).replaceAll(".", "/")), taken);
  };
}
