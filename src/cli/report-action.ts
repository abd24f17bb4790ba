import { resolve } from "node:path";
import { LhError } from "../core/errors.js";
import { writeAtomic } from "../core/files.js";
import { count, lines } from "../core/text.js";
import { refuseInWorker } from "../flow/person.js";
import { allRuns, findRun, openRuns, type Run, readRun } from "../flow/runs.js";
import { impliedRun } from "../flow/which.js";
import { findCommit } from "../git/refs.js";
import type { Repo } from "../git/repo.js";
import { describeBoard, readBoard } from "../report/board.js";
import { gatherRecord, type RunRecord } from "../report/gather.js";
import { buildReport } from "../report/report.js";
import { describeReport } from "../report/text.js";
import type { Context } from "./context.js";

export interface ReportFlags {
  run?: string;
  board?: boolean;
  watch?: boolean;
  journal?: boolean;
  html?: string;
  otlp?: string;
  write?: boolean;
  json?: boolean;
}

type Part = { data: object; text: string };

function chooseRun(repo: Repo, named: string | undefined): Run {
  const run = impliedRun(repo, named) ?? openRuns(repo).at(-1) ?? allRuns(repo).at(-1);
  if (run) return run;
  throw new LhError("usage", "There has been no run yet", 'To open one, run lh run start --objective "<what to do>"');
}

/** With no run named: all that is open, or else the latest run. */
function boardOf(repo: Repo, named: string | undefined): Part {
  const open = readBoard(repo, named ? [readRun(repo, named)] : openRuns(repo), !named);
  const board = open.runs.length + open.lanes.length > 0 ? open : readBoard(repo, allRuns(repo).slice(-1), false);
  return { data: board, text: describeBoard(board) };
}

async function outputsOf(repo: Repo, record: RunRecord, { html, otlp, write }: ReportFlags): Promise<Part[]> {
  refuseInWorker("save or send a report");
  const parts: Part[] = [];
  if (html !== undefined) {
    if (!/\.html?$/i.test(html))
      throw new LhError("usage", `${html} is not a page's name`, "Give one that ends in .html");
    writeAtomic(resolve(html), (await import("../report/page/page.js")).renderPage(record, buildReport(record)));
    parts.push({ data: { html: resolve(html) }, text: `Wrote ${resolve(html)}` });
  }
  if (write) {
    const { written, note } = (await import("../report/save.js")).saveRecord(repo, record);
    parts.push({
      data: { written },
      text: lines(
        written.map((path) => `Wrote ${path}`),
        note,
      ),
    });
  }
  if (otlp !== undefined) {
    const sent = await (await import("../report/otlp.js")).exportTrace(record, otlp);
    parts.push({ data: { otlp: sent }, text: `Sent trace ${sent.traceId}, with ${count(sent.spans, "span")}` });
  }
  return parts;
}

export async function report(context: Context, flags: ReportFlags): Promise<void> {
  const repo = context.repo();
  const saves = flags.html !== undefined || flags.otlp !== undefined || flags.write;
  let named = flags.run;
  const commit = named !== undefined && !findRun(repo, named) && findCommit(repo.root, named);
  if (commit) {
    const { describeProvenance, traceCommit } = await import("../report/provenance.js");
    const traced = traceCommit(repo, commit);
    if (!(saves || flags.board || flags.watch || flags.journal))
      return context.print(traced, describeProvenance(traced));
    named = traced.run ?? named;
  }
  if (flags.watch) return (await import("./report-watch.js")).watchBoard(context, named, flags.json);

  const parts = flags.board ? [boardOf(repo, named)] : [];
  if (saves || flags.journal || !flags.board) {
    const record = gatherRecord(repo, chooseRun(repo, named));
    if (flags.journal) {
      const journal = (await import("../flow/journal.js")).renderJournal(repo, record.run, record.papers);
      parts.push({ data: { run: record.run.id, journal }, text: journal.trimEnd() });
    }
    if (parts.length === 0) {
      const data = buildReport(record);
      parts.push({ data, text: saves ? "" : describeReport(data) });
    }
    if (saves) parts.push(...(await outputsOf(repo, record, flags)));
  }
  context.print(Object.assign({}, ...parts.map(({ data }) => data)), lines(parts.map(({ text }) => text)));
}
