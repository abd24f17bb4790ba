// Paths as git writes them: from the top of the repository, with forward slashes.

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
