import { globMatcher } from "../core/globs.js";
import { digest } from "../core/hash.js";
import { listSome } from "../core/text.js";
import { isSparse } from "../git/listing.js";
import { treeOf } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { changesBetween, type Sides, sidesBetween, snapshot } from "../git/trees.js";
import { tryChain } from "./chain.js";
import { conflictFindings, scopeFindings, unseenFindings } from "./file-findings.js";
import { DOUBTFUL_EXCUSE, NO_CHECKS, verdictOf, worstFirst } from "./findings.js";
import { type FindShared, resolvePolicy } from "./policy.js";
import { pruneCaches } from "./prune.js";
import { receiptId, saveReceipt } from "./receipts.js";
import { keepResult, resultAt } from "./results.js";
import { judgeStructure } from "./structure.js";
import { judgeTampering } from "./syntax/tampering.js";
import { judgeTestEvidence } from "./test-evidence.js";
import { type Court, isKnownRunner, type Trial } from "./trial.js";
import type { Case, Finding, Receipt } from "./types.js";

export interface JudgeOptions {
  /** The checkout that holds the tree or, when `inPlace` is false, lends its installed packages. */
  dir: string;
  inPlace: boolean;
  force: boolean;
  variables?: NodeJS.ProcessEnv;
  findShared: FindShared;
}

type Examination = Omit<Receipt, "id" | "verdict" | "tree" | "base">;

function movedDuringCheck(dir: string, tree: string): Finding[] {
  const after = snapshot(dir);
  if (after === tree) return [];
  const files = listSome(changesBetween(dir, tree, after).map(({ path }) => path));
  const message = `files changed while the checks ran: ${files}. Check again; what a check rewrites every time, git must ignore`;
  return [{ verdict: "unjudged", rule: "moved", message }];
}

/** A test script often runs the linter too. */
function distinct(findings: readonly Finding[]): Finding[] {
  const firstCheck = new Map<string, string | undefined>();
  return findings.filter(({ check, file, line, message }) => {
    const key = [file, line, message].join("\0");
    if (!firstCheck.has(key)) firstCheck.set(key, check);
    return firstCheck.get(key) === check;
  });
}

function summarise({
  check: { name, run },
  now: { status, exitCode, ms, log, versions, tests },
  excused,
}: Trial): Receipt["checks"][number] {
  return { name, run, status, exitCode, ms, log, versions, tests: tests.length, excused: excused.length };
}

async function examine(
  repo: Repo,
  judged: Case,
  baseTree: string,
  sides: Sides,
  options: JudgeOptions,
): Promise<Examination> {
  const { tree, base } = judged;
  const { dir, force, variables } = options;
  const { config, checks, holds, shared } = resolvePolicy(judged, sides, options.findShared);
  // A sparse checkout lacks tests that the tree has, and leaving them out must not be a way to pass.
  const inPlace = options.inPlace && !isSparse(dir) && !(judged.deliversTree && judged.unseen.length > 0);
  const runsTreeAlone = !inPlace || judged.unseen.length === 0;
  const court: Court = {
    bench: { repo, dir, base, lanes: config.lanes, force, variables },
    tree,
    baseTree,
    origin: judged.origin,
    sides,
    inPlace,
    runsTreeAlone,
  };

  const changed = sides.changes.map(({ path }) => path);
  // A test that was promised must be seen to pass, whatever changed.
  const runsAll = changed.length === 0 || judged.fixes.length > 0;
  const due = checks.filter(({ paths }) => !paths || runsAll || changed.some(globMatcher(paths)));
  const trials: Trial[] = [];
  for (const check of due.filter(({ parallel }) => !parallel)) trials.push(...(await tryChain(court, check)));
  // Last, so that they can rely on what an earlier check has built.
  trials.push(
    ...(await Promise.all(due.filter(({ parallel }) => parallel).map((check) => tryChain(court, check)))).flat(),
  );
  const moved = inPlace && trials.length > 0 ? movedDuringCheck(dir, tree) : [];
  if (runsTreeAlone && moved.length === 0)
    for (const { check, now } of trials) keepResult(court.bench, check, tree, now);

  const tests = await judgeTestEvidence(
    court,
    trials.filter(({ check }) => check.tolerance === "blocking"),
    judged,
  );
  const tampering = await judgeTampering(sides);
  const structure = judgeStructure(court, config.graph);
  const unseen = unseenFindings(dir, judged, sides);
  const skipped = checks.filter((check) => !due.includes(check)).map(({ name }) => name);
  return {
    policy: digest(config, checks),
    extends: shared && { source: shared.source, commit: shared.commit },
    findings: [
      ...scopeFindings(dir, judged, sides),
      ...unseen.findings,
      ...distinct(trials.flatMap(({ findings }) => findings)),
      ...tests.findings,
      ...structure.findings,
      ...holds,
      ...tampering.holds,
      ...(checks.some(({ tolerance }) => tolerance === "blocking") ? [] : [NO_CHECKS]),
      ...moved,
      ...(judged.isBasePartial && trials.some(({ excused }) => excused.length > 0) ? [DOUBTFUL_EXCUSE] : []),
    ],
    // A long list of findings leaves room for the first alone.
    notes: [
      ...tests.remedies,
      ...unseen.notes,
      ...trials.flatMap(({ notes }) => notes),
      ...tests.notes,
      ...structure.notes,
      ...tampering.notes,
      ...(skipped.length > 0 ? [`skipped, as none of their paths changed: ${listSome(skipped)}`] : []),
    ],
    checks: trials.map(summarise),
    criteria: tests.criteria,
    newTests: tests.newTests,
  };
}

/** Runs the tests at the base, whose names every verdict on this work will need. */
export async function learnBase(
  repo: Repo,
  judged: Case,
  { dir, variables, findShared }: Pick<JudgeOptions, "dir" | "variables" | "findShared">,
): Promise<void> {
  const tree = treeOf(dir, judged.base);
  const sides = sidesBetween(dir, tree, tree);
  const { config, checks } = resolvePolicy(judged, sides, findShared);
  const bench = { repo, dir, base: judged.base, lanes: config.lanes, force: false, variables };
  for (const check of checks) {
    if (check.tolerance === "blocking" && !check.paths && isKnownRunner(check, sides.before))
      await resultAt(bench, check, tree);
  }
}

/** Runs the gate on one case and writes its receipt. */
export async function judge(repo: Repo, judged: Case, options: JudgeOptions): Promise<Receipt> {
  const { tree, base } = judged;
  const baseTree = treeOf(options.dir, base);
  const sides = sidesBetween(options.dir, baseTree, tree);
  const conflicts = conflictFindings(judged, sides);
  // With conflict markers in them, files would only give findings that mislead.
  const found: Examination =
    conflicts.length > 0
      ? { policy: "", findings: conflicts, notes: [], checks: [], criteria: [], newTests: [] }
      : await examine(repo, judged, baseTree, sides, options);

  const isApproved = ({ hold }: Finding): boolean => hold !== undefined && judged.approvedHolds.includes(hold);
  const findings = worstFirst(found.findings.filter((finding) => !isApproved(finding)));
  const approved = found.findings
    .filter(isApproved)
    .map(({ file = "", message }) => `a person approved: ${file} ${message}`);
  const receipt: Receipt = {
    id: receiptId(judged),
    verdict: verdictOf(findings),
    tree,
    base,
    ...found,
    findings,
    notes: [...found.notes, ...approved],
  };
  saveReceipt(repo, receipt, judged);
  pruneCaches(repo);
  return receipt;
}
