import { oneLine } from "../core/text.js";
import type { DeclaredStep } from "./declared.js";
import type { Tally } from "./tally.js";

export function duration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  if (seconds < 60) return `${seconds}s`;
  const [larger, smaller, units] =
    seconds < 3600 ? [seconds / 60, seconds, "ms"] : [seconds / 3600, seconds / 60, "hm"];
  return `${Math.floor(larger)}${units[0]} ${String(Math.floor(smaller % 60)).padStart(2, "0")}${units[1]}`;
}

/** Not toLocaleString, which takes longer to start than a report does to make. */
export function grouped(number: number): string {
  return String(Math.round(number)).replace(/\B(?=(?:\d{3})+$)/g, ",");
}

export function money(dollars: number): string {
  if (dollars > 0 && dollars < 0.0001) return "<$0.0001";
  return `$${dollars.toFixed(dollars >= 1 ? 2 : 4)}`;
}

export function figure(tally: Tally, name: "tokens" | "dollars"): string {
  const [value, lacksPart] = [tally[name], tally.unknown.includes(name)];
  if (value === null) return lacksPart ? "unknown" : "-";
  return `${(name === "tokens" ? grouped : money)(value)}${lacksPart ? " + unknown" : ""}`;
}

export function describeTokens({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Tally): string {
  const shown = (tokens: number | null): string => (tokens === null ? "unknown" : grouped(tokens));
  return `${shown(inputTokens)} in (cache: ${shown(cacheReadTokens)} read, ${shown(cacheWriteTokens)} written), ${shown(outputTokens)} out`;
}

export function describeDeclared({ step, status, times, note }: DeclaredStep): string {
  const state = status === "ran" ? (times > 1 ? ` ×${times}` : "") : ` ${status === "skipped" ? "SKIPPED" : status}`;
  return `${step}${state}${note ? ` (${oneLine(note, 60)})` : ""}`;
}

export function describeStuck(run: string, status: string, lanes: readonly { status?: string }[]): string | false {
  const isStuck = status === "open" && lanes.some((lane) => lane.status === "escalated" || lane.status === "held");
  return isStuck && `A person is needed. To see what for, run lh next --run ${run}`;
}

/** The first `words` columns are set left, and the figures right. */
export function table(rows: readonly (readonly string[])[], words = 1): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(cell, 40)));
  const widthOf = (column: number): number => Math.max(...cells.map((row) => row[column]?.length ?? 0));
  const widths = (cells[0] ?? []).map((_, column) => widthOf(column));
  return cells.map((row) =>
    row
      .map((cell, column) => (column < words ? cell.padEnd(widths[column] ?? 0) : cell.padStart(widths[column] ?? 0)))
      .join("  ")
      .trimEnd(),
  );
}
