import { readText } from "../../core/files.js";
import { describeFinding, headline } from "../../gate/summary.js";
import { duration } from "../format.js";
import type { Checked, RunRecord } from "../gather.js";
import { type Html, html, toneOf } from "./html.js";

const MOST_RECEIPTS = 500;
const MOST_FINDINGS = 50;
const LOG_CHARACTERS = 2500;

function describeCheck({ name, run, status, ms, log }: Checked["checks"][number]): Html {
  // A log was masked when it was written.
  const tail = status === "passed" ? undefined : readText(log)?.trimEnd().slice(-LOG_CHARACTERS);
  return html`<p>${name}: <code>${run}</code> ${status} in ${duration(ms)}</p>${tail && html`<pre>${tail}</pre>`}`;
}

function describeReceipt(receipt: Checked, start: number): Html {
  const { id, verdict, lane = "run", at, findings, notes, checks, tree } = receipt;
  const more = findings.length > MOST_FINDINGS ? [`and ${findings.length - MOST_FINDINGS} more`] : [];
  const items = [
    ...findings.slice(0, MOST_FINDINGS).map(describeFinding),
    ...more,
    ...notes.map((note) => `note: ${note}`),
  ];
  return html`<details><summary><span class="tag ${toneOf(verdict)}">${verdict}</span><b>${lane}</b>
      ${findings[0] ? describeFinding(findings[0]) : headline(receipt).replace(/^\w+: /, "")} <small>at ${duration(at - start)}</small></summary>
    <ul>${items.map((item) => html`<li>${item}</li>`)}</ul>${checks.map(describeCheck)}
    <p class="faint">Receipt ${id}, for tree ${tree}</p></details>`;
}

export function receiptList({ receipts, start }: RunRecord): Html {
  const left = receipts.length - MOST_RECEIPTS;
  return html`${left > 0 && html`<p class="faint">${left} earlier ones are left out.</p>`}
    ${receipts.slice(-MOST_RECEIPTS).map((receipt) => describeReceipt(receipt, start))}`;
}
