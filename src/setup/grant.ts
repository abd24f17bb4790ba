// Opens the lanes folder and lh to a host, in a file that git never shows.
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathWithin, readBytes } from "../core/files.js";
import { tryGit } from "../git/git.js";
import type { Repo } from "../git/repo.js";
import type { HostName } from "../hosts/detect.js";
import { grantEntries } from "../hosts/grants.js";
import { lanesFolder } from "../lanes/folder.js";
import { type Edit, planJsonEdit } from "./changes.js";
import { applyFiles, type PlannedFile, plannedEdit } from "./planned-file.js";

/** The settings name a folder of this machine, so they are not for committing. */
function exclusion(repo: Repo, host: HostName, settings: string): Edit | undefined {
  const path = pathWithin(repo.root, settings);
  if (path === undefined || tryGit(repo.root, ["check-ignore", "--quiet", "--no-index", path]).status !== 1)
    return undefined;
  const file = join(dirname(repo.state), "info", "exclude");
  const [present, added] = [readBytes(file)?.toString("latin1") ?? "", `/${path}\n`];
  if (present.includes(added)) return undefined;
  return { part: host, file, content: Buffer.from(present.replace(/[^\n]$/, "$&\n") + added, "latin1"), added };
}

export function planGrant(repo: Repo, host: HostName): PlannedFile[] {
  const { file, entries } = grantEntries(host, repo.root, lanesFolder(repo));
  const edit = planJsonEdit(host, file, entries);
  return [edit && exclusion(repo, host, file), edit].flatMap((one) => plannedEdit(repo, one));
}

/** The folder comes first, or a host that is running would ignore its entry. */
export function applyGrants(repo: Repo, files: readonly PlannedFile[]): void {
  mkdirSync(lanesFolder(repo), { recursive: true });
  applyFiles(repo, files);
}
