import { type Command, Option } from "commander";
import { type Context, runOption } from "./context.js";
import type { ReportFlags } from "./report-action.js";

export function addReport(program: Command, context: Context): void {
  const saving = ["html", "otlp", "write"];
  program
    .command("report")
    .description("show where a run's time, tokens and money went")
    .argument("[run]", "a run, or a commit that lh made; by default the open run, else the latest")
    .addOption(runOption())
    .option("--board", "lanes in flight, attempts, elapsed time and burn rate")
    .addOption(
      new Option("--watch", "keep the board live until nothing is in flight").conflicts(["journal", ...saving]),
    )
    .option("--journal", "what was asked, decided, built and proved")
    .option("--html <file>", "write the report as one page")
    .option("--otlp <url>", "send the run as a trace, by OTLP over HTTP")
    .option("--write", "save the report, board and journal under .agents/runs")
    .action(async (named: string | undefined, flags: ReportFlags) => {
      const { report } = await import("./report-action.js");
      await report(context, { ...flags, run: named ?? flags.run, json: program.opts().json });
    });
}
