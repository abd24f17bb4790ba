// Which forge a repository is on, and the token for it.
import { spawnSync } from "node:child_process";
import type { ForgeConfig } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";

export interface ForgeAddress {
  kind: ForgeConfig["kind"];
  api: string;
  /** Where its pages and git repositories are. */
  web: string;
  repo: string;
}

const ON_GITHUB = /^(?:\w+:\/\/)?(?:[^/]*@)?(?:ssh\.)?github\.com[:/]/i;

export function forgeAddress(config: ForgeConfig | undefined, remoteUrl: string): ForgeAddress | undefined {
  if (config === undefined && !ON_GITHUB.test(remoteUrl)) return undefined;
  const { kind = "github", url = "https://github.com" } = config ?? {};
  const repo = config?.repo ?? /([\w.-]+\/[\w.-]+?)(?:\.git)?\/?$/.exec(remoteUrl)?.[1];
  if (repo === undefined)
    throw new LhError("usage", "origin names no repository", "Set factory.forge.repo in the config");
  const given = url.replace(/\/+$/, "");
  const web = given.replace(/\/api\/v[13]$/, "");
  if (kind === "gitea") return { kind, repo, web, api: `${web}/api/v1` };
  return { kind, repo, web: web.replace("//api.", "//"), api: given.replace(/\/\/github\.com$/, "//api.github.com") };
}

/** GITHUB_TOKEN is a credential for github.com, or for the forge whose job this is. It goes to no other machine. */
function takesGitHubToken(web: string, server = "https://github.com"): boolean {
  const { host, hostname } = new URL(web);
  return host === URL.parse(server)?.host || ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
}

export function findToken(
  { kind, web }: ForgeAddress,
  { LH_FORGE_TOKEN, GITHUB_TOKEN, GITHUB_SERVER_URL }: NodeJS.ProcessEnv,
): string | undefined {
  const fromGh = (): string | undefined =>
    spawnSync("gh", ["auth", "token", "--hostname", new URL(web).host], { encoding: "utf8", timeout: 20_000 }).stdout;
  const given =
    LH_FORGE_TOKEN || (takesGitHubToken(web, GITHUB_SERVER_URL) && GITHUB_TOKEN) || (kind === "github" && fromGh());
  return (given || "").trim() || undefined;
}
