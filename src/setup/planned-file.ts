import { resolve } from "node:path";
import type { Repo } from "../git/repo.js";
import { type Edit, shownPath, writeFile } from "./changes.js";

export interface PlannedFile extends Omit<Edit, "file"> {
  /** From the top of the checkout, when it lies there. */
  path: string;
  /** "kept" is a file of the user's that differs from lh's. */
  action: "written" | "removed" | "unchanged" | "kept";
}

export function plannedEdit(repo: Repo, edit: Edit | undefined): PlannedFile[] {
  return edit ? [{ ...edit, path: shownPath(repo, edit.file), action: "written" }] : [];
}

export function applyFiles(repo: Repo, files: readonly PlannedFile[]): void {
  for (const { path, action, ...edit } of files)
    if (action === "written" || action === "removed") writeFile(repo, { ...edit, file: resolve(repo.root, path) });
}
