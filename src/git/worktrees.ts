import { existsSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LhError } from "../core/errors.js";
import { listFolder, readText, realPath } from "../core/files.js";
import { withLock } from "../core/lock.js";
import { git, gitFields } from "./git.js";
import { findCommit, headCommit, treeOf } from "./refs.js";
import { findRepo, openRepo, type Repo } from "./repo.js";
import { commitForPeople } from "./sign.js";

const UNFINISHED = "initializing";

interface Worktree {
  path: string;
  branch?: string;
  /** A worktree is locked while it is filled, so one that is still locked for that reason was cut short. */
  unfinished?: boolean;
}

export function listWorktrees(cwd: string): Worktree[] {
  const worktrees: Worktree[] = [];
  for (const field of gitFields(cwd, ["worktree", "list", "--porcelain", "-z"])) {
    const last = worktrees.at(-1);
    if (field.startsWith("worktree ")) worktrees.push({ path: realPath(field.slice("worktree ".length)) });
    else if (last && field.startsWith("branch refs/heads/")) last.branch = field.slice("branch refs/heads/".length);
    else if (last && field === `locked ${UNFINISHED}`) last.unfinished = true;
  }
  return worktrees;
}

export function isWholeWorktree(path: string): boolean {
  const found = findRepo(path);
  return (
    found?.root === path &&
    existsSync(join(found.gitDir, "index")) &&
    readText(join(found.gitDir, "locked"))?.trim() !== UNFINISHED
  );
}

/** What a `git worktree add` that was killed early leaves, and git then trips over. */
function removeStump(repo: Repo, path: string): void {
  const admin = join(dirname(repo.state), "worktrees", basename(path));
  const pointer = readText(join(admin, "gitdir"))?.trim();
  const isWhole =
    pointer && readText(join(admin, "commondir")) && readText(join(admin, "HEAD")) && readText(join(path, ".git"));
  if (isWhole || !existsSync(admin) || (pointer && realPath(pointer) !== join(path, ".git"))) return;
  if (listFolder(path).some((name) => name !== ".git")) return;
  for (const folder of [admin, path]) rmSync(folder, { recursive: true, force: true });
}

function unregister(repo: Repo, path: string): void {
  // Moved aside in one step, as half a worktree would look like one in which files were deleted.
  if (existsSync(path)) renameSync(path, `${path}~`);
  removeStump(repo, path);
  if (listWorktrees(repo.main).some((worktree) => worktree.path === path))
    git(repo.main, ["worktree", "remove", "--force", "--force", path]);
}

function removeRemains(path: string): void {
  rmSync(`${path}~`, { recursive: true, force: true, maxRetries: 3 });
}

/** Says whether it made one, which is still empty. */
function register(repo: Repo, path: string, branch: string, commit: string): boolean {
  removeStump(repo, path);
  const known = listWorktrees(repo.main).find((worktree) => worktree.path === path);
  if (known && !known.unfinished && existsSync(path)) return false;
  removeRemains(path);
  if (known) unregister(repo, path);
  if (listFolder(path).length > 0)
    throw new LhError("usage", `${path} is in the way`, "Move that folder, then run the command again");
  const start = findCommit(repo.main, `refs/heads/${branch}`)
    ? [path, branch]
    : ["--no-track", "-b", branch, path, commit];
  git(repo.main, ["worktree", "add", "--quiet", "--no-checkout", "--lock", "--reason", UNFINISHED, ...start]);
  return true;
}

/** Safe to call again after a crash: a whole worktree is kept, half a one is redone, and an existing branch is used. */
export function ensureWorktree(repo: Repo, path: string, branch: string, commit: string): Promise<void> {
  return withLock(repo.state, `worktree-${basename(path)}`, async () => {
    // git's own worktree commands trip over each other's half-written files. Filling one need not wait for the others.
    if (!(await withLock(repo.state, "worktrees", () => register(repo, path, branch, commit)))) return;
    // git adds to a log that exists, whatever the config says, and HEAD's leads to work that no branch holds.
    const settings = ["-c", "checkout.workers=0", "-c", "core.logAllRefUpdates=true"];
    git(path, [...settings, "reset", "--quiet", "--hard", "--no-recurse-submodules"]);
    rmSync(join(openRepo(path).gitDir, "locked"));
    removeRemains(path);
  });
}

/** The caller has made sure that nothing in it would be lost. */
export async function removeWorktree(repo: Repo, path: string, branch?: string): Promise<void> {
  removeRemains(path);
  await withLock(repo.state, "worktrees", () => {
    removeStump(repo, path);
    if (listWorktrees(repo.main).some((worktree) => worktree.path === path)) unregister(repo, path);
  });
  removeRemains(path);
  // Last, so that a branch which is still there shows that this was cut short.
  if (branch)
    await withLock(repo.state, "worktrees", () => git(repo.main, ["update-ref", "-d", `refs/heads/${branch}`]));
}

/** Commits a tree in one of lh's own worktrees, concluding any merge there. The files are not touched. */
export function commitInWorktree(dir: string, tree: string, message: string): string {
  const head = headCommit(dir);
  const merging = findCommit(dir, "MERGE_HEAD");
  if (merging === undefined && treeOf(dir, head) === tree) return head;
  const commit = commitForPeople(dir, tree, merging ? [head, merging] : [head], message);
  git(dir, ["reset", "--quiet", "--mixed", commit]);
  return commit;
}
