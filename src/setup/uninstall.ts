// Takes lh out of a repository. What people and agents wrote stays, and is named.
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { bestEffort, LhError } from "../core/errors.js";
import { listFolder, removeIfEmpty } from "../core/files.js";
import { isLocked } from "../core/lock.js";
import { CONFIG_PATH, COPIED_PATH, SHARDS_FOLDER } from "../core/paths.js";
import { count, listSome } from "../core/text.js";
import { openRuns } from "../flow/runs.js";
import { dropScratch } from "../gate/scratch.js";
import { git } from "../git/git.js";
import { findCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { HOST_NAMES, type HostName } from "../hosts/detect.js";
import { namesFolder } from "../hosts/grants.js";
import { lanesFolder } from "../lanes/folder.js";
import { personalFolder, teamFolder, teamLog } from "../memory/places.js";
import { launcherPath } from "./git-hook.js";
import { type HookUser, leaveHook } from "./shared-hook.js";
import { type Undone, undoChanges } from "./undo.js";

export interface Left {
  what: string;
  where: string;
}

export function revokeGrants(repo: Repo, hosts: readonly HostName[]): Undone[] {
  const undone = undoChanges(repo, (part) => hosts.some((host) => host === part));
  const lanes = bestEffort(() => lanesFolder(repo));
  if (lanes && !HOST_NAMES.some((host) => namesFolder(host, repo.root, lanes))) removeIfEmpty(lanes);
  return undone;
}

function unmergedBranches(repo: Repo): string[] {
  const filter = findCommit(repo.main, "HEAD") ? ["--no-merged", "HEAD"] : [];
  const listed = git(repo.main, ["for-each-ref", "--format=%(refname:short)", ...filter, "refs/heads/lh/"]);
  return listed.split("\n").filter(Boolean);
}

/** In git's folder. Without any of these, all that lh has there is its own bookkeeping. */
function leftInState(repo: Repo): Left[] {
  const hasNotes = existsSync(teamLog(repo, "written")) || existsSync(teamLog(repo, "received"));
  const holds = (name: string): boolean => listFolder(join(repo.state, name)).length > 0;
  return [
    hasNotes && { what: "the team's notes", where: teamFolder(repo) },
    holds("setup") && {
      what: "what lh init wrote on another branch",
      where: "to take it back, run lh uninstall --repo where that branch is checked out",
    },
    holds("kept") && { what: "ignored files from removed lanes", where: join(repo.state, "kept") },
    (holds("runs") || holds("lanes")) && { what: "the record of runs and lanes", where: repo.state },
  ].filter((left) => left !== false);
}

function leftElsewhere(repo: Repo, lanes: string | undefined, undone: readonly Undone[]): Left[] {
  const branches = unmergedBranches(repo);
  const isThere = (path: string): boolean =>
    existsSync(join(repo.root, path)) && undone.every((one) => one.path !== path);
  return [
    branches.length > 0 && {
      what: `unmerged work on ${count(branches.length, "branch")}`,
      where: listSome(branches, 10),
    },
    lanes !== undefined &&
      existsSync(lanes) && { what: "lanes with their files, which lh lane drop removes", where: lanes },
    existsSync(personalFolder()) && { what: "your personal notes", where: personalFolder() },
    isThere(SHARDS_FOLDER) && { what: "exported notes", where: SHARDS_FOLDER },
    isThere(CONFIG_PATH) && { what: "a config that lh init has no record of writing here", where: CONFIG_PATH },
    isThere(COPIED_PATH) && {
      what: "a layer that lh init has no record of copying here",
      where: `listed in ${COPIED_PATH}`,
    },
  ].filter((left) => left !== false);
}

function leftFor({ state, file }: HookUser): Left {
  const what = "a hook that another repository relies on, and that does nothing here now";
  const unseen = `. That one is no longer at ${dirname(state)}: if it was deleted, take lh's lines out by hand`;
  return { what, where: existsSync(state) ? file : `${file}${unseen}` };
}

export function uninstallFromRepo(repo: Repo): { undone: Undone[]; left: Left[] } {
  const driven = openRuns(repo).find(({ id }) => isLocked(repo.state, `drive-${id}`));
  if (driven)
    throw new LhError("usage", `lh drive is at work on run ${driven.id}`, "End it, then run lh uninstall --repo");
  // Read while the config is still there.
  const lanes = bestEffort(() => lanesFolder(repo));
  const heir = leaveHook(repo);
  const undone = undoChanges(repo, () => true);
  if (lanes) removeIfEmpty(lanes);
  dropScratch(repo);
  const inState = leftInState(repo);
  const spent = inState.length > 0 ? [launcherPath(repo), join(repo.state, "cache")] : [repo.state];
  for (const path of spent) rmSync(path, { recursive: true, force: true, maxRetries: 3 });
  return { undone, left: [...inState, ...(heir ? [leftFor(heir)] : []), ...leftElsewhere(repo, lanes, undone)] };
}
