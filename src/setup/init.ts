// What lh init does with its answers. Everything is planned first, so a fault stops it before anything is written.
import { join } from "node:path";
import { parseConfig, readConfigText } from "../core/config.js";
import type { Check } from "../core/config-schema.js";
import { readBytes } from "../core/files.js";
import { CONFIG_PATH } from "../core/paths.js";
import { detectChecks } from "../gate/detect.js";
import { folderReader } from "../git/prepare.js";
import type { Repo } from "../git/repo.js";
import type { HostName } from "../hosts/detect.js";
import { contentDigest, planJsonEdit } from "./changes.js";
import { applyHook, type PlannedHook, planHook } from "./git-hook.js";
import { applyGrants, planGrant } from "./grant.js";
import { registerPlugin } from "./install.js";
import { planLayer } from "./layer.js";
import { applyFiles, type PlannedFile, plannedEdit } from "./planned-file.js";

export interface Answers {
  checks: Check[];
  commit: "nothing" | "config" | "layer";
  /** Hosts to register the plugin with. */
  install: HostName[];
  grant: HostName[];
  gitHook: boolean;
  context7: boolean;
}

export interface InitPlan {
  answers: Answers;
  files: PlannedFile[];
  grants: PlannedFile[];
  hook?: PlannedHook;
}

/** The hosts fill the key in from the environment, so it is never in a file. */
const CONTEXT7 = {
  path: ["mcpServers", "context7"],
  value: { type: "http", url: "https://mcp.context7.com/mcp", headers: { CONTEXT7_API_KEY: `\${CONTEXT7_API_KEY:-}` } },
};

export function detectedChecks(repo: Repo): Check[] {
  return detectChecks(folderReader(repo.root));
}

function planConfig(repo: Repo, checks: readonly Check[], force: boolean): PlannedFile {
  if (!force) parseConfig(readConfigText(repo.root));
  // With no list, lh goes on detecting checks as the project gains them.
  const listed = checks.length > 0 ? checks.map(({ name, run }) => ({ name, run })) : undefined;
  const content = Buffer.from(`${JSON.stringify({ version: 1, checks: listed }, null, 2)}\n`);
  const present = readBytes(join(repo.root, CONFIG_PATH));
  const isSame = contentDigest(present) === contentDigest(content);
  return {
    part: "config",
    path: CONFIG_PATH,
    content,
    action: isSame ? "unchanged" : !present || force ? "written" : "kept",
  };
}

export function planInit(repo: Repo, answers: Answers, force: boolean): InitPlan {
  const { checks, commit, grant, gitHook, context7 } = answers;
  const files = [
    ...(commit === "nothing" ? [] : [planConfig(repo, checks, force)]),
    ...(commit === "layer" ? planLayer(repo, force) : []),
    ...(context7 ? plannedEdit(repo, planJsonEdit("context7", join(repo.root, ".mcp.json"), [CONTEXT7])) : []),
  ];
  const grants = grant.flatMap((host) => planGrant(repo, host));
  return { answers, files, grants, hook: gitHook ? planHook(repo) : undefined };
}

export async function applyInit(repo: Repo, { answers, files, grants, hook }: InitPlan): Promise<void> {
  applyFiles(repo, files);
  if (hook) applyHook(repo, hook);
  if (answers.grant.length > 0) applyGrants(repo, grants);
  for (const host of answers.install) await registerPlugin(host);
}
