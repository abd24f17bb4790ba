// git over the network. A token goes only to the address that it is for, and never into a file or a command line.
import { LhError } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { type GitResult, git, tryGit } from "./git.js";
import { isShallow } from "./refs.js";

export const FETCH = [
  "fetch",
  "--quiet",
  "--no-tags",
  "--no-write-fetch-head",
  "--no-recurse-submodules",
  "--no-auto-gc",
];

let login: Record<string, string> = {};

export function useTokenFor(address: string, token: string): void {
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const settings = [
    // An empty value drops the earlier ones: a CI job's own header, and helpers, which forget a login that is refused.
    [`credential.${address}.helper`, ""],
    [`http.${address}/.extraHeader`, ""],
    [`http.${address}/.extraHeader`, `Authorization: Basic ${btoa(`x-access-token:${token}`)}`],
  ] as const;
  login = { GIT_CONFIG_COUNT: String(first + settings.length) };
  settings.forEach(([key, value], at) => {
    login[`GIT_CONFIG_KEY_${first + at}`] = key;
    login[`GIT_CONFIG_VALUE_${first + at}`] = value;
  });
}

export function tryRemote(cwd: string, args: readonly string[]): GitResult {
  // Unattended, a question or a stalled connection would wait for ever.
  const unattended = { GIT_TERMINAL_PROMPT: "0", GIT_HTTP_LOW_SPEED_LIMIT: "1", GIT_HTTP_LOW_SPEED_TIME: "120" };
  return tryGit(cwd, args, { env: { ...(process.stdin.isTTY ? {} : unattended), ...login } });
}

export function unreachable(remote: string, { stderr }: GitResult): LhError {
  const hint = "See that it is up and that your login or LH_FORGE_TOKEN may use it, then run the command again";
  return new LhError("broken", `git failed with ${remote}: ${oneLine(stderr, 600)}`, hint);
}

function askRemote(cwd: string, remote: string, command: readonly string[], refs: readonly string[]): string {
  const result = tryRemote(cwd, [...command, "--", remote, ...refs]);
  if (result.status !== 0) throw unreachable(remote, result);
  return result.stdout.toString();
}

export function listRemotes(cwd: string): string[] {
  return git(cwd, ["remote"]).split("\n").filter(Boolean);
}

/** origin, or else the only one. */
export function usualRemote(remotes: readonly string[]): string | undefined {
  return remotes.length === 1 ? remotes[0] : remotes.find((name) => name === "origin");
}

/** Commits by their refs' full names. */
export function remoteRefs(cwd: string, remote: string, patterns: readonly string[]): Map<string, string> {
  const listed = askRemote(cwd, remote, ["ls-remote"], patterns).matchAll(/^(\w+)\t(.+)/gm);
  return new Map(Array.from(listed, ([, commit = "", ref = ""]) => [ref, commit]));
}

/** Into no ref, so that several processes can share a clone. git skips what is already here. */
export function fetchCommits(cwd: string, remote: string, commits: readonly string[]): void {
  // Windows limits a command line to 32,000 characters.
  for (let at = 0; at < commits.length; at += 400) askRemote(cwd, remote, FETCH, commits.slice(at, at + 400));
}

/** A CI job's clone is too shallow to merge in. */
export function fetchHistory(cwd: string, remote: string, commits: readonly string[]): void {
  if (isShallow(cwd)) askRemote(cwd, remote, [...FETCH, "--unshallow"], commits);
}

export interface Branch {
  name: string;
  commit: string;
}

export function fetchDefaultBranch(cwd: string, remote: string): Branch {
  const [, name, commit] =
    /^ref: refs\/heads\/(.+)\tHEAD\n(\w+)\tHEAD$/m.exec(askRemote(cwd, remote, ["ls-remote", "--symref"], ["HEAD"])) ??
    [];
  if (!name || !commit) throw new LhError("usage", `${remote} has no default branch`, "Push the project there first");
  fetchCommits(cwd, remote, [commit]);
  return { name, commit };
}

export interface RefUpdate {
  ref: string;
  to: string;
  /** Where it must stand now, which may be "" for nowhere. Left out, it may only move forward. */
  from?: string;
}

/** All or none. */
export function pushRefs(cwd: string, remote: string, updates: readonly RefUpdate[]): GitResult {
  const expected = updates.flatMap(({ ref, from }) => (from === undefined ? [] : `--force-with-lease=${ref}:${from}`));
  const flags = ["--quiet", "--no-follow-tags", "--no-recurse-submodules", ...(updates.length > 1 ? ["--atomic"] : [])];
  return tryRemote(cwd, ["push", ...flags, ...expected, "--", remote, ...updates.map(({ ref, to }) => `${to}:${ref}`)]);
}
