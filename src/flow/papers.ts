// A spec's files. They start in the user's checkout and move to the run's worktree on approval. A copy in the
// checkout that has changed since then is somebody's newer word, and wins until the run takes it over too.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseConfig } from "../core/config.js";
import { LhError } from "../core/errors.js";
import { readText, removeIfEmpty, writeAtomic } from "../core/files.js";
import { digest } from "../core/hash.js";
import { lastFact } from "../core/ledger.js";
import { withLock } from "../core/lock.js";
import { git, gitFields, tryGit } from "../git/git.js";
import { findCommit, headCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { commitForPeople } from "../git/sign.js";
import { withTrailers } from "../git/trailers.js";
import { changesBetween, overlay, treeReader } from "../git/trees.js";
import { approversOf } from "./approvers.js";
import { type PlannedLane, parsePlan } from "./plan.js";
import { type PlannedRun, recordRunFact, runFacts } from "./runs.js";
import { approvalHash, parseSpec, type Spec } from "./spec.js";

const FILES = ["spec.md", "decisions.md", "plan.dag.json"] as const;
type FileName = (typeof FILES)[number];

const LARGEST_FILE = 1_000_000;

export interface Papers {
  slug: string;
  /** Where to edit them now. */
  folder: string;
  spec?: Spec;
  decisions?: string;
  lanes?: PlannedLane[];
  specFaults: string[];
  planFaults: string[];
  hash?: string;
}

export function specFolder(slug: string): string {
  if (/^[a-z0-9][\w.-]{0,63}$/i.test(slug)) return `.agents/specs/${slug}`;
  throw new LhError(
    "usage",
    `"${slug}" is not a spec's name`,
    "Give the name of its folder under .agents/specs, such as rate-limiter",
  );
}

function parsePapers(slug: string, folder: string, read: (name: FileName) => string | undefined): Papers {
  const texts = FILES.map(read);
  const large = FILES.find((_, index) => (texts[index]?.length ?? 0) > LARGEST_FILE);
  if (large)
    throw new LhError("usage", `${join(folder, large)} is over 1 MB`, "Shorten it, then run the command again");
  const [specText, decisions, planText] = texts;
  if (specText === undefined) return { slug, folder, decisions, specFaults: [], planFaults: [] };
  const { spec, faults } = parseSpec(specText);
  const plan = planText === undefined ? undefined : parsePlan(planText, spec);
  return {
    slug,
    folder,
    spec,
    decisions,
    lanes: plan?.lanes,
    specFaults: faults.map((fault) => `spec.md: ${fault}`),
    planFaults: plan?.faults.map((fault) => `plan.dag.json: ${fault}`) ?? [],
    hash: approvalHash(spec, decisions),
  };
}

export function readPapersIn(root: string, slug: string): Papers {
  const folder = join(root, specFolder(slug));
  return parsePapers(slug, folder, (name) => readText(join(folder, name)));
}

function checkoutCopy(run: PlannedRun, name: string): string | undefined {
  return readText(join(run.checkout, specFolder(run.spec), name));
}

function newerInCheckout(repo: Repo, run: PlannedRun): Map<FileName, string> {
  const adopted = lastFact(runFacts(repo, run), "adopted")?.files;
  const copies = FILES.map((name) => [name, checkoutCopy(run, name)] as const);
  return new Map(
    copies.filter(
      (copy): copy is [FileName, string] => copy[1] !== undefined && digest(copy[1]) !== adopted?.[copy[0]],
    ),
  );
}

export function readPapers(repo: Repo, run: PlannedRun): Papers {
  const newer = newerInCheckout(repo, run);
  const inRun = join(run.path, specFolder(run.spec));
  const folder = newer.size > 0 || !existsSync(inRun) ? join(run.checkout, specFolder(run.spec)) : inRun;
  return parsePapers(run.spec, folder, (name) => newer.get(name) ?? readText(join(inRun, name)));
}

/** Also once the run's worktree has gone. */
export function readLastPapers(repo: Repo, run: PlannedRun): Papers {
  if (existsSync(run.path)) return readPapers(repo, run);
  const commit = findCommit(repo.root, lastFact(runFacts(repo, run), "end")?.commit ?? `refs/heads/${run.branch}`);
  if (commit === undefined) return readPapersIn(repo.root, run.spec);
  const [read, folder] = [treeReader(repo.root, commit), specFolder(run.spec)];
  read.preload?.(FILES.map((name) => `${folder}/${name}`));
  return parsePapers(run.spec, folder, (name) => read(`${folder}/${name}`));
}

export function assertSound(papers: Papers): asserts papers is Papers & { spec: Spec; hash: string } {
  const { slug, folder, spec, specFaults, planFaults } = papers;
  if (spec === undefined)
    throw new LhError("usage", `There is no ${join(folder, "spec.md")}`, "For its shape, run lh guide spec");
  const faults = [...specFaults, ...planFaults];
  if (faults.length === 0) return;
  throw new LhError(
    "refused",
    `Spec ${slug} is not sound:\n${faults.map((fault) => `- ${fault}`).join("\n")}`,
    `Correct the files in ${folder}, then run lh plan check ${slug}`,
  );
}

export function isApproved(repo: Repo, run: PlannedRun, { hash }: Papers): boolean {
  const approval = lastFact(runFacts(repo, run), "approval");
  return parseConfig(run.config).autonomy === "auto" || (approval !== undefined && approval.hash === hash);
}

export function assertApproved(repo: Repo, run: PlannedRun, papers: Papers): void {
  assertSound(papers);
  if (isApproved(repo, run, papers)) return;
  const why = lastFact(runFacts(repo, run), "approval") ? "has changed since it was approved" : "is not approved yet";
  throw new LhError(
    "needs-person",
    `Spec ${run.spec} ${why}`,
    `A person must read it and run lh approve --plan ${run.spec}`,
  );
}

/** Commits the papers on the run's branch. Only then are the checkout's untracked copies removed. */
export function adoptPapers(repo: Repo, run: PlannedRun): Promise<void> {
  return withLock(repo.state, `papers-${run.id}`, () => {
    const folder = specFolder(run.spec);
    const newer = newerInCheckout(repo, run);
    for (const [name, text] of newer) writeAtomic(join(run.path, folder, name), text);
    git(run.path, ["add", "--force", "--all", "--", folder]);
    if (tryGit(run.path, ["diff", "--cached", "--quiet", "--", folder]).status !== 0) {
      const verb =
        tryGit(run.path, ["diff", "--cached", "--quiet", "--", `${folder}/spec.md`]).status === 0 ? "Plan" : "Specify";
      const message = withTrailers(`${verb} ${run.spec}`, { run: run.id, approver: approversOf(repo, run) });
      const head = headCommit(run.path);
      const staged = changesBetween(run.path, head, git(run.path, ["write-tree"])).filter(({ path }) =>
        path.startsWith(`${folder}/`),
      );
      git(run.path, [
        "update-ref",
        "HEAD",
        commitForPeople(run.path, overlay(run.path, head, staged, "after"), [head], message),
        head,
      ]);
    }
    if (newer.size === 0) return;

    const untracked = gitFields(run.checkout, ["ls-files", "-z", "--others", "--", folder]);
    for (const name of newer.keys())
      if (untracked.includes(`${folder}/${name}`)) rmSync(join(run.checkout, folder, name));
    removeIfEmpty(join(run.checkout, folder));
    const left = FILES.map((name) => [name, checkoutCopy(run, name)]).filter(([, text]) => text !== undefined);
    recordRunFact(repo, run, {
      type: "adopted",
      files: Object.fromEntries(left.map(([name, text]) => [name, digest(text)])),
    });
  });
}
