// Resolvers see a list of paths and never the disk, so that they serve a tree in git as well as a checkout.
import type { Import, Ties } from "../../languages/language.js";
import { folderOf, nameOf, upwardsFrom } from "../../paths.js";

export interface Project {
  paths(): readonly string[];
  has(path: string): boolean;
  read(path: string): string | undefined;
  ties(path: string): Ties;
}

export interface Target {
  /** A file or, ending in a slash, a Go package. */
  path: string;
  /** The import means a file of this repository, and this is about where it would be. */
  missing?: true;
  /** What to call a missing one, where the specifier does not say. */
  label?: string;
  /** It orders nothing at run time, so it makes no cycle. */
  inert?: true;
}

/** No targets means a package from outside. */
export type Resolver = (importer: string, entry: Import) => Target[];

export function filesNamed(project: Project, name: string): string[] {
  return project.paths().filter((path) => path.endsWith(name) && nameOf(path) === name);
}

/** Of several places that could be meant, the one that shares most folders with the importer. */
export function nearest<T>(
  importer: string,
  candidates: readonly T[],
  pathOf: (candidate: T) => string,
): T | undefined {
  if (candidates.length < 2) return candidates[0];
  for (const folder of upwardsFrom(folderOf(importer))) {
    const found = candidates.find((candidate) => folder === "" || `${pathOf(candidate)}/`.startsWith(`${folder}/`));
    if (found !== undefined) return found;
  }
  return undefined;
}
