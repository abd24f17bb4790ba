// secretlint's recommended rules. Its engine is asynchronous and output is masked as it is read, so they are called directly.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { once } from "../once.js";
import type { Secret } from "./shapes.js";

type Rule = (typeof rules)[number];
type Report = { range: readonly [number, number]; message: string };

/** All that the rules look for has one of these, and most text is spared them. */
const WORTH_A_LOOK = /[\w-]{16}|:\/\//;

let reports: Report[] = [];
const context = { createTranslator: () => (id: string) => id, report: (report: Report) => reports.push(report) };
// The rule that is left out obeys comments that switch the others off.
const scanners = once(() =>
  rules
    .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
    .map((rule) => rule.create(context as unknown as Parameters<Rule["create"]>[0] & never, {})),
);

export function findByRuleSet(content: string): Secret[] {
  if (!WORTH_A_LOOK.test(content)) return [];
  reports = [];
  for (const scanner of scanners()) scanner.file?.({ content, contentType: "text" } as never);
  return reports.map(({ range: [start, end], message }) => ({
    kind: message
      .replace(/([a-z])([A-Z])|_/g, "$1 $2")
      .toLowerCase()
      .trim(),
    start,
    // A rule's range may stop short of the end of what it found.
    end: end + (/^[\w+/=-]*/.exec(content.slice(end, end + 200))?.[0].length ?? 0),
  }));
}
