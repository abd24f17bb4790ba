// Adds activities up. What nobody reported stays unknown, and a sum with such a part says so.
import { plus, tokensOf, type Usage } from "../hosts/usage/session.js";
import type { Activity } from "./activity.js";

/** Null is unknown. */
export interface Tally {
  /** While any of it was under way, so work side by side counts once. */
  ms: number;
  tokens: number | null;
  inputTokens: number | null;
  outputTokens: number | null;
  cacheReadTokens: number | null;
  cacheWriteTokens: number | null;
  dollars: number | null;
  /** The figures that lack a part. With none listed, a null means that no model was at work. */
  unknown: ("tokens" | "dollars")[];
}

export type Row = Tally & { name: string };

class Sum implements Usage {
  input?: number;
  output?: number;
  cacheRead?: number;
  cacheWrite?: number;
  dollars?: number;
  private ms = 0;
  private busyUntil = 0;
  private lacksTokens = false;
  private lacksDollars = false;

  /** In order of their start. */
  add(activity: Activity): void {
    const { start, end, input, output, dollars, unmeasured = false } = activity;
    this.ms += Math.max(0, end - Math.max(start, this.busyUntil));
    this.busyUntil = Math.max(this.busyUntil, end);
    this.input = plus(this.input, input);
    this.output = plus(this.output, output);
    this.cacheRead = plus(this.cacheRead, activity.cacheRead);
    this.cacheWrite = plus(this.cacheWrite, activity.cacheWrite);
    this.dollars = plus(this.dollars, dollars);
    this.lacksTokens ||= unmeasured || (input === undefined) !== (output === undefined);
    this.lacksDollars ||= unmeasured || (dollars === undefined && (input ?? output) !== undefined);
  }

  tally(): Tally {
    return {
      ms: this.ms,
      tokens: tokensOf(this) ?? null,
      inputTokens: this.input ?? null,
      outputTokens: this.output ?? null,
      cacheReadTokens: this.cacheRead ?? null,
      cacheWriteTokens: this.cacheWrite ?? null,
      dollars: this.dollars === undefined ? null : Number(this.dollars.toFixed(8)),
      unknown: [...(this.lacksTokens ? ["tokens" as const] : []), ...(this.lacksDollars ? ["dollars" as const] : [])],
    };
  }
}

/** A row for each name, in order of first appearance. `activities` are in order of their start. */
export function tallyBy(activities: readonly Activity[], nameOf: (activity: Activity) => string | undefined): Row[] {
  const sums = new Map<string, Sum>();
  for (const activity of activities) {
    const name = nameOf(activity);
    if (name === undefined) continue;
    if (!sums.has(name)) sums.set(name, new Sum());
    sums.get(name)?.add(activity);
  }
  return Array.from(sums, ([name, sum]) => ({ name, ...sum.tally() }));
}

export function tallyAll(activities: readonly Activity[]): Tally {
  const sum = new Sum();
  for (const activity of activities) sum.add(activity);
  const tally = sum.tally();
  // Somebody did the work, even where lh saw nobody.
  return tally.tokens === null ? { ...tally, unknown: ["tokens", "dollars"] } : tally;
}
