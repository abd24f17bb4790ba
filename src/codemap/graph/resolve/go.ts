import { groupBy } from "../../../core/groups.js";
import { once, remembered } from "../../../core/once.js";
import { folderOf, joined } from "../../paths.js";
import { filesNamed, nearest, type Project, type Resolver, type Target } from "./resolver.js";

const MODULE = /^\s*module\s+"?([^\s"]+)/m;
const REQUIRED = /^\s*(?:require\s+)?"?([\w.~/-]+)"?\s+v\d/gm;
const REPLACED = /^\s*(?:replace\s+)?"?([\w.~/-]+)"?(?:\s+v\S+)?\s*=>\s*"?(\.[^\s"]*)/gm;

interface GoModule {
  name: string;
  /** Undefined for one that is downloaded. */
  folder?: string;
}

/** The files of each package, by its folder with a slash at the end. Tests are imported by nothing. */
export function goPackages(project: Project): Map<string, string[]> {
  const files = project.paths().filter((path) => path.endsWith(".go") && !path.endsWith("_test.go"));
  return groupBy(files, (path) => `${folderOf(path) || "."}/`);
}

export function goResolver(project: Project): Resolver {
  const packages = once(() => goPackages(project));
  const modules = once(() =>
    filesNamed(project, "go.mod").flatMap((path): GoModule[] => {
      const text = project.read(path) ?? "";
      const folder = folderOf(path);
      return [
        { name: MODULE.exec(text)?.[1] ?? "", folder },
        ...Array.from(text.matchAll(REPLACED), ([, name = "", to = ""]) => ({ name, folder: joined(folder, to) })),
        ...Array.from(text.matchAll(REQUIRED), ([, name = ""]) => ({ name })),
      ];
    }),
  );
  /** A package belongs to the module with the longest name that starts its path. */
  const candidates = remembered((specifier: string) => {
    const matching = modules().filter(({ name }) => `${specifier}/`.startsWith(`${name}/`));
    const longest = Math.max(...matching.map(({ name }) => name.length));
    return matching.filter(({ name, folder }) => name.length === longest && !(folder ?? "..").startsWith(".."));
  });
  // The standard library's own packages go by their folders alone.
  const standard = once(() => modules().find(({ name }) => name === "std")?.folder);
  const at = (folder: string): Target => {
    const path = `${folder || "."}/`;
    return packages().has(path) ? { path } : { path, missing: true };
  };

  return (importer, { specifier }) => {
    if (specifier.startsWith(".")) return [at(joined(folderOf(importer), specifier))];
    const { name, folder } = nearest(importer, candidates(specifier), (one) => one.folder ?? "") ?? {};
    if (name !== undefined && folder !== undefined) return [at(joined(folder, `.${specifier.slice(name.length)}`))];
    const root = standard();
    return root === undefined ? [] : [at(joined(root, specifier))].filter(({ missing }) => !missing);
  };
}
