// What a forge's CI job says about the change that it was started for.
import { pathWithin, readText, realPath } from "../core/files.js";

export interface CiEvent {
  /** Gitea and Forgejo speak GitHub's dialect. */
  forge: "github" | "gitlab";
  name: string;
  /** The commit that the change is meant for, or that a push replaced. */
  commit?: string;
  /** Where the change forked from, for when that commit is unknown or gone. */
  branch?: string;
  /** The pull request's own last commit. The checkout is often a trial merge of it. */
  pullHead?: string;
}

interface Payload {
  pull_request?: { base?: { sha?: unknown; ref?: string }; head?: { sha?: unknown } };
  merge_group?: { base_sha?: unknown };
  before?: unknown;
  repository?: { default_branch?: string };
}

/** Forges write zeros for "none". */
function commitId(value: unknown): string | undefined {
  return typeof value === "string" && /^(?!0+$)[0-9a-f]{40,64}$/.test(value) ? value : undefined;
}

/** A payload that cannot be read names no base, which is an error further on. */
function readPayload(path: string | undefined): Payload {
  try {
    return JSON.parse((path && readText(path)) || "{}") ?? {};
  } catch {
    return {};
  }
}

function githubEvent(env: NodeJS.ProcessEnv): CiEvent {
  const { pull_request: pull, merge_group: group, before, repository } = readPayload(env.GITHUB_EVENT_PATH);
  const event = { forge: "github", name: env.GITHUB_EVENT_NAME || "unnamed" } as const;
  const branch = pull?.base?.ref || env.GITHUB_BASE_REF || undefined;
  if (pull || branch)
    return { ...event, commit: commitId(pull?.base?.sha), branch, pullHead: commitId(pull?.head?.sha) };
  if (before !== undefined) return { ...event, commit: commitId(before), branch: repository?.default_branch };
  return { ...event, commit: commitId(group?.base_sha) };
}

function gitlabEvent(env: NodeJS.ProcessEnv): CiEvent {
  const event = { forge: "gitlab", name: env.CI_PIPELINE_SOURCE || "unnamed" } as const;
  const target = commitId(env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA) ?? commitId(env.CI_MERGE_REQUEST_DIFF_BASE_SHA);
  if (target) return { ...event, commit: target };
  if (event.name !== "push") return event;
  return { ...event, commit: commitId(env.CI_COMMIT_BEFORE_SHA), branch: env.CI_DEFAULT_BRANCH };
}

/** Undefined on a laptop, under a plain CI=true, and in a repository that the job made for itself elsewhere. */
export function ciEvent(root: string, env: NodeJS.ProcessEnv = process.env): CiEvent | undefined {
  const holdsRoot = (workspace: string | undefined): boolean =>
    !workspace || pathWithin(realPath(workspace), root) !== undefined;
  if (env.GITHUB_ACTIONS === "true" && holdsRoot(env.GITHUB_WORKSPACE)) return githubEvent(env);
  if (env.GITLAB_CI === "true" && holdsRoot(env.CI_PROJECT_DIR)) return gitlabEvent(env);
  return undefined;
}
