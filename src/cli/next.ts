import type { Command } from "commander";
import { hostShell } from "../hosts/detect.js";
import { type Context, runOption } from "./context.js";

export function addNext(program: Command, context: Context): void {
  program
    .command("next")
    .description("print every step that can be taken now")
    .addOption(runOption())
    .action(async (flags: { run?: string }) => {
      const repo = context.repo();
      const [{ whichRun }, { glanceAhead }, { leasesOf }] = await Promise.all([
        import("../flow/which.js"),
        import("../git/glance.js"),
        import("../lanes/leases.js"),
      ]);
      const run = whichRun(repo, flags.run);
      context.about({ run: run.id });
      const lanes = run.kind === "planned" ? leasesOf(repo, run.id).filter(({ branch }) => branch) : [];
      // git looks at the lanes while the rest loads.
      const [, { describeSteps, nextSteps }] = await Promise.all([
        glanceAhead(lanes.map(({ path }) => path)),
        import("../flow/steps.js"),
      ]);
      const steps = nextSteps(repo, run, hostShell()?.name);
      context.print(
        { run: run.id, steps },
        describeSteps(steps) || `Run ${run.id} has ended. To see how, run lh run show --run ${run.id}`,
      );
    });
}
