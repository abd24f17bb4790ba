// Keeps an agent from stopping short of a passing receipt, but never past the attempt limit. It runs no check itself.
import { parseConfig } from "../core/config.js";
import { errorMessage } from "../core/errors.js";
import { factsOf, factsSince } from "../core/ledger.js";
import { lines } from "../core/text.js";
import { describeEnding, endRun } from "../flow/end-run.js";
import { endOf, type Run, readRun, recordRunFact, runFacts, runOf } from "../flow/runs.js";
import { describeSteps, flags, nextLaneStep, nextSteps, type Step } from "../flow/steps.js";
import { assignmentOf, fastWork, laneWork, mergesOf } from "../flow/work.js";
import { findReceipt } from "../gate/receipts.js";
import { describeReceipt } from "../gate/summary.js";
import type { Repo } from "../git/repo.js";
import { statusIn } from "../hosts/headless.js";
import { type HookPayload, type HookReply, refuseStop, tellPerson } from "../hosts/hook-protocol.js";
import type { Lease } from "../lanes/leases.js";
import { laneFacts, laneKey, readLane, recordLaneFact } from "../lanes/store.js";

type Ruling = { refusal: string } | { notice: string } | undefined;

function stepsOrFault(repo: Repo, run: Run): Step[] {
  try {
    return nextSteps(repo, run, undefined);
  } catch (error) {
    // Breaking the repository must not be a way out.
    return [{ action: "check", why: errorMessage(error), command: `lh check --run ${run.id}` }];
  }
}

async function ruleOn(repo: Repo, id: string): Promise<Ruling> {
  const run = readRun(repo, id);
  const steps = stepsOrFault(repo, run);
  const end = async (status?: string): Promise<Ruling> => ({
    notice: describeEnding(repo, run, await endRun(repo, run, { status })),
  });
  if (steps[0]?.action === "end") return end();
  // Until a spec is approved the agent is in conversation, and must be free to wait for an answer.
  if (steps[0]?.action === "specify" || steps[0]?.action === "approve") return undefined;
  if (steps.every(({ person }) => person))
    return { notice: `Run ${run.id} is not done and needs you:\n${describeSteps(steps)}` };

  const merges = mergesOf(repo, run).length;
  const refusals = factsOf(runFacts(repo, run), "refused-stop").filter((fact) => fact.merges === merges).length;
  if (refusals >= parseConfig(run.config).limits.attempts) {
    return run.kind === "fast"
      ? end("gave up")
      : { notice: `Run ${run.id} is not done. To go on, run lh next --run ${run.id}` };
  }
  recordRunFact(repo, run, { type: "refused-stop", merges });
  const receipt =
    run.kind === "fast" && steps[0]?.action === "build" ? findReceipt(repo, fastWork(repo, run).case) : undefined;
  return {
    refusal: lines(
      `lh: run ${run.id} is not done: no passing receipt covers its work.`,
      receipt && describeReceipt(receipt),
      run.kind === "fast" ? describeSteps(steps) : `Carry out: lh next --run ${run.id}`,
      `If it cannot be done, run lh run end --run ${run.id} --status abandoned and tell the user why.`,
    ),
  };
}

/** With records that cannot be read or written, refusals cannot be counted, so there is only one. */
function ruleOnFault(id: string, error: unknown, { stop_hook_active }: HookPayload): Ruling {
  const notice = `Run ${id} is not done, as lh cannot judge it: ${errorMessage(error)}`;
  return stop_hook_active ? { notice } : { refusal: `lh: ${notice}\nPut that right, or tell the user.` };
}

export async function guardSessionStop(repo: Repo, runs: readonly string[], payload: HookPayload): Promise<HookReply> {
  const notices: string[] = [];
  for (const id of runs) {
    const ruling = await ruleOn(repo, id).catch((error: unknown) => ruleOnFault(id, error, payload));
    if (ruling && "refusal" in ruling) return refuseStop(ruling.refusal);
    if (ruling) notices.push(`lh: ${ruling.notice}`);
  }
  return notices.length > 0 ? tellPerson(lines(notices)) : undefined;
}

export function guardLaneStop(repo: Repo, lease: Lease, payload: HookPayload): HookReply {
  const lane = readLane(repo, laneKey(lease));
  // Giving up is a respectable answer: the lane simply stays undone.
  if (lane === undefined || statusIn(payload.last_assistant_message ?? "") === "blocked") return undefined;
  const run = runOf(repo, lane);
  if (run && endOf(repo, run)) return undefined;
  if (!["build", "integrate", "check"].includes(nextLaneStep(repo, lane, run).action)) return undefined;
  // Copilot puts no cap of its own on this.
  const refusals = factsOf(factsSince(laneFacts(repo, lane), "retry"), "refused-stop").length;
  if (refusals >= parseConfig(lane.config).limits.attempts) return undefined;

  recordLaneFact(repo, lane, { type: "refused-stop" });
  const receipt = findReceipt(repo, laneWork(repo, assignmentOf(repo, lane)).case);
  return refuseStop(
    lines(
      `lh: lane ${lane.id} is not done.`,
      receipt && receipt.verdict !== "pass" && describeReceipt(receipt),
      `Finish the work in ${lane.path}, then run lh check ${flags("--lane", lane.id, lane.run)}. If you cannot, reply "status: blocked" and say why.`,
    ),
  );
}
