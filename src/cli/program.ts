import { Command, type OutputConfiguration } from "commander";
import { VERSION } from "../core/version.js";
import { addApprove } from "./approve.js";
import { addCheck } from "./check.js";
import { addCompletion } from "./completion.js";
import type { Context } from "./context.js";
import { addDoctor } from "./doctor.js";
import { addDrive } from "./drive.js";
import { examplesFor } from "./examples.js";
import { addFactory } from "./factory.js";
import { addGraph } from "./graph.js";
import { addGuide } from "./guide.js";
import { addHost } from "./host.js";
import { addIndex } from "./index.js";
import { addInit } from "./init.js";
import { addInstall, addUninstall } from "./install.js";
import { addLane } from "./lane.js";
import { addMemory } from "./memory.js";
import { addNext } from "./next.js";
import { addPlan } from "./plan.js";
import { addPrePush } from "./pre-push.js";
import { addReport } from "./report.js";
import { addReview } from "./review.js";
import { addRun } from "./run.js";
import { addShip } from "./ship.js";

const COMMANDS: Record<string, (program: Command, context: Context) => void> = {
  check: addCheck,
  drive: addDrive,
  ship: addShip,
  factory: addFactory,
  index: addIndex,
  graph: addGraph,
  memory: addMemory,
  report: addReport,
  install: addInstall,
  init: addInit,
  doctor: addDoctor,
  uninstall: addUninstall,
  completion: (program: Command, context: Context) => addCompletion(program, context, () => createProgram(context)),
  "pre-push": addPrePush,
  host: addHost,
  run: addRun,
  plan: addPlan,
  approve: addApprove,
  next: addNext,
  lane: addLane,
  review: addReview,
  guide: addGuide,
};

export function typedName(command: Command): string {
  return command.parent ? `${typedName(command.parent)} ${command.name()}` : command.name();
}

/** Declares the command that is `wanted`, or else all. Each loads the code behind it only when it runs. */
export function createProgram(context: Context, output: OutputConfiguration = {}, wanted = ""): Command {
  const program = new Command("lh")
    .description('Makes a coding agent\'s "done" mean something.')
    .version(VERSION)
    .option("--json", "print the result as JSON")
    .configureOutput(output)
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("hint: For the commands and their options, add --help")
    .addHelpText(
      "after",
      "\nExit codes: 0 fine, 1 the work fails a gate, 2 bad usage or lh could not judge, 3 a person is needed",
    )
    .addHelpText("afterAll", ({ command }) => examplesFor(typedName(command)))
    .exitOverride();
  for (const [name, add] of Object.entries(COMMANDS)) {
    if (name === wanted || !Object.hasOwn(COMMANDS, wanted)) add(program, context);
  }
  return program;
}
