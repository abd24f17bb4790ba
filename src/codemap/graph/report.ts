// What `lh graph` says about the working tree.
import { join } from "node:path";
import { parseConfig } from "../../core/config.js";
import { writeAtomic } from "../../core/files.js";
import { MANIFEST_PATH } from "../../core/paths.js";
import { withSharedRules } from "../../core/shared-policy.js";
import type { Repo } from "../../git/repo.js";
import { sharedPolicy } from "../../git/shared-policy.js";
import { originsBetween, snapshot, treeReader } from "../../git/trees.js";
import { filesOfTree, type Worktree } from "../files.js";
import type { GraphReport, GraphRequest } from "./ask.js";
import { inspect } from "./inspect.js";
import { parseManifest, writeManifest } from "./manifest.js";
import { drawFolders } from "./mermaid.js";
import { idleGlobs, keyOf } from "./rules.js";
import { violationsOf } from "./violations.js";

export function reportOn(
  repo: Repo,
  worktree: Worktree,
  request: GraphRequest,
  texts: { config?: string; manifest?: string },
): { answer: GraphReport; steady: boolean } {
  const { root } = repo;
  const { base: commit, fixManifest, format } = request;
  const own = parseConfig(texts.config);
  const config = (own.extends ? withSharedRules(own, sharedPolicy(repo.main, own.extends)) : own).graph;
  const base =
    commit === undefined
      ? undefined
      : { files: filesOfTree(treeReader(root, commit)), origins: () => originsBetween(root, commit, snapshot(root)) };
  const { graph, breaches, survey } = inspect(repo, root, config, worktree, base);
  if (fixManifest && (breaches.length > 0 || texts.manifest !== undefined))
    writeAtomic(join(root, MANIFEST_PATH), writeManifest(breaches));
  const accepted = fixManifest ? new Set(breaches.map(keyOf)) : parseManifest(texts.manifest);
  const open = breaches.filter((breach) => !accepted.has(keyOf(breach)));
  const edges = graph.importers().flatMap((from) => graph.edgesFrom(from));
  const answer: GraphReport = {
    violations: violationsOf(graph, open),
    files: graph.importers().length,
    imports: edges.length,
    accepted: breaches.length - open.length,
    outdated: base ? 0 : accepted.size - (breaches.length - open.length),
    warnings: idleGlobs(config, [...worktree.ids().keys()]),
    ...(format === "mermaid" && { mermaid: drawFolders(graph.importers(), edges, open) }),
    ...(format === "edges" && { edges }),
  };
  survey.save();
  return { answer, steady: survey.outcome().steady };
}
