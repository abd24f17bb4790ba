import { groupBy } from "../core/groups.js";
import { count, lines, oneLine } from "../core/text.js";
import { describeDeclared, describeStuck, describeTokens, duration, figure, grouped, table } from "./format.js";
import { NO_LANE, type Report } from "./report.js";
import type { Row } from "./tally.js";

const MOST_ROWS = 20;
const MOST_FAILURES = 5;

function cells(row: Row): string[] {
  return [row.name, duration(row.ms), figure(row, "tokens"), figure(row, "dollars")];
}

function breakdown(title: string, rows: readonly Row[]): string[][] {
  const more = rows.length > MOST_ROWS ? [[`+${rows.length - MOST_ROWS} more in --json`]] : [];
  return rows.length === 0
    ? []
    : [[""], [title, "Time", "Tokens", "Cost"], ...rows.slice(0, MOST_ROWS).map(cells), ...more];
}

function describeLanes({ lanes, steps }: Report): string[] {
  const byLane = groupBy(steps, ({ lane }) => lane ?? "");
  return [...byLane].slice(0, MOST_ROWS).map(([name, own]) => {
    const { status, attempts } = lanes.find((lane) => lane.name === name) ?? {};
    const label = name ? `${name} (${status}${attempts ? `, ${count(attempts, "attempt")}` : ""})` : "run";
    return `- ${label}: ${own.map(describeDeclared).join(", ")}`;
  });
}

export function describeReport(report: Report): string {
  const { run, status, objective, summary, elapsedMs, failedAttempts, totals, lanes, failures, sessions } = report;
  const elsewhere = sessions.reduce((sum, { tokensElsewhere }) => sum + tokensElsewhere, 0);
  const rows = [
    ...breakdown("Phase", report.phases),
    ...breakdown("Agent", report.agents),
    ...breakdown("Model", report.models),
    ...breakdown("Lane", lanes.some(({ name }) => name !== NO_LANE) ? lanes : []),
  ];
  const parts = [
    lines(
      `Run ${run}, ${status}: ${oneLine(objective, 100)}`,
      summary && oneLine(summary),
      `Time: ${duration(elapsedMs)}, with ${count(failedAttempts, "failed attempt")}`,
      `Tokens: ${figure(totals, "tokens")}${totals.tokens === null ? "" : `; ${describeTokens(totals)}`}`,
      `Cost: ${figure(totals, "dollars")}`,
      elsewhere > 0 && `Its sessions used ${grouped(elsewhere)} more tokens outside this run`,
    ),
    table(rows.slice(1)).join("\n"),
    report.steps.length > 0 && lines("Steps", describeLanes(report)),
    failures.length > 0 &&
      lines(
        "Most frequent failures",
        failures.slice(0, MOST_FAILURES).map(({ failure, times }) => `- ${times}× ${oneLine(failure, 160)}`),
      ),
    describeStuck(run, status, lanes),
  ];
  return parts.filter(Boolean).join("\n\n");
}
