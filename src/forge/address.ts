// Which forge a repository is on, and the token for it.
import { spawnSync } from "node:child_process";
import type { ForgeConfig } from "../core/config-schema.js";
import { LhError } from "../core/errors.js";
import { FORGE_TOKENS } from "../core/process.js";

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

export function findToken({ kind, web }: ForgeAddress): string | undefined {
  const fromGh = (): string | undefined =>
    spawnSync("gh", ["auth", "token", "--hostname", new URL(web).host], { encoding: "utf8", timeout: 20_000 }).stdout;
  const token =
    FORGE_TOKENS.map((name) => process.env[name]?.trim()).find(Boolean) ?? (kind === "github" ? fromGh()?.trim() : "");
  // From there it is masked wherever it turns up, and withheld from every child.
  if (token) process.env.LH_FORGE_TOKEN = token;
  return token || undefined;
}
