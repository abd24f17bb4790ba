// Which file imports which. Nothing is read or resolved until it is asked for, so a small change costs little.
import { once, remembered } from "../../core/once.js";
import { languageOf } from "../languages/all.js";
import type { Import, Language } from "../languages/language.js";
import { isVendored } from "../roles.js";
import type { Survey } from "../survey.js";
import { goPackages, goResolver } from "./resolve/go.js";
import { javaResolver } from "./resolve/java.js";
import { javascriptResolver } from "./resolve/javascript.js";
import { pythonResolver } from "./resolve/python.js";
import type { Project, Resolver, Target } from "./resolve/resolver.js";
import { rustResolver } from "./resolve/rust.js";

export interface Link {
  entry: Import;
  /** None for a package from outside. */
  targets: Target[];
}

export interface Edge {
  from: string;
  to: string;
  line: number;
  makesCycle: boolean;
}

export interface Graph {
  /** The files whose imports count. */
  importers(): readonly string[];
  linksOf(path: string): readonly Link[];
  /** One for each thing that the file imports, at the first line that does so at run time. */
  edgesFrom(path: string): readonly Edge[];
  /** The files that a target stands for: those of a Go package, or itself. */
  filesOf(target: string): readonly string[];
}

const RESOLVERS: Partial<Record<Language["family"], (project: Project) => Resolver>> = {
  javascript: javascriptResolver,
  python: pythonResolver,
  go: goResolver,
  rust: rustResolver,
  java: javaResolver,
};
const TYPESCRIPT = /\.(?:[cm]?tsx?|vue|svelte)$/;
const MOST_BARRELS = 2000;
const DECLARATIONS = /\.(?:d\.[cm]?ts|pyi)$/;

export function hasImports(path: string): boolean {
  return languageOf(path)?.ties !== undefined && !isVendored(path) && !/(?:^|\/)testdata\//.test(path);
}

export function openGraph({ files, read, ties }: Survey, isIgnored: (path: string) => boolean = () => false): Graph {
  const project: Project = {
    paths: once(() => [...files.ids().keys()]),
    has: (path) => files.ids().has(path),
    read: remembered((path) => (files.ids().has(path) ? read(path).text : undefined)),
    ties,
  };
  const resolverFor = remembered((family: Language["family"]) => RESOLVERS[family]?.(project));
  const packages = once(() => goPackages(project));
  // A generator that lies beside a library is a program of its own.
  const membersOf = remembered((folder: string) =>
    (packages().get(folder) ?? []).filter((path) => ties(path).package !== "main"),
  );
  const counts = (path: string): boolean => hasImports(path) && project.has(path) && !isIgnored(path);
  const linksOf = remembered((path: string) => {
    const family = counts(path) ? languageOf(path)?.family : undefined;
    const resolve = family && resolverFor(family);
    const links: Link[] = [];
    if (resolve === undefined) return links;
    for (const entry of ties(path).imports) {
      const targets = resolve(path, entry);
      // Elsewhere, naming one's own module loads nothing.
      const others = family === "javascript" ? targets : targets.filter((target) => target.path !== path);
      if (others.length > 0 || targets.length === 0) links.push({ entry, targets: others });
    }
    return links;
  });
  /** Whether a file gives a name only as a type: its own, or one that it passes on. */
  const givesType = (path: string, name: string, seen: Set<string>): boolean =>
    ties(path).types?.includes(name) ||
    (!seen.has(path) &&
      seen.add(path).size < MOST_BARRELS &&
      passedOn(path).some(
        ({ entry: { names, typeOnly }, targets: [target] }) =>
          (typeOnly && names.includes(name)) ||
          (target !== undefined &&
            !target.missing &&
            (names.includes(name) || names[0] === "*") &&
            givesType(target.path, name, seen)),
      ));
  const passedOn = remembered((path: string) =>
    ties(path).imports.some(({ reexport }) => reexport) ? linksOf(path).filter(({ entry }) => entry.reexport) : [],
  );
  const typeGivenBy = remembered((path: string) => remembered((name: string) => givesType(path, name, new Set())));
  // TypeScript drops an import of nothing but types, whether or not it says `type`.
  const takesOnlyTypes = ({ names, typeOnly }: Import, from: string, to: string): boolean =>
    typeOnly ?? (TYPESCRIPT.test(from) && names.length > 0 && names.every(typeGivenBy(to)));
  const edgesFrom = remembered((from: string) => {
    const edges = new Map<string, Edge>();
    for (const { entry, targets } of linksOf(from)) {
      for (const { path: to, missing, inert } of targets) {
        if (missing || edges.get(to)?.makesCycle) continue;
        const makesCycle = !inert && !DECLARATIONS.test(from) && !takesOnlyTypes(entry, from, to);
        if (makesCycle || !edges.has(to)) edges.set(to, { from, to, line: entry.line, makesCycle });
      }
    }
    return [...edges.values()];
  });
  return {
    importers: once(() => project.paths().filter(counts)),
    linksOf,
    edgesFrom,
    filesOf: (target) => (target.endsWith("/") ? membersOf(target) : [target]),
  };
}
