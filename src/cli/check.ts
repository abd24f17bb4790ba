import { type Command, Option } from "commander";
import type { Target } from "../flow/find-work.js";
import { type Context, runOption } from "./context.js";

export function addCheck(program: Command, context: Context): void {
  program
    .command("check")
    .description("judge the work as it stands, and write a receipt")
    .option("--lane <id>", "judge this lane")
    .addOption(runOption())
    .addOption(new Option("--base <ref>", "judge this folder against a commit").conflicts(["lane", "run"]))
    .option("--force", "run the checks even if a receipt names this tree")
    .option("--strict", "in CI, fail on a held change instead of only pointing it out")
    .action(async (flags: Target & { force?: boolean; strict?: boolean }) => {
      const repo = context.repo();
      const { check } = await import("./check-action.js");
      const { work, receipt, reused, text, exitCode, annotations = [] } = await check(repo, flags);
      const subject = { run: work.run?.id, lane: work.lane?.id };
      context.about(subject);
      // A CI runner reads both streams, and stdout must stay JSON.
      if (program.opts().json) for (const line of annotations) context.progress(line);
      context.print({ ...receipt, ...subject, reused }, [...annotations, text].join("\n"), exitCode);
    });
}
