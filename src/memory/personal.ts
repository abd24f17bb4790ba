// The personal store: outside the repository, and never read by sync, export or a worker.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { bestEffort, LhError } from "../core/errors.js";
import { pathWithin, realPath } from "../core/files.js";
import { digest } from "../core/hash.js";
import { readCached, writeRecord } from "../core/records.js";
import { ask } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { personalFolder, teamFolder } from "./places.js";

/** `git@host:team/app.git` and `https://me@host/team/app` are one project. */
function nameOf(repo: Repo): string {
  const address = ask(repo.root, ["config", "remote.origin.url"]) ?? repo.main;
  const whole = address.startsWith(".") ? resolve(repo.main, address) : address;
  const place = whole
    .replace(/^(?:\w+:\/\/)?(?:[^/]*@)?|(?:\.git)?\/*$/g, "")
    .replace(":", "/")
    .toLowerCase();
  return `${basename(place)
    .replace(/[^\w-]/g, "")
    .slice(0, 40)}-${digest(place).slice(0, 10)}`;
}

/** The name is settled once, so that the notes follow a checkout that moves, and a new clone finds them. */
export function personalLog(repo: Repo): string {
  const record = join(teamFolder(repo), "project.json");
  let name = readCached<{ name: string }>(record)?.name;
  if (name === undefined) {
    name = nameOf(repo);
    bestEffort(() => writeRecord(record, { name }));
  }
  return join(personalFolder(), `${basename(name)}.ndjson`);
}

export function liesInRepository(repo: Repo): boolean {
  return [repo.main, repo.root].some((top) => pathWithin(top, realPath(personalFolder())) !== undefined);
}

export function preparePersonalFolder(repo: Repo): void {
  const folder = personalFolder();
  if (liesInRepository(repo)) {
    const hint = "Set LH_HOME to a folder outside it, then run the command again";
    throw new LhError("usage", `Personal notes would lie inside this repository, in ${folder}`, hint);
  }
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Many people keep their home folder in git.
  if (!existsSync(join(folder, ".gitignore"))) writeFileSync(join(folder, ".gitignore"), "*\n");
}
