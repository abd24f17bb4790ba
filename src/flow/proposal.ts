// What a pull request says of a run. Each run has a marked part, so that what people wrote around it stays.
import { factsOf } from "../core/ledger.js";
import { codeBlock } from "../core/markdown.js";
import { maskSecrets } from "../core/secrets.js";
import { count, oneLine } from "../core/text.js";
import { headline } from "../gate/summary.js";
import type { Repo } from "../git/repo.js";
import { approversOf } from "./approvers.js";
import { proof, section, workedLanes } from "./journal.js";
import type { Run } from "./runs.js";
import type { Shippable } from "./shippable.js";

/** Pricing a run is the report's job. */
export type DescribeCost = (run: Run) => string;

const LONGEST_REQUEST = 4000;
const MOST_CRITERIA = 50;
/** GitHub takes 65,536 characters. */
const LONGEST_BODY = 60_000;
const END = "<!-- lh:end -->";

export function proposalTitle({ run, papers }: Shippable): string {
  return oneLine(maskSecrets(papers?.spec?.title || (run.objective.split("\n")[0] ?? "")), 200);
}

export function describeForReview(repo: Repo, shipped: Shippable, cost: DescribeCost, caveat?: string): string {
  const { run, commit, receipt, papers } = shipped;
  const worked = workedLanes(repo, run, papers);
  const asked = run.objective.length > LONGEST_REQUEST ? `${run.objective.slice(0, LONGEST_REQUEST)}…` : run.objective;
  const notes = worked.flatMap(({ ledger, receipt: own }) => [
    ...(own?.notes ?? []),
    ...factsOf(ledger, "review")
      .slice(-1)
      .flatMap(({ note }) => (note ? `The reviewer says: ${note}` : [])),
  ]);
  const failed = worked.reduce((sum, { ledger }) => sum + factsOf(ledger, "attempt").length, 0);
  const approvers = approversOf(repo, run);
  const parts = [
    `<!-- lh:run ${run.id} -->`,
    // The marks must not be forged from inside.
    `## Asked\n\n${codeBlock(asked.replaceAll("<!-- lh:", "<!-- lh :"))}`,
    section(
      "Criteria",
      (papers?.spec?.criteria ?? []).map((criterion) => proof(criterion, worked)),
      MOST_CRITERIA,
    ),
    section("Evidence", [
      `Receipt ${receipt.id}, for commit ${commit.slice(0, 12)}: ${headline(receipt)}`,
      receipt.extends && `Shared policy: \`${receipt.extends.source}\` at ${receipt.extends.commit.slice(0, 12)}`,
      approvers.length > 0 && `The spec was approved by ${approvers.join(", ")}.`,
    ]),
    section("Notes for the reviewer", [caveat, ...new Set([...notes, ...receipt.notes])]),
    section("Cost", [`${cost(run)}; ${count(failed, "failed attempt")}; run ${run.id}`]),
    END,
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** `part` takes the place of the same run's earlier one, or else goes before those of other runs. */
export function withPart(body: string, part: string): string {
  const from = body.indexOf(part.slice(0, part.indexOf("\n")));
  const to = from < 0 ? -1 : body.indexOf(END, from);
  if (to >= 0) return body.slice(0, from) + part + body.slice(to + END.length);
  const first = body.indexOf("<!-- lh:run ");
  if (first < 0) return `${body}\n\n${part}`.trimStart();
  return `${body.slice(0, first)}${part}\n\n# Before that revision\n\n${body.slice(first)}`.slice(0, LONGEST_BODY);
}
