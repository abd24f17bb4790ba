import { LhError } from "../core/errors.js";
import { digest } from "../core/hash.js";
import { maskSecrets } from "../core/secrets.js";
import type { Repo } from "../git/repo.js";
import { workerRole } from "../hosts/detect.js";
import { type Lane, laneFacts, recordLaneFact } from "../lanes/store.js";
import { recordAttempt } from "./episodes.js";
import { unmetByReview } from "./facts.js";
import { readyLaneWork } from "./find-work.js";
import { criterionKey } from "./spec.js";
import { flags } from "./steps.js";
import { assignmentOf } from "./work.js";

export interface Opinion {
  approved: boolean;
  met: readonly string[];
  note: string;
}

/** Records an opinion of the lane's patch as it stands. Returns the criteria that still lack the reviewer's word. */
export async function reviewLane(
  repo: Repo,
  lane: Lane,
  opinion: Opinion,
): Promise<{ patch: string; unmet: string[] }> {
  if ((workerRole() ?? "reviewer") !== "reviewer") {
    throw new LhError(
      "needs-person",
      "A worker cannot review a lane: that is the reviewer's job",
      "Finish your own job and reply",
    );
  }
  const { criteria } = assignmentOf(repo, lane);
  const named = opinion.met.flatMap((ids) => ids.toUpperCase().split(/[\s,]+/)).filter(Boolean);
  const unknown = named.find((name) => !criteria.some(({ id }) => id === name));
  if (unknown) {
    throw new LhError(
      "usage",
      `${unknown} is not a criterion of lane ${lane.id}`,
      `To see them, run lh lane brief ${flags("--id", lane.id, lane.run)} --review`,
    );
  }

  const {
    patch,
    case: { tree },
  } = await readyLaneWork(repo, lane);
  const { approved } = opinion;
  const note = maskSecrets(opinion.note);
  recordLaneFact(repo, lane, {
    type: "review",
    patch,
    approved,
    note,
    met: criteria.filter(({ id }) => named.includes(id)).map(criterionKey),
  });
  const unmet = unmetByReview(criteria, laneFacts(repo, lane), patch).map(({ id }) => id);
  if (!approved || unmet.length > 0) {
    const summary = approved
      ? `The reviewer approved, but did not find ${unmet.join(", ")} met`
      : `The reviewer rejected it: ${note}`;
    recordAttempt(repo, lane, { type: "attempt", tree, signature: digest(summary), summary });
  }
  return { patch, unmet };
}
