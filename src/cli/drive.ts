import { type Command, Option } from "commander";
import type { DriveRequest } from "../drive/prepare.js";
import { HOST_NAMES } from "../hosts/detect.js";
import type { Context } from "./context.js";

const EXIT_CODES = { done: 0, "not-done": 1, unverified: 2, escalated: 3, "needs-person": 3 };

export function addDrive(program: Command, context: Context): void {
  program
    .command("drive")
    .description("take a task or an approved spec to a verified branch, unattended")
    .argument("[task]", "what to do, in one lane")
    .option("--spec <slug>", "drive this spec's plan")
    .addOption(new Option("--host <name>", "the host whose agents do the work").choices(HOST_NAMES).conflicts("worker"))
    .option("--worker <command>", "a command that edits the lane instead; its brief is on stdin")
    .option("--reviewer <command>", "with --worker, a command that reads a patch on stdin and calls lh review")
    .addOption(new Option("--scope <glob...>", "the files that the task may change").conflicts(["spec", "run"]))
    .addOption(new Option("--fixes <test...>", "failing tests that must pass, unedited").conflicts("run"))
    .addOption(new Option("--run <id>", "resume this run").conflicts("spec"))
    .action(async (task: string | undefined, flags: DriveRequest) => {
      const repo = context.repo();
      const [{ prepareDrive }, { drive }, { openDisplay }] = await Promise.all([
        import("../drive/prepare.js"),
        import("../drive/drive.js"),
        import("../drive/display.js"),
      ]);
      const { run, crew } = await prepareDrive(repo, { ...flags, task }, context.progress);
      context.about({ run: run.id });
      context.progress(`Driving run ${run.id}`);
      const display = openDisplay(context.progress);
      process.once("SIGINT", () => display.say(`Stopping. To go on, run lh drive --run ${run.id}`));
      const { outcome, steps, text } = await drive(repo, run, crew, display);
      context.print({ run: run.id, outcome, branch: run.branch, steps }, text, EXIT_CODES[outcome]);
    });
}
