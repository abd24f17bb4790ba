import type { Command } from "commander";
import type { Context } from "./context.js";

export function addDoctor(program: Command, context: Context): void {
  program
    .command("doctor")
    .description("try everything that lh needs here, and say how to fix what fails")
    .option("--fix", "repair what can be repaired without loss")
    .action(async (_, command: Command) =>
      (await import("./doctor-action.js")).doctor(context, command.optsWithGlobals()),
    );
}
