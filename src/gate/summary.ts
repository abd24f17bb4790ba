// A receipt as a model reads it: the verdict, the findings that fit, and where the rest is.
import { count, lines, oneLine } from "../core/text.js";
import { countTokens } from "../core/tokens.js";
import type { Finding, Receipt } from "./types.js";

/** Leaves room for the next step within 300. */
const MOST_TOKENS = 250;
const MOST_FINDINGS = 8;
const MOST_NOTES = 3;

export function describeFinding({ verdict, check, file, line, message }: Finding): string {
  const place = file === undefined ? "" : `${file}${line ? `:${line}` : ""} `;
  return oneLine(`${verdict === "held" ? "held: " : ""}${check && !file ? `${check}: ` : ""}${place}${message}`, 420);
}

export function headline({ verdict, checks, criteria, findings, newTests }: Receipt): string {
  if (verdict !== "pass") return `${verdict}: ${count(findings.length, "finding")}`;
  const ran = checks.map(({ name, status, tests, excused }) => {
    const failures = excused > 0 ? count(excused, "old failure") : status !== "passed" && "advisory, fails";
    const figures = [tests > 0 && count(tests, "test"), failures].filter(Boolean);
    return figures.length > 0 ? `${name} (${figures.join(", ")})` : name;
  });
  const met = criteria.length > 0 ? `; ${criteria.map(({ id }) => id).join(", ")} met by test` : "";
  const proving = newTests.filter(({ failedAtBase }) => failedAtBase).length;
  const proof =
    newTests.length > 0 ? `; ${proving} of ${count(newTests.length, "new test")} failed without the change` : "";
  return `pass: ${ran.join(", ") || "no check concerns these files"}${proof}${met}`;
}

function render(receipt: Receipt, findings: number, notes: number): string {
  const hidden = Math.max(0, receipt.findings.length - findings) + Math.max(0, receipt.notes.length - notes);
  const blamed = receipt.checks.find(({ name }) => receipt.findings.some(({ check }) => check === name));
  return lines(
    oneLine(headline(receipt)),
    receipt.findings.slice(0, findings).map((finding) => `- ${describeFinding(finding)}`),
    receipt.notes.slice(0, notes).map((note) => `note: ${oneLine(note)}`),
    hidden > 0 && `and ${hidden} more: --json lists them`,
    blamed && `log: ${blamed.log}`,
  );
}

export function describeReceipt(receipt: Receipt): string {
  let findings = Math.min(receipt.findings.length, MOST_FINDINGS);
  let notes = Math.min(receipt.notes.length, MOST_NOTES);
  // A text of few bytes cannot have many tokens, and is spared loading the table.
  const fits = (text: string): boolean => Buffer.byteLength(text) <= MOST_TOKENS || countTokens(text) <= MOST_TOKENS;
  while (findings + notes > 1 && !fits(render(receipt, findings, notes))) {
    if (notes > 1 || findings <= 1) notes--;
    else findings--;
  }
  return render(receipt, findings, notes);
}
