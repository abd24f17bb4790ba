// The tree of modules that `mod` declarations make of the files.
import { addTo } from "../../../core/groups.js";
import { remembered } from "../../../core/once.js";
import type { Import } from "../../languages/language.js";
import { folderOf, joined, nameOf } from "../../paths.js";
import type { Project } from "./resolver.js";

export interface RustModule {
  file: string;
  parent?: RustModule;
  /** Several, where each platform has its own file for one name. */
  children: Map<string, RustModule[]>;
  /** Its `use` declarations, by the name that they bring in. */
  used: Map<string, Import[]>;
}

export interface ModuleTree {
  /** The module that an import stands in. */
  around(file: string, entry: Import): RustModule;
  ofFile(file: string): RustModule;
  /** False for a name that no module has anywhere, by its own or an alias, which spares most searches. */
  mayBeModule(name: string): boolean;
  /** The file that a `mod name;` means, there or not. */
  fileOf(entry: Import): string;
}

export const LIKELY_ROOT = /(?:^|\/)(?:lib|main)\.rs$/;
const depthOf = (path: string): number => path.split("/").length;

function newModule(file: string, parent?: RustModule): RustModule {
  return { file, parent, children: new Map(), used: new Map() };
}

function inline(module: RustModule, within: readonly string[] = []): RustModule {
  return within.reduce((outer, name) => {
    const namesakes = outer.children.get(name) ?? [];
    const known = namesakes.find(({ file }) => file === outer.file);
    const inner = known ?? newModule(outer.file, outer);
    if (!known) outer.children.set(name, [...namesakes, inner]);
    return inner;
  }, module);
}

/** `roots` are the files that Cargo.toml names. Any other file that nothing declares is a crate of its own. */
export function buildModuleTree(project: Project, roots: readonly string[]): ModuleTree {
  const modules = new Map<string, RustModule>();
  const names = new Set<string>();
  const declared = new Map<Import, string>();

  /** The modules of a root, a mod.rs or a file named by `#[path]` lie beside it; those of any other, in its folder. */
  function grow(start: string): void {
    const pending: [RustModule, ownsFolder: boolean][] = [[newModule(start), true]];
    modules.set(start, pending[0]?.[0] as RustModule);
    for (const [module, ownsFolder] of pending) {
      const { file } = module;
      const below = ownsFolder || nameOf(file) === "mod.rs" ? folderOf(file) : file.slice(0, -".rs".length);
      for (const entry of project.ties(file).imports) {
        const { specifier, binds = "", within = [] } = entry;
        const owner = inline(module, within);
        if (entry.isModule || binds !== entry.names[0]) names.add(binds);
        for (const name of within) names.add(name);
        if (!entry.isModule) {
          addTo(owner.used, binds, entry);
          continue;
        }
        const folder =
          entry.folder === undefined ? joined(below, within.join("/")) : joined(folderOf(file), entry.folder);
        const places = specifier
          ? [joined(within.length > 0 ? folder : folderOf(file), specifier)]
          : [joined(folder, `${binds}.rs`), joined(folder, `${binds}/mod.rs`)];
        const path = places.find((place) => project.has(place));
        declared.set(entry, path ?? places[0] ?? "");
        if (path === undefined) continue;
        const child = modules.get(path) ?? newModule(path, owner);
        if (!modules.has(path)) pending.push([child, specifier !== ""]);
        modules.set(path, child);
        owner.children.set(binds, [...(owner.children.get(binds) ?? []), child]);
      }
    }
  }

  const order = remembered((path: string) => depthOf(path) - (nameOf(path) === "mod.rs" ? 0.5 : 0));
  const files = project
    .paths()
    .filter((path) => path.endsWith(".rs"))
    .sort((one, other) => order(one) - order(other));
  for (const file of [...roots, ...files.filter((path) => LIKELY_ROOT.test(path)), ...files]) {
    if (!modules.has(file) && project.has(file)) grow(file);
  }
  const ofFile = (file: string): RustModule => modules.get(file) ?? newModule(file);
  return {
    ofFile,
    mayBeModule: (name) => names.has(name),
    around: (file, { within }) => inline(ofFile(file), within),
    fileOf: (entry) => declared.get(entry) ?? "",
  };
}
