// One page with no script, which loads nothing.
import { groupBy } from "../../core/groups.js";
import { oneLine } from "../../core/text.js";
import { describeDeclared, describeTokens, duration, figure } from "../format.js";
import type { RunRecord } from "../gather.js";
import { NO_LANE, type Report } from "../report.js";
import type { Row } from "../tally.js";
import { type Html, html, percent, toneOf } from "./html.js";
import { type PlanNode, planGraph } from "./plan-graph.js";
import { receiptList } from "./receipts.js";
import { STYLE } from "./style.js";
import { timeline } from "./timeline.js";

const MOST_ROWS = 200;

function section(title: string, body: Html | false): Html | false {
  return body && html`<section><h2>${title}</h2>${body}</section>`;
}

/** Its bars show cost where all of that is known, else tokens, else time. */
function breakdown(title: string, rows: readonly Row[], { totals }: Report): Html | false {
  const measure = totals.dollars && totals.unknown.length === 0 ? "dollars" : totals.tokens ? "tokens" : "ms";
  const shown = rows.slice(0, MOST_ROWS);
  const most = Math.max(...shown.map((row) => row[measure] ?? 0));
  const body = shown.map(
    (
      row,
    ) => html`<tr><td>${row.name}${Boolean(row[measure]) && html`<div class="share" style="width:${percent(row[measure] ?? 0, most)}"></div>`}
      <td>${duration(row.ms)}<td>${figure(row, "tokens")}<td>${figure(row, "dollars")}`,
  );
  return rows.length > 0 && html`<table><tr><th style="width:42%">${title}<th>Time<th>Tokens<th>Cost${body}</table>`;
}

function planOf({ papers, lanes }: RunRecord, report: Report): PlanNode[] {
  const nodes = new Map([...lanes.map(({ lane }) => lane), ...(papers?.lanes ?? [])].map((lane) => [lane.id, lane]));
  return [...nodes.values()].map((lane) => ({
    ...lane,
    status: report.lanes.find(({ name }) => name === lane.id)?.status ?? "",
  }));
}

function stepList({ steps }: Report): Html {
  const rows = [...groupBy(steps, ({ lane }) => lane ?? "run")].map(([name, own]) => {
    const tags = own.map((step) => html`<span class="tag ${toneOf(step.status)}">${describeDeclared(step)}</span>`);
    return html`<div class="row"><span>${name}</span><span>${tags}</span></div>`;
  });
  return html`${rows}`;
}

export function renderPage(record: RunRecord, report: Report): string {
  const { run, objective, status, summary, startedAt, totals, failures, lanes } = report;
  const plan = planOf(record, report);
  const figures = {
    Time: duration(report.elapsedMs),
    Tokens: figure(totals, "tokens"),
    Cost: figure(totals, "dollars"),
    "Failed attempts": report.failedAttempts,
  };
  const failureList = failures.map(({ failure, times }) => html`<li><b>${times}×</b> ${failure}</li>`);
  return html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${oneLine(objective, 80)}</title><style>${STYLE}</style>
<header><span class="tag ${toneOf(status)}">${status}</span><small>Run ${run}, ${startedAt.slice(0, 16).replace("T", " ")} UTC</small>
<h1>${oneLine(objective, 300)}</h1>${summary && html`<p>${summary}</p>`}
<dl>${Object.entries(figures).map(([name, value]) => html`<div><dt>${name}<dd>${value}</div>`)}</dl>
${totals.tokens !== null && html`<p class="faint">Tokens: ${describeTokens(totals)}</p>`}</header>
<main>${section("Timeline", timeline(record))}
<div class="pair">${section("Plan", plan.length > 0 && planGraph(plan))}${section("Cost by agent", breakdown("Agent", report.agents, report))}</div>
${section("Steps, as declared and as run", report.steps.length > 0 && stepList(report))}
${section("Most frequent failures", failures.length > 0 && html`<ul>${failureList}</ul>`)}
${section("Receipts", record.receipts.length > 0 && receiptList(record))}
<div class="pair">${section("By phase", breakdown("Phase", report.phases, report))}${section("By model", breakdown("Model", report.models, report))}
${section("By lane", lanes.some(({ name }) => name !== NO_LANE) && breakdown("Lane", lanes, report))}</div></main>
</html>
`.markup;
}
