import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmdirSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import { errorCode } from "./errors.js";

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function readBytes(path: string): Buffer | undefined {
  return unlessMissing(() => readFileSync(path));
}

/** UTF-8 without its byte order mark, or undefined when there is no such file. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && new TextDecoder().decode(bytes);
}

export function listFolder(path: string): string[] {
  return unlessMissing(() => readdirSync(path)) ?? [];
}

/** Writes by rename, so that a reader or a crash never sees half a file. */
export function writeAtomic(path: string, content: string | Uint8Array, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  writeFileSync(draft, content, { mode });
  // The umask has narrowed it.
  if (mode !== undefined) chmodSync(draft, mode);
  renameSync(draft, path);
}

export function removeIfEmpty(folder: string): void {
  if (existsSync(folder) && listFolder(folder).length === 0) rmdirSync(folder);
}

/** Resolves links in as much of the path as exists. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** The path below a folder with forward slashes, as git writes it, or undefined when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const below = relative(folder, path);
  if (below === ".." || below.startsWith(`..${sep}`) || isAbsolute(below)) return undefined;
  return below.split(sep).join("/");
}

/** A path or glob that was typed in full, as it is from the top of `root`. */
export function fromTop(root: string, typed: string): string {
  const below = isAbsolute(typed) ? pathWithin(root, realPath(typed)) : undefined;
  return below === "" ? "." : (below ?? typed);
}
