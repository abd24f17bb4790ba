// Resolvers see a list of paths and never the disk, so that they serve a tree in git as well as a checkout.
import type { Import, Ties } from "../../languages/language.js";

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

/** The top of the repository is the empty string. */
export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Several times faster than posix.join, and it never leaves a dot or a slash at an end. */
export function joined(folder: string, relative: string): string {
  const parts = folder === "" ? [] : [folder];
  for (const part of relative.split("/")) {
    if (part === "." || part === "") continue;
    const last = part === ".." ? parts.pop() : undefined;
    if (last === undefined) parts.push(part);
    else if (last === ".." || last.endsWith("/..")) parts.push(last, part);
    else if (last.includes("/")) parts.push(folderOf(last));
  }
  return parts.join("/");
}

/** The folder itself, then each one above it. */
export function upwardsFrom(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...upwardsFrom(folderOf(folder))];
}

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
