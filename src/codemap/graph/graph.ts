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
const DECLARATIONS = /\.(?:d\.[cm]?ts|pyi)$/;

export function hasImports(path: string): boolean {
  return languageOf(path)?.ties !== undefined && !isVendored(path);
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
  // TypeScript drops an import of nothing but types, whether or not it says `type`.
  const takesOnlyTypes = ({ names, typeOnly }: Import, to: string): boolean =>
    typeOnly ?? (names.length > 0 && names.every((name) => ties(to).types?.includes(name)));
  const edgesFrom = remembered((from: string) => {
    const edges = new Map<string, Edge>();
    for (const { entry, targets } of linksOf(from)) {
      for (const { path: to, missing, inert } of targets) {
        if (missing || edges.get(to)?.makesCycle) continue;
        const makesCycle = !inert && !DECLARATIONS.test(from) && !takesOnlyTypes(entry, to);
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
