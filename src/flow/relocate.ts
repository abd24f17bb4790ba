// Brings the open runs and lanes along when their repository has been moved or copied.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { bestEffort } from "../core/errors.js";
import { pathWithin } from "../core/files.js";
import { withLock } from "../core/lock.js";
import { type Home, readHome, writeHome } from "../git/home.js";
import { gitDirOf, type Repo } from "../git/repo.js";
import { lanesFolder } from "../lanes/folder.js";
import { listLeases } from "../lanes/leases.js";
import { laneKey, readLane, rewriteLane } from "../lanes/store.js";
import { leaseLane } from "./create-lane.js";
import { openRuns, saveRun } from "./runs.js";

/** Not by `git worktree repair`, which in a copy would take the worktree from the original. */
function findWorktree(repo: Repo, old: Home, path: string): string {
  const isCopy = existsSync(old.state);
  const usual = join(lanesFolder(repo), basename(path));
  const adminOf = (folder: string): string | undefined => bestEffort(() => gitDirOf(folder));
  const isOurs = (folder: string): boolean => {
    const admin = adminOf(folder);
    // A repository of its own is no worktree.
    if (admin === undefined || admin === join(folder, ".git")) return false;
    return [old, repo].some(({ state }) => pathWithin(dirname(state), admin) !== undefined);
  };
  const found = [usual, resolve(repo.main, relative(old.main, path)), path]
    .filter((one) => !isCopy || one !== path)
    .find(isOurs);
  const admin = join(dirname(repo.state), "worktrees", basename(adminOf(found ?? path) ?? path));
  if (found) {
    writeFileSync(join(found, ".git"), `gitdir: ${admin}\n`);
    writeFileSync(join(admin, "gitdir"), `${join(found, ".git")}\n`);
    return found;
  }
  // It may only be out of sight, as from a container.
  if (!isCopy || path === usual) return path;
  // The folder is the original's. This copy makes its own from the branch.
  rmSync(admin, { recursive: true, force: true });
  return usual;
}

export function relocate(repo: Repo): Promise<void> {
  return withLock(repo.state, "relocate", () => {
    const old = readHome(repo.state);
    if (old === undefined || old.state === repo.state) return;
    const inCheckout = (path: string): string => {
      const below = pathWithin(old.main, path);
      return below === undefined ? path : join(repo.main, below);
    };
    const moved = new Map<string, string>();
    for (const run of openRuns(repo)) {
      const checkout = inCheckout(run.checkout);
      if (run.kind === "planned") moved.set(run.path, findWorktree(repo, old, run.path));
      saveRun(
        repo,
        run.kind === "planned" ? { ...run, checkout, path: moved.get(run.path) ?? run.path } : { ...run, checkout },
      );
    }
    for (const lane of listLeases(repo).flatMap((lease) => readLane(repo, laneKey(lease)) ?? [])) {
      const path = lane.branch ? findWorktree(repo, old, lane.path) : (moved.get(lane.path) ?? inCheckout(lane.path));
      const now = { ...lane, path, checkout: inCheckout(lane.checkout) };
      rewriteLane(repo, now);
      leaseLane(repo, now);
    }
    writeHome(repo);
  });
}
