import { existsSync } from "node:fs";
import { join } from "node:path";
import { writeAtomic } from "../core/files.js";
import { lastFact } from "../core/ledger.js";
import { codeBlock } from "../core/markdown.js";
import { lines } from "../core/text.js";
import { renderJournal, runFolder } from "../flow/journal.js";
import { endOf } from "../flow/runs.js";
import { tryGit } from "../git/git.js";
import type { Repo } from "../git/repo.js";
import { describeBoard, runBoard } from "./board.js";
import type { RunRecord } from "./gather.js";
import { buildReport } from "./report.js";
import { describeReport } from "./text.js";

/** An open planned run's go into its own worktree, to be committed with it. */
export function saveRecord(repo: Repo, record: RunRecord): { written: string[]; note?: string } {
  const { run, papers, ledger } = record;
  const isInRun = run.kind === "planned" && !endOf(repo, run) && existsSync(run.path);
  const files = {
    "report.md": `# Report\n\n${codeBlock(describeReport(buildReport(record)))}\n`,
    "board.md": `# Board\n\n${codeBlock(describeBoard({ runs: [runBoard(record)], lanes: [] }))}\n`,
    "journal.md": renderJournal(repo, run, papers),
  };
  // Writing one that the run has committed would change it once merged, and stop git merge until then.
  const isCommitted = (name: string): boolean =>
    run.kind === "planned" &&
    tryGit(repo.root, ["cat-file", "-e", `${endOf(repo, run)?.commit ?? run.branch}:${runFolder(run)}/${name}`])
      .status === 0;
  // Once the run has written its journal, the scribe or a person may have added to it.
  const isJournaled = (name: string): boolean => name === "journal.md" && lastFact(ledger, "journaled") !== undefined;
  const kept = Object.keys(files).filter(isInRun ? isJournaled : isCommitted);
  const written = Object.entries(files).flatMap(([name, text]) => {
    const path = join(isInRun ? run.path : repo.root, runFolder(run), name);
    if (!kept.includes(name)) writeAtomic(path, text);
    return kept.includes(name) ? [] : path;
  });
  const isJudged = isInRun || (run.kind === "fast" && !endOf(repo, run));
  const note = lines(
    kept.length > 0 && `The run keeps its own ${kept.join(", ")}`,
    isJudged && `These are now part of the run's work, so it needs another lh check before it ends`,
  );
  return { written, note: note || undefined };
}
