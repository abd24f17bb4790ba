import { join } from "node:path";
import { readText } from "../../core/files.js";
import { CONFIG_PATH, MANIFEST_PATH } from "../../core/paths.js";
import type { Repo } from "../../git/repo.js";
import { storedAnswer } from "../answers.js";
import { listWorktree } from "../files.js";
import type { Edge } from "./graph.js";
import type { Violation } from "./violations.js";

export interface GraphRequest {
  /** A commit. */
  base?: string;
  fixManifest?: boolean;
  format: "text" | "mermaid" | "edges";
}

export interface GraphReport {
  violations: Violation[];
  files: number;
  imports: number;
  /** Imports that break a rule and are in the manifest, and entries there that break none any more. */
  accepted: number;
  outdated: number;
  warnings: string[];
  mermaid?: string;
  edges?: Edge[];
}

export function askGraph(repo: Repo, request: GraphRequest): Promise<GraphReport> {
  const worktree = listWorktree(repo.root);
  // Read apart from the listing, as git may ignore them.
  const [config, manifest] = [CONFIG_PATH, MANIFEST_PATH].map((path) => readText(join(repo.root, path)));
  const question = ["graph", worktree.key, request, config, manifest];
  return storedAnswer(repo, question, { force: request.fixManifest }, async () =>
    (await import("./report.js")).reportOn(repo, worktree, request, { config, manifest }),
  );
}
