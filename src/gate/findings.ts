import { digest } from "../core/hash.js";
import type { Finding, Receipt, Verdict } from "./types.js";

const RANK = ["fail", "held", "unjudged"] as const;

export const VERDICT_EXIT_CODES: Record<Verdict, number> = { pass: 0, fail: 1, unjudged: 2, held: 3 };

export const NO_CHECKS: Finding = {
  verdict: "unjudged",
  rule: "no-checks",
  message: "no checks are configured or detected",
};

export const DOUBTFUL_EXCUSE = hold(
  "partial-base",
  "a failure may not be old: the base could not take in all that git has brought into this checkout",
  "",
);

export function verdictOf(findings: readonly Finding[]): Verdict {
  return RANK.find((verdict) => findings.some((finding) => finding.verdict === verdict)) ?? "pass";
}

export function worstFirst(findings: readonly Finding[]): Finding[] {
  return RANK.flatMap((verdict) => findings.filter((finding) => finding.verdict === verdict));
}

/** `content` is what the person would be saying yes to. */
export function hold(rule: string, message: string, file: string, content?: unknown): Finding {
  return { verdict: "held", rule, message, file: file || undefined, hold: digest(rule, message, file, content) };
}

/** Nothing is wrong, but there was nothing to run: such work goes on under the label "unverified". */
export function hasNoChecks({ findings }: Pick<Receipt, "findings">): boolean {
  return findings.length === 1 && findings[0]?.rule === NO_CHECKS.rule;
}

/** Such a failure says nothing of the code, so it is neither kept nor an excuse. */
export function isMachineFault(text: string): boolean {
  return /\bE(?:NOSPC|DQUOT|MFILE|NFILE|NOMEM)\b|no space left on device|too many open files|quota exceeded/i.test(
    text,
  );
}
