// The short record of a run for people: what was asked, decided, built and proved. It is made from the ledgers alone.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { factsOf, lastFact } from "../core/ledger.js";
import { listItem, plainText } from "../core/markdown.js";
import { maskSecrets } from "../core/secrets.js";
import { count, lines, listSome } from "../core/text.js";
import { readReceipt } from "../gate/receipts.js";
import { headline } from "../gate/summary.js";
import type { Receipt } from "../gate/types.js";
import type { Repo } from "../git/repo.js";
import { changesBetween } from "../git/trees.js";
import { type Lane, type LaneFact, laneFacts, laneStatus, listLanes } from "../lanes/store.js";
import { approvalsOf } from "./approvals.js";
import { causeOf } from "./episodes.js";
import type { Papers } from "./papers.js";
import { endOf, type PlannedRun, type Run, recordRunFact, runFacts } from "./runs.js";
import { type Criterion, criterionKey } from "./spec.js";
import { mergesOf } from "./work.js";

const MOST_ITEMS = 12;

export interface Worked {
  lane: Lane;
  ledger: LaneFact[];
  receipt?: Receipt;
}

export function runFolder({ id }: Run): string {
  return `.agents/runs/${id}`;
}

export function section(title: string, items: readonly (string | false | undefined)[], most = MOST_ITEMS): string {
  const all = items.filter((item) => typeof item === "string");
  const shown = all.length > most ? [...all.slice(0, most), `And ${all.length - most} more.`] : all;
  return all.length === 0
    ? ""
    : `## ${title}\n\n${lines(shown.map((item) => listItem(plainText(maskSecrets(item), 400))))}`;
}

function changedBy(repo: Repo, { base, tree }: Receipt): string {
  try {
    return listSome(changesBetween(repo.main, base, tree).map(({ path }) => path));
  } catch {
    // git collects a fast-track run's snapshots some time after it ends.
    return "its files are no longer known";
  }
}

function built(repo: Repo, { lane, ledger, receipt }: Worked): string {
  const failed = factsOf(ledger, "attempt").length;
  const after = failed > 0 ? `, after ${count(failed, "failed attempt")}` : "";
  const answer = lane.kind === "read" && lastFact(ledger, "merged")?.note;
  const setback = laneStatus(ledger) !== "merged" && lastFact(ledger, "attempt");
  return [
    `${lane.id} (${laneStatus(ledger)}${after}): ${lane.title.replace(/\.$/, "")}`,
    receipt && `Changed: ${changedBy(repo, receipt)}`,
    answer && `Found: ${answer}`,
    setback && `Last failure: ${causeOf(setback)[0]}`,
  ]
    .filter(Boolean)
    .join(". ");
}

export function proof(criterion: Criterion, worked: readonly Worked[]): string {
  const test = worked
    .flatMap(({ receipt }) => receipt?.criteria ?? [])
    .find(({ id, met }) => met && id === criterion.id)?.test;
  const isReviewed = worked.some(
    ({ ledger, receipt }) =>
      receipt &&
      factsOf(ledger, "review").some(({ approved, met }) => approved && met.includes(criterionKey(criterion))),
  );
  return `${criterion.id}: ${criterion.text} ${test ? `Met by the test "${test}", which failed before.` : isReviewed ? "Met, says the reviewer." : "Not met."}`;
}

/** Each paragraph, list item and table row of a markdown page. */
function statementsIn(page = ""): string[] {
  return page
    .replace(/^#.*|^\|.*\r?\n\|[\s|:-]+$|\*\*/gm, "")
    .replace(/^\|(.*)\|[ \t]*$/gm, (_, cells: string) => `- ${cells.trim().replace(/\s*\|\s*/g, "; ")}`)
    .split(/\n\s*\n|^\s*(?:[-*+]|\d+\.) /m)
    .filter((text) => text.trim());
}

export function workedLanes(repo: Repo, run: Run, papers: Papers | undefined): Worked[] {
  return listLanes(repo, run.id).map((lane): Worked => {
    const ledger = laneFacts(repo, lane);
    const receipt = laneStatus(ledger) === "merged" ? lastFact(ledger, "merging")?.receipt : undefined;
    const title = papers?.lanes?.find(({ id }) => id === lane.id)?.title || lane.title;
    return { lane: { ...lane, title }, ledger, receipt: receipt ? readReceipt(repo, receipt) : undefined };
  });
}

export function renderJournal(repo: Repo, run: Run, papers: Papers | undefined): string {
  const worked = workedLanes(repo, run, papers);
  const [approval, ending] = [lastFact(runFacts(repo, run), "approval"), endOf(repo, run)];
  const inCheckout = run.kind === "fast" && ending?.receipt ? readReceipt(repo, ending.receipt) : undefined;
  const holds = worked.flatMap(({ lane, ledger }) =>
    approvalsOf(repo, lastFact(ledger, "merging")?.patch ?? "none")
      .filter(({ holds }) => holds.length > 0)
      .map(({ by }) => `${by} approved what was held in ${lane.id}.`),
  );
  const parts = [
    `# ${plainText(maskSecrets(papers?.spec?.title || run.objective).replace(/[.,;:!]+$/, ""), 76)}`,
    `Run ${run.id}, begun on ${run.startedAt.slice(0, 10)}.`,
    section("Asked", [run.objective]),
    section("Decided", [
      approval && `${approval.by} approved the spec on ${approval.at.slice(0, 10)}.`,
      ...holds,
      ...statementsIn(papers?.decisions),
    ]),
    section("Built", [
      ...worked.map((one) => built(repo, one)),
      inCheckout && `Changed: ${changedBy(repo, inCheckout) || "nothing"}`,
    ]),
    section(
      "Proved",
      [
        ending?.outcome === "not-done" && "The run ended not done.",
        ending?.summary && `Closing words: ${ending.summary}`,
        ...(papers?.spec?.criteria ?? []).map((criterion) => proof(criterion, worked)),
        ...worked.map(({ lane, receipt }) => receipt && `${lane.id}, receipt ${receipt.id}: ${headline(receipt)}`),
        inCheckout && `Receipt ${inCheckout.id}: ${headline(inCheckout)}`,
      ],
      3 * MOST_ITEMS,
    ),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** Before the branch's last check, so that the receipt covers it. What the scribe adds stays until another lane merges. */
export function writeJournal(repo: Repo, run: PlannedRun, papers: Papers): void {
  const merges = mergesOf(repo, run).length;
  if (merges === 0 || lastFact(runFacts(repo, run), "journaled")?.merges === merges) return;
  mkdirSync(join(run.path, runFolder(run)), { recursive: true });
  // Not by rename, whose draft a kill would leave to be committed. Until the fact is recorded, it is written again.
  writeFileSync(join(run.path, runFolder(run), "journal.md"), renderJournal(repo, run, papers));
  recordRunFact(repo, run, { type: "journaled", merges });
}
