import { type Command, InvalidArgumentError } from "commander";
import { type Context, lazyActions, runOption, wholeNumber } from "./context.js";

function jsonObject(text: string): object {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value === "object" && value !== null && !Array.isArray(value)) return value;
  } catch {
    // Reported below, like any other value that is no object.
  }
  throw new InvalidArgumentError("It must be a JSON object.");
}

function integer(value: string): number {
  return value.startsWith("-") ? -wholeNumber(value.slice(1)) : wholeNumber(value);
}

export function addRun(program: Command, context: Context): void {
  const run = program.command("run").description("open, close and look at runs");
  const act = lazyActions(context, () => import("./run-actions.js"));

  run
    .command("start")
    .description("open a run: in this checkout, or with --spec on a branch of its own")
    .requiredOption("--objective <text>", "what is to be done")
    .option("--spec <slug>", "the spec's folder under .agents/specs, which need not exist yet")
    .option("--fixes <test...>", "failing tests that must pass, unedited")
    .action(act(({ start }) => start));
  run
    .command("end")
    .description("close a run; lh sets its outcome from the evidence")
    .addOption(runOption())
    .option(
      "--status <word>",
      "done is refused without a passing receipt; a word such as abandoned ends it as not done",
    )
    .option("--summary <text>", "a line for the record")
    .action(act(({ end }) => end));
  run
    .command("list")
    .description("list the runs")
    .action(act(({ list }) => list));
  run
    .command("show")
    .description("show a run, its lanes and what comes next")
    .argument("[run]")
    .addOption(runOption())
    .action(act(({ show }) => show));
  run
    .command("replay")
    .description("make each of a drive's decisions again from its logged facts, and count those that differ")
    .addOption(runOption())
    .action(act(({ replay }) => replay));
  run
    .command("brief")
    .description("print the brief for the architect, splitter or scribe")
    .addOption(runOption())
    .action(act(({ brief }) => brief));
  run
    .command("event")
    .description("add an event of your own to a run's record")
    .addOption(runOption())
    .option("--type <word>", "its kind", "note")
    .option("--name <text>", "what happened", "")
    .option("--status <word>", "how it went")
    .option("--agent <name>", "who did it")
    .option("--lane <id>", "in which lane")
    .option("--model <name>", "with which model")
    .option("--operation <name>", "OpenTelemetry's name for it, such as chat or execute_tool")
    .option("--input-tokens <number>", "tokens that lh cannot see, cached ones included", wholeNumber)
    .option("--output-tokens <number>", "and those of the reply", wholeNumber)
    .option("--exit-code <number>", "of a command", integer)
    .option("--duration-ms <number>", "how long it took", wholeNumber)
    .option("--attrs <json>", "anything else, as a JSON object", jsonObject)
    .action(act(({ event }) => event));
}
