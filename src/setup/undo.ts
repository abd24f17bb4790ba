// Takes set-up's changes back, newest first. What somebody else has written since then stays.
import { lstatSync, renameSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { readBytes, removeIfEmpty, writeAtomic } from "../core/files.js";
import { isJsonObject, withoutEntry } from "../core/json-edit.js";
import { readLog, recordLine } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import { type Change, changesPath, contentDigest, type Part, putContent, shownPath } from "./changes.js";

export interface Undone {
  path: string;
  /** "cleaned" has lost lh's part and kept the user's later edits. "kept" could not be told from them. */
  action: "removed" | "restored" | "cleaned" | "kept";
}

type Written = Extract<Change, { type: "written" }>;

function withoutAddition(present: Buffer, { added, before }: Written): Buffer | undefined {
  if (added === undefined) return present;
  if (typeof added === "string") {
    const text = present.toString("latin1");
    return Buffer.from(text.replace(added, "").replace(added.replaceAll("\n", "\r\n"), ""), "latin1");
  }
  if (!isJsonObject(present.toString())) return present;
  const rest = added.reduce(withoutEntry, present.toString());
  return before === undefined && /^\s*\{\s*\}\s*$/.test(rest) ? undefined : Buffer.from(rest);
}

function unwrite(file: string, change: Written): Undone["action"] | undefined {
  const [present, before] = [
    readBytes(file),
    change.before === undefined ? undefined : Buffer.from(change.before, "base64"),
  ];
  const isAsWritten = contentDigest(present) === change.after;
  if (!isAsWritten && (present === undefined || before?.equals(present))) return undefined;
  const content = isAsWritten || present === undefined ? before : withoutAddition(present, change);
  if (present && content?.equals(present)) return "kept";
  putContent(file, content);
  return content === undefined ? "removed" : isAsWritten ? "restored" : "cleaned";
}

function undoOne(repo: Repo, change: Change): Undone["action"] | undefined {
  const file = resolve(repo.main, change.path);
  if (change.type === "written") return unwrite(file, change);
  if (change.type === "folder") return void removeIfEmpty(file);
  const [aside, isThere] = [
    resolve(repo.main, change.to),
    (path: string) => lstatSync(path, { throwIfNoEntry: false }),
  ];
  if (!isThere(aside)) return undefined;
  if (isThere(file)) return "kept";
  renameSync(aside, file);
  return "restored";
}

export function undoChanges(repo: Repo, isWanted: (part: Part) => boolean): Undone[] {
  const changes = readLog<Change>(changesPath(repo), ["type", "part", "path"]);
  const actions = new Map<string, Undone["action"]>();
  for (const change of changes.filter(({ part }) => isWanted(part)).reverse()) {
    const action = undoOne(repo, change);
    if (action) actions.set(shownPath(repo, resolve(repo.main, change.path)), action);
  }
  const rest = changes.filter(({ part }) => !isWanted(part));
  if (rest.length > 0) writeAtomic(changesPath(repo), `${rest.map(recordLine).join("\n")}\n`);
  else rmSync(resolve(changesPath(repo), ".."), { recursive: true, force: true });
  return Array.from(actions, ([path, action]) => ({ path, action })).reverse();
}
