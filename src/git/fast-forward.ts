import { rmSync } from "node:fs";
import { join } from "node:path";
import { LhError } from "../core/errors.js";
import { withLock } from "../core/lock.js";
import { oneLine } from "../core/text.js";
import { tryGit } from "./git.js";
import { isAncestor } from "./refs.js";
import { operationIn, type Repo } from "./repo.js";
import { changesBetween } from "./trees.js";
import { listWorktrees } from "./worktrees.js";

/** git had found nothing of the user's in these files before it began to write them, so they can be put back. */
function undoHalfMerge(dir: string, commit: string): void {
  const changes = changesBetween(dir, "HEAD", commit);
  for (const { path } of changes.filter(({ status, after }) => status === "added" && !after.startsWith("160000")))
    rmSync(join(dir, path), { force: true });
  const input = changes.flatMap(({ path, status }) => (status === "added" ? [] : `${path}\0`)).join("");
  tryGit(dir, ["checkout-index", "--force", "-z", "--stdin"], { input });
}

/** Moves a branch forward. Where it is checked out the files move with it, or the next commit there would undo it. */
export async function fastForward(repo: Repo, branch: string, commit: string): Promise<void> {
  const worktrees = await withLock(repo.state, "worktrees", () => listWorktrees(repo.main));
  const checkout = worktrees.find((worktree) => worktree.branch === branch)?.path;
  const ownOptions = `--config-env=branch.${branch}.mergeOptions=LH_OPTIONS`;
  const merge = [ownOptions, "merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", commit];
  const fetch = ["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", ".", `${commit}:refs/heads/${branch}`];
  const env = { LC_ALL: "C", LH_OPTIONS: "--ff-only" };
  const { status, stderr } = tryGit(checkout ?? repo.main, checkout ? merge : fetch, { env });
  // The lane is deleted next, so git's word is not enough.
  if (status === 0 && isAncestor(repo.main, commit, `refs/heads/${branch}`)) return;
  if (checkout && /^error: unable to (?:write|create) file/m.test(stderr)) {
    undoHalfMerge(checkout, commit);
    const hint = "See that its disk has room and that you may write there, then merge again";
    throw new LhError(
      "broken",
      `${branch} has not moved, as ${checkout} could not be written: ${oneLine(stderr, 300)}`,
      hint,
    );
  }
  const busy = checkout ? undefined : worktrees.find(({ path }) => operationIn(path))?.path;
  const hint = busy
    ? `Finish the ${operationIn(busy)} in ${busy}`
    : `Commit or move what is in the way${checkout ? ` in ${checkout}` : ""}`;
  throw new LhError("needs-person", `${branch} cannot move yet: ${oneLine(stderr, 400)}`, `${hint}, then merge again`);
}
