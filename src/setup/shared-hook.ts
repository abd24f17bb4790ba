// Through core.hooksPath, one hook may serve many repositories. The last of them to leave takes lh out of it.
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { dataFolder } from "../core/data-folder.js";
import { listFolder, pathWithin } from "../core/files.js";
import { digest } from "../core/hash.js";
import { readCached, writeRecord } from "../core/records.js";
import type { Repo } from "../git/repo.js";
import { LAUNCHER_NAME } from "./hook-scripts.js";

interface HookUser {
  state: string;
  file: string;
}

const usersFolder = (): string => join(dataFolder(), "hook-users");
const entryOf = ({ state }: Repo): string => join(usersFolder(), `${digest(state)}.json`);

export function joinHook(repo: Repo, file: string): void {
  if ([repo.root, dirname(repo.state)].every((own) => pathWithin(own, file) === undefined))
    writeRecord(entryOf(repo), { state: repo.state, file } satisfies HookUser);
}

/** Returns another repository that still relies on the hook, if there is one. */
export function leaveHook(repo: Repo): HookUser | undefined {
  const own = readCached<HookUser>(entryOf(repo));
  if (own === undefined) return undefined;
  rmSync(entryOf(repo));
  return listFolder(usersFolder())
    .map((name) => readCached<HookUser>(join(usersFolder(), name)))
    .find((other) => other?.file === own.file && existsSync(join(other.state, LAUNCHER_NAME)));
}
