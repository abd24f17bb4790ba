import { LhError } from "../core/errors.js";
import { git, gitFailure, tryGit } from "./git.js";

/** What git printed, or undefined when it answered no. */
export function ask(cwd: string, args: readonly string[]): string | undefined {
  const result = tryGit(cwd, args);
  if (result.status > 1) throw gitFailure(cwd, args, result);
  return result.status === 0 ? result.stdout.toString().trimEnd() : undefined;
}

export function findCommit(cwd: string, ref: string): string | undefined {
  const { status, stdout } = tryGit(cwd, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);
  return status === 0 ? stdout.toString().trim() : undefined;
}

export function commitOf(cwd: string, ref: string): string {
  const commit = findCommit(cwd, ref);
  if (commit) return commit;
  headCommit(cwd);
  throw new LhError("usage", `No commit is called ${ref}`, "To see the branches, run git branch --all");
}

export function headCommit(cwd: string): string {
  const commit = ask(cwd, ["rev-parse", "--verify", "--quiet", "HEAD"]);
  if (commit) return commit;
  throw new LhError(
    "usage",
    "This repository has no commit yet",
    'Make the first with git add -A && git commit -m "Start"',
  );
}

export function treeOf(cwd: string, commit: string): string {
  return git(cwd, ["rev-parse", `${commit}^{tree}`]);
}

export function currentBranch(cwd: string): string | undefined {
  return ask(cwd, ["symbolic-ref", "--quiet", "HEAD"])?.replace("refs/heads/", "");
}

export function isShallow(cwd: string): boolean {
  return git(cwd, ["rev-parse", "--is-shallow-repository"]) === "true";
}

export function isAncestor(cwd: string, ancestor: string, descendant: string): boolean {
  return ask(cwd, ["merge-base", "--is-ancestor", ancestor, descendant]) !== undefined;
}

/** Where the work left `ref`: a branch that has moved on since is not blamed on this one. */
export function forkFrom(cwd: string, ref: string, head = "HEAD"): string {
  const given = commitOf(cwd, ref);
  return ask(cwd, ["merge-base", given, head]) ?? given;
}

/** What a default branch is usually called, where the remote has not said. */
export const TRUNK_NAMES = ["main", "master", "trunk"];

/** The refs of those names, but for one branch's. */
export function localTrunks(except: string): string[] {
  return TRUNK_NAMES.map((name) => `refs/heads/${name}`).filter((ref) => ref !== except);
}

const REMOTE_TRUNKS = ["HEAD", ...TRUNK_NAMES].map((name) => `refs/remotes/*/${name}`);

/** Where to look for the default branch, best first. A clone may call its remote something else than origin. */
function trunksAmong(refs: readonly string[]): string[] {
  const remotes = refs.flatMap((ref) => /^refs\/remotes\/[^/]+/.exec(ref) ?? []);
  const remote = remotes.find((name) => name.endsWith("/origin")) ?? remotes[0];
  return [
    `${remote}/HEAD`,
    ...["refs/heads", remote].flatMap((place) => TRUNK_NAMES.map((name) => `${place}/${name}`)),
  ];
}

/** Where work outside any run began: the fork from the default branch; on that branch, from its upstream; else HEAD. */
export function forkPoint(cwd: string): string {
  const format = "--format=%(HEAD)%00%(refname)%00%(objectname)%00%(symref)%00%(upstream)";
  const refs = git(cwd, ["for-each-ref", format, "refs/heads", ...REMOTE_TRUNKS])
    .split("\n")
    .map((line) => line.split("\0"))
    .map(([mark, name = "", commit, symref, upstream]) => ({ isHead: mark === "*", name, commit, symref, upstream }));
  const current = refs.find(({ isHead }) => isHead);
  const head = current?.commit ?? headCommit(cwd);
  const trunk = trunksAmong(refs.map(({ name }) => name)).flatMap((name) => refs.filter((ref) => ref.name === name))[0];
  const trunkBranch = (trunk?.symref || trunk?.name)?.replace(/^refs\/remotes\/[^/]+/, "refs/heads");
  const onTrunk = trunk === undefined || trunkBranch === current?.name;
  const other = onTrunk ? current?.upstream && findCommit(cwd, current.upstream) : trunk.commit;
  return (other && other !== head && ask(cwd, ["merge-base", head, other])) || head;
}

const [NAME, EMAIL] = ["lean-harness", "lh@localhost"];
export const OWN_IDENTITY = {
  GIT_AUTHOR_NAME: NAME,
  GIT_AUTHOR_EMAIL: EMAIL,
  GIT_COMMITTER_NAME: NAME,
  GIT_COMMITTER_EMAIL: EMAIL,
};

let knowsUser: boolean | undefined;

/** The user's own identity where git knows one. A fresh machine or a CI job has none, and still needs its commits. */
export function identity(cwd: string): Record<string, string> {
  knowsUser ??= ["AUTHOR", "COMMITTER"].every((role) => tryGit(cwd, ["var", `GIT_${role}_IDENT`]).status === 0);
  return knowsUser ? {} : OWN_IDENTITY;
}

export function commitTree(
  cwd: string,
  tree: string,
  parents: readonly string[],
  message: string,
  author = identity(cwd),
): string {
  const args = ["commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
  return git(cwd, args, { input: `${message}\n`, env: author });
}

export interface MergedTree {
  tree: string;
  conflicts: string[];
}

/** The tree that merging two commits gives, or the files in which they conflict. */
export function mergeTrees(cwd: string, ours: string, theirs: string): MergedTree {
  const options = ["--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z"];
  const args = ["merge-tree", ...options, ours, theirs];
  const result = tryGit(cwd, args);
  const [tree, ...conflicts] = result.stdout.toString().split("\0").filter(Boolean);
  if (tree === undefined || result.status > 1) throw gitFailure(cwd, args, result);
  return { tree, conflicts };
}

/** The changes from a commit to a tree, and no others, laid on another commit. */
export function layOver(cwd: string, from: string, to: string, target: string): MergedTree {
  // Giving both sides `from` as their parent makes it the merge base, which git 2.38 cannot be told.
  const side = (content: string): string => commitTree(cwd, `${content}^{tree}`, [from], "One side of a merge");
  return mergeTrees(cwd, side(target), side(to));
}
