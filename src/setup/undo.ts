// Takes set-up's changes back, newest first. What somebody else has written since then stays.
import { existsSync, lstatSync, renameSync, rmSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { readBytes, removeIfEmpty, writeAtomic } from "../core/files.js";
import { isJsonObject, withoutEntry } from "../core/json-edit.js";
import { readLog, recordLine } from "../core/records.js";
import { git, tryGit } from "../git/git.js";
import type { Repo } from "../git/repo.js";
import {
  type Change,
  changesPath,
  contentDigest,
  type Keeper,
  type Part,
  putContent,
  record,
  shownPath,
} from "./changes.js";

export interface Undone {
  path: string;
  /** "cleaned" has lost lh's part and kept the user's later edits. "kept" could not be told from them. */
  action: "removed" | "restored" | "cleaned" | "kept";
}

const MOST_COMMITS = 100;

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

function undoOne(checkout: string, change: Change): Undone["action"] | undefined {
  const file = resolve(checkout, change.path);
  if (change.type === "written") return unwrite(file, change);
  if (change.type === "folder") return void removeIfEmpty(file);
  const [aside, isThere] = [resolve(checkout, change.to), (path: string) => lstatSync(path, { throwIfNoEntry: false })];
  if (!isThere(aside)) return undefined;
  if (isThere(file)) return "kept";
  renameSync(aside, file);
  return "restored";
}

/** It was committed, perhaps edited, on a branch that is not checked out, so it can be taken back only there. */
function isOnAnotherBranch({ root }: Repo, change: Change): boolean {
  if (change.type !== "written" || isAbsolute(change.path)) return false;
  const elsewhere = ["--literal-pathspecs", "rev-list", "--branches", "--not", "HEAD", "--", change.path];
  const commits = tryGit(root, elsewhere).stdout.toString().match(/\w+/g) ?? [];
  if (commits.length === 0) return false;
  const holding = commits.slice(0, MOST_COMMITS).map((commit) => `--contains=${commit}`);
  const tips = git(root, ["for-each-ref", "--format=%(objectname)", ...holding, "refs/heads"]).split("\n");
  return tips.some((tip) => {
    const { status, stdout: content } = tryGit(root, ["cat-file", "blob", `${tip}:${change.path}`]);
    if (status !== 0) return false;
    const isOnlyOurs = change.before === undefined && change.added === undefined;
    const holdsOurs = withoutAddition(content, change)?.equals(content) !== true;
    return isOnlyOurs || holdsOurs || contentDigest(content) === change.after;
  });
}

function keepOnly(keeper: Keeper, changes: readonly Change[]): void {
  if (changes.length > 0) writeAtomic(changesPath(keeper), `${changes.map(recordLine).join("\n")}\n`);
  else rmSync(resolve(changesPath(keeper), ".."), { recursive: true, force: true });
}

const changesOf = (keeper: Keeper): Change[] => readLog<Change>(changesPath(keeper), ["type", "part", "path"]);

/** Leaves it to another to take back the changes to a hook that lies outside the repository. */
export function handOverHook(from: Keeper, to: Keeper): void {
  const changes = changesOf(from);
  const shared = changes.filter(({ part, path }) => part === "hook" && isAbsolute(path));
  for (const change of shared) record(to, change);
  keepOnly(
    from,
    changes.filter((change) => !shared.includes(change)),
  );
}

/** What was committed is in a linked worktree too. */
function checkoutsWith({ main, root }: Repo, { path }: Change): string[] {
  return root !== main && !isAbsolute(path) && existsSync(resolve(root, path)) ? [main, root] : [main];
}

export function undoChanges(repo: Repo, isWanted: (part: Part) => boolean): Undone[] {
  const changes = changesOf(repo);
  const actions = new Map<string, Undone["action"]>();
  const elsewhere = new Set<Change>();
  for (const change of changes.filter(({ part }) => isWanted(part)).reverse()) {
    for (const checkout of checkoutsWith(repo, change)) {
      const action = undoOne(checkout, change);
      if (action) actions.set(shownPath(repo, resolve(checkout, change.path)), action);
    }
    if (isOnAnotherBranch(repo, change)) elsewhere.add(change);
  }
  const isPending = (change: Change): boolean =>
    elsewhere.has(change) || (elsewhere.size > 0 && change.type === "folder");
  keepOnly(
    repo,
    changes.filter((change) => !isWanted(change.part) || isPending(change)),
  );
  return Array.from(actions, ([path, action]) => ({ path, action })).reverse();
}
