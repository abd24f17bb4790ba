import { type Command, Option } from "commander";
import { LhError } from "../core/errors.js";
import { lines } from "../core/text.js";
import type { Target } from "../flow/find-work.js";
import { type Context, runOption } from "./context.js";

export function addApprove(program: Command, context: Context): void {
  program
    .command("approve")
    .description("give a person's yes to a spec, to what is held, or to a lane's merge")
    .addOption(new Option("--plan <slug>", "approve this spec and its decisions").conflicts(["held", "lane", "base"]))
    .option("--held", "approve what lh check holds in this patch")
    .option("--lane <id>", "the lane; alone, it approves the merge where autonomy is ask_all")
    .addOption(runOption())
    .option("--base <ref>", "the base that lh check was given")
    .action(async (flags: Target & { plan?: string; held?: boolean }) => {
      const repo = context.repo();
      const { approveHeld, approvePlan, signOffLane } = await import("../flow/approve.js");
      if (flags.plan !== undefined) {
        const { run, hash } = await approvePlan(repo, flags.plan);
        context.about({ run: run.id });
        const text = lines(
          `Spec ${run.spec} is approved and committed on ${run.branch}`,
          (await import("../flow/steps.js")).describeNext(repo, run),
        );
        return context.print({ run: run.id, spec: run.spec, hash, branch: run.branch, path: run.path }, text);
      }
      if (!flags.held && flags.lane === undefined)
        throw new LhError("usage", "Approve what?", "Give --plan <slug>, --held or --lane <id>");
      const { work, approved } = await (flags.held ? approveHeld : signOffLane)(repo, flags);
      context.about({ run: work.run?.id, lane: work.lane?.id });
      context.print(
        { patch: work.patch, approved },
        lines(
          "Approved, for this patch alone:",
          approved.map((what) => `- ${what}`),
        ),
      );
    });
}
