// Through core.hooksPath, one hook may serve many repositories. The last of them to leave takes lh out of it.
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { dataFolder } from "../core/data-folder.js";
import { listFolder, pathWithin, removeIfEmpty } from "../core/files.js";
import { digest } from "../core/hash.js";
import { readCached, writeRecord } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import type { Keeper } from "./changes.js";
import { LAUNCHER_NAME } from "./hook-scripts.js";
import { handOverHook } from "./undo.js";

/** Kept in the repository too, which so finds its entry after a move. */
export interface HookUser {
  state: string;
  file: string;
}

const usersFolder = (): string => join(dataFolder(), "hook-users");
const entryOf = ({ state }: HookUser): string => join(usersFolder(), `${digest(state)}.json`);
const ownCopy = ({ state }: Repo): string => join(state, "hook-user.json");
const readUser = (path: string): HookUser | undefined => readCached<HookUser>(path, ["state", "file"]);

/** A repository that is not where it was may have been moved, and its gate must not go unnoticed. */
function mayRely({ state }: HookUser): boolean {
  return existsSync(join(state, LAUNCHER_NAME)) || !existsSync(dirname(state));
}

/** A copy of a repository leaves the original's entry alone. */
function forget(repo: Repo): HookUser | undefined {
  const own = readUser(ownCopy(repo));
  if (own && (own.state === repo.state || !existsSync(own.state))) rmSync(entryOf(own), { force: true });
  rmSync(ownCopy(repo), { force: true });
  return own;
}

/** How to restore the hook is kept apart from its users, any of which may be deleted. */
const keeperOf = (file: string): Keeper => ({ state: join(dataFolder(), "hook-changes", digest(file)) });

export function joinHook(repo: Repo, file: string): void {
  if ([repo.root, dirname(repo.state)].some((own) => pathWithin(own, file) !== undefined)) return;
  forget(repo);
  const user = { state: repo.state, file };
  for (const path of [ownCopy(repo), entryOf(user)]) writeRecord(path, user);
  handOverHook(repo, keeperOf(file));
}

/** For a repository that has been moved or copied since it joined. */
export function rejoinHook(repo: Repo): void {
  const own = readUser(ownCopy(repo));
  if (own && own.state !== repo.state) joinHook(repo, own.file);
}

/** Returns another repository that may still rely on the hook. If there is none, the hook is this one's to restore. */
export function leaveHook(repo: Repo): HookUser | undefined {
  const own = forget(repo);
  if (own === undefined) return undefined;
  const others = listFolder(usersFolder()).flatMap((name) => readUser(join(usersFolder(), name)) ?? []);
  const heir = others.find((other) => other.file === own.file && mayRely(other));
  if (heir) return heir;
  handOverHook(keeperOf(own.file), repo);
  removeIfEmpty(keeperOf(own.file).state);
  return undefined;
}
