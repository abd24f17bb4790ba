import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { listWorktree } from "../../src/codemap/files.js";
import { type Study, studyTree } from "../../src/codemap/study.js";
import { groupBy } from "../../src/core/groups.js";
import { openRepo } from "../../src/git/repo.js";
import { CLI } from "../../tests/support/project.js";

/** One line of the data file. */
export interface Issue {
  /** As on GitHub: owner/name. */
  repo: string;
  base_commit: string;
  query: string;
  /** What the fix changed. */
  files: string[];
}

export interface Studied extends Issue {
  /** By the built command, best first. */
  shown: string[];
  study: Study;
}

export function readIssues(path: string): Issue[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.trim() !== "")
    .map((line) => JSON.parse(line));
}

function cloneOf(clones: string, repo: string): string {
  const names = ["/", "+", "__"].map((mark) => repo.replace("/", mark));
  const folders = [...names, repo.split("/")[1] ?? ""].flatMap((name) => [
    resolve(clones, name, "repo"),
    resolve(clones, name),
  ]);
  const found = folders.find((folder) => existsSync(join(folder, ".git")) || existsSync(join(folder, "HEAD")));
  if (found === undefined) throw new Error(`${clones} has no clone of ${repo}. Name it one of: ${names.join(", ")}`);
  return found;
}

/** Each issue is looked at in a scratch checkout of its base, which leaves the clones as they are. */
export async function studyIssues(issues: readonly Issue[], clones: string, budget: number): Promise<Studied[]> {
  const studied: Studied[] = [];
  for (const [repo, group] of groupBy(issues, (issue) => issue.repo)) {
    const cwd = mkdtempSync(join(tmpdir(), "lh-ranking-"));
    try {
      execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", cloneOf(clones, repo), cwd]);
      for (const issue of group) {
        // In two steps, so that a clone that lacks some large file still gives the rest.
        execFileSync("git", ["read-tree", "--reset", issue.base_commit], { cwd });
        execFileSync("git", ["clean", "-qfdx"], { cwd });
        spawnSync("git", ["checkout-index", "--all", "--force", "--index"], { cwd });
        const args = [CLI, "index", "--task", "-", "--budget", String(budget), "--json"];
        const { files } = JSON.parse(String(execFileSync(process.execPath, args, { cwd, input: issue.query })));
        const checkout = openRepo(cwd);
        const study = await studyTree(checkout, listWorktree(checkout.root), { task: issue.query });
        studied.push({ ...issue, study, shown: files.map(({ path }: { path: string }) => path) });
      }
    } finally {
      rmSync(cwd, { recursive: true, force: true });
    }
    console.error(`${repo}: ${group.length} issues`);
  }
  return studied;
}
