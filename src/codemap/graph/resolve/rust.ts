import { once, remembered } from "../../../core/once.js";
import type { Import } from "../../languages/language.js";
import { folderOf, joined } from "../../paths.js";
import { findCrates } from "./cargo.js";
import type { Project, Resolver, Target } from "./resolver.js";
import { buildModuleTree, LIKELY_ROOT, type RustModule } from "./rust-modules.js";

/** The modules that a path leads to, and the parts of it that name no module. */
interface Arrival {
  modules: readonly RustModule[];
  rest: readonly string[];
  /** No step went through a `use`, which may have other meanings on other platforms. */
  isDirect: boolean;
}

const PRIMITIVE = /^(?:[iuf]\d+|[iu]size|str|char|bool)$/;
const DEEPEST_USE = 8;
const STANDARD = ["std", "core", "alloc"];
const MAKES_NAMES = ["include!", "include_proto!", "mod $"];

function rootOf(module: RustModule): RustModule {
  let root = module;
  while (root.parent) root = root.parent;
  return root;
}

function isWithin(module: RustModule, file: string): boolean {
  for (let outer: RustModule | undefined = module; outer; outer = outer.parent) if (outer.file === file) return true;
  return false;
}

export function rustResolver(project: Project): Resolver {
  const crates = findCrates(project);
  const tree = once(() => buildModuleTree(project, crates.libraries()));
  /** The `use` declarations being followed, which may lead back to each other. */
  const underWay = new Set<Import>();

  function through(module: RustModule, entry: Import, stars: boolean): readonly RustModule[] {
    if (underWay.has(entry) || underWay.size > DEEPEST_USE) return [];
    underWay.add(entry);
    const { modules, rest } = follow(module, entry, stars);
    underWay.delete(entry);
    return rest.length === 0 || rest[0] === "*" ? modules : [];
  }

  const starredBy = remembered((module: RustModule) =>
    (module.used.get("*") ?? []).flatMap((entry) => through(module, entry, false)),
  );

  /** A module's own child, one that it has brought in by name, or with `stars` one that a `*` brings. */
  function lookUp(module: RustModule, name: string, stars: boolean): readonly RustModule[] {
    if (name === "super") return module.parent ? [module.parent] : [];
    if (!tree().mayBeModule(name)) return [];
    const sources = new Set([module]);
    for (const source of sources) {
      const found =
        source.children.get(name) ?? source.used.get(name)?.flatMap((entry) => through(source, entry, stars));
      if (found) return found;
      if (stars) for (const next of starredBy(source)) sources.add(next);
    }
    return [];
  }

  function startOf(first: string, here: RustModule, { binds }: Import, stars: boolean): readonly RustModule[] {
    if (first === "crate") return [rootOf(here)];
    if (first === "self") return [here];
    const near = STANDARD.includes(first) && !here.children.has(first) ? [] : lookUp(here, first, stars);
    if (near.length > 0) return near;
    const library = here.used.has(first) && binds !== first ? undefined : crates.named(first, here.file);
    if (library !== undefined) return project.has(library) ? [tree().ofFile(library)] : [];
    // Before the 2018 edition, a `use` starts at the crate's root.
    return binds !== undefined && crates.editionOf(here.file) === "2015"
      ? (rootOf(here).children.get(first) ?? [])
      : [];
  }

  function follow(here: RustModule, entry: Import, stars: boolean): Arrival {
    const parts = entry.specifier.split("::");
    let modules = startOf(parts[0] ?? "", here, entry, stars);
    let isDirect = !here.used.has(parts[0] ?? "");
    let at = 1;
    for (; at < parts.length && modules.length > 0; at++) {
      const next: RustModule[] = [];
      for (const module of modules) next.push(...lookUp(module, parts[at] ?? "", stars));
      if (next.length === 0) break;
      isDirect &&= !modules.some(({ used }) => used.has(parts[at] ?? ""));
      modules = [...new Set(next)];
    }
    return { modules, rest: parts.slice(at), isDirect };
  }

  const wordsIn = remembered((file: string) => new Set(project.read(file)?.match(/\bmod \$|(?<![\w:])[a-z]\w*!?/g)));
  const mayDefine = ({ file, used }: RustModule, name: string): boolean =>
    used.has(name) || used.has("*") || [name, ...MAKES_NAMES].some((word) => wordsIn(file).has(word));

  /** Only a module has a lower-case name in the middle of a path, unless a `use` or a macro supplied it. */
  function absentOn({ modules, rest: [name = "", ...more], isDirect }: Arrival): Target[] {
    const [module] = modules;
    if (module === undefined || !isDirect || more.length === 0 || !/^[a-z]/.test(name) || PRIMITIVE.test(name))
      return [];
    // A file that no crate declares has no `crate` to look in.
    if (!LIKELY_ROOT.test(rootOf(module).file) || modules.some((one) => mayDefine(one, name))) return [];
    return [{ path: joined(folderOf(module.file), `${name}.rs`), missing: true }];
  }

  return (importer, entry) => {
    if (entry.isModule) {
      const path = tree().fileOf(entry);
      return [project.has(path) ? { path, inert: true } : { path, missing: true, label: `mod ${entry.binds}` }];
    }
    const arrival = follow(tree().around(importer, entry), entry, true);
    // A parent that passes on its child's items, and a child that uses its parent's, is how modules are meant to be.
    const targetOf = (one: RustModule): Target =>
      isWithin(one, importer) ? { path: one.file, inert: true } : { path: one.file };
    return arrival.modules.map(targetOf).concat(absentOn(arrival));
  };
}
