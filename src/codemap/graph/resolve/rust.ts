import { parse } from "smol-toml";
import { once, remembered } from "../../../core/once.js";
import { filesNamed, folderOf, joined, type Project, type Resolver, type Target, upwardsFrom } from "./resolver.js";
import { buildModuleTree, LIKELY_ROOT, type RustModule } from "./rust-modules.js";
import { asObject, asStrings, type Json } from "./tsconfig.js";

const DEPENDENCIES = ["dependencies", "dev-dependencies", "build-dependencies"];
const PRIMITIVE = /^(?:[iuf]\d+|[iu]size|str|char|bool)$/;

const crateName = (name: string): string => name.replaceAll("-", "_");

function readManifest(project: Project, folder: string): Json {
  try {
    return parse(project.read(joined(folder, "Cargo.toml")) ?? "");
  } catch {
    // Cargo reports that itself.
    return {};
  }
}

function rootOf(module: RustModule): RustModule {
  let root = module;
  while (root.parent) root = root.parent;
  return root;
}

function stepInto(modules: readonly RustModule[], name: string | undefined): RustModule[] {
  const next: RustModule[] = [];
  for (const { parent, children } of name === undefined ? [] : modules) {
    next.push(...((name === "super" ? parent && [parent] : children.get(name ?? "")) ?? []));
  }
  return next;
}

function isWithin(module: RustModule, file: string): boolean {
  for (let outer: RustModule | undefined = module; outer; outer = outer.parent) if (outer.file === file) return true;
  return false;
}

export function rustResolver(project: Project): Resolver {
  const manifestIn = remembered((folder: string) => readManifest(project, folder));
  const libraryIn = (folder: string): string =>
    joined(folder, asStrings(asObject(manifestIn(folder).lib).path)[0] ?? "src/lib.rs");
  const tree = once(() => buildModuleTree(project, filesNamed(project, "Cargo.toml").map(folderOf).map(libraryIn)));
  const packageAround = remembered((folder: string) =>
    upwardsFrom(folder).find((one) => project.has(joined(one, "Cargo.toml"))),
  );

  /** The root file of each library in this repository that a package can name, its own included. */
  const cratesOf = remembered((folder: string) => {
    const manifest = manifestIn(folder);
    const home = upwardsFrom(folder).find((one) => project.has(joined(one, "Cargo.toml")) && manifestIn(one).workspace);
    const workspace = home === undefined ? {} : manifestIn(home);
    const shared = asObject(asObject(workspace.workspace).dependencies);
    const patched = asObject(asObject(workspace.patch)["crates-io"]);
    const pathIn = (base: string | undefined, entry: unknown): string[] =>
      asStrings(asObject(entry).path).map((path) => joined(base ?? "", path));
    const nameIn = (place: string): string[] => asStrings(asObject(manifestIn(place).lib).name);

    const crates = new Map<string, string>();
    for (const section of [manifest, ...Object.values(asObject(manifest.target)).map(asObject)]) {
      for (const [name, entry] of DEPENDENCIES.flatMap((kind) => Object.entries(asObject(section[kind])))) {
        const inherited = asObject(entry).workspace ? shared[name] : undefined;
        const [place] = [...pathIn(folder, entry), ...pathIn(home, inherited), ...pathIn(home, patched[name])];
        if (place === undefined) continue;
        const isRenamed = asObject(inherited ?? entry).package !== undefined;
        crates.set(crateName(isRenamed ? name : (nameIn(place)[0] ?? name)), libraryIn(place));
      }
    }
    const [own] = [...nameIn(folder), ...asStrings(asObject(manifest.package).name)];
    return own === undefined ? crates : crates.set(crateName(own), libraryIn(folder));
  });

  function startOf(first: string, here: RustModule, binds: string | undefined): RustModule[] {
    if (first === "crate") return [rootOf(here)];
    if (first === "self") return [here];
    if (first === "super") return here.parent ? [here.parent] : [];
    if (here.children.has(first)) return here.children.get(first) ?? [];
    // The `use` that brought the name in has made the tie already.
    if ((here.used.has(first) && binds !== first) || PRIMITIVE.test(first)) return [];
    const folder = packageAround(folderOf(here.file));
    if (folder === undefined) return [];
    const library = cratesOf(folder).get(first);
    if (library !== undefined) return project.has(library) ? [tree().ofFile(library)] : [];
    // Before the 2018 edition, a `use` starts at the crate's root.
    const { edition = "2015" } = asObject(manifestIn(folder).package);
    return edition === "2015" && binds !== undefined ? (rootOf(here).children.get(first) ?? []) : [];
  }

  const wordsIn = remembered((file: string) => new Set(project.read(file)?.match(/\bmod \$|(?<![\w:])[a-z]\w*!?/g)));
  const mayDefine = ({ file, used }: RustModule, name: string): boolean =>
    used.has(name) ||
    used.has("*") ||
    [name, "include!", "include_proto!", "mod $"].some((word) => wordsIn(file).has(word));

  return (importer, entry) => {
    if (entry.isModule) {
      const path = tree().fileOf(entry);
      return [project.has(path) ? { path, inert: true } : { path, missing: true, label: `mod ${entry.binds}` }];
    }
    const parts = entry.specifier.split("::");
    let modules = startOf(parts[0] ?? "", tree().around(importer, entry), entry.binds);
    let at = 1;
    for (let next = stepInto(modules, parts[at]); next.length > 0; next = stepInto(modules, parts[++at]))
      modules = next;
    // A parent that passes on its child's items, and a child that uses its parent's, is how modules are meant to be.
    const targets = modules.map(
      (one): Target => (isWithin(one, importer) ? { path: one.file, inert: true } : { path: one.file }),
    );
    // Only a module has a lower-case name in the middle of a path, unless a `use` or a macro supplied it.
    const name = at < parts.length - 1 ? (parts[at] ?? "") : "";
    // A file that no crate declares has no `crate` to look in.
    const isInCrate = modules[0] !== undefined && LIKELY_ROOT.test(rootOf(modules[0]).file);
    if (
      modules[0] &&
      isInCrate &&
      /^[a-z]/.test(name) &&
      !PRIMITIVE.test(name) &&
      !modules.some((one) => mayDefine(one, name))
    ) {
      targets.push({ path: joined(folderOf(modules[0].file), `${name}.rs`), missing: true });
    }
    return targets;
  };
}
