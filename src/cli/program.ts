import { Command } from "commander";
import { VERSION } from "../core/version.js";
import { addApprove } from "./approve.js";
import { addCheck } from "./check.js";
import type { Context } from "./context.js";
import { addDrive } from "./drive.js";
import { addGraph } from "./graph.js";
import { addGuide } from "./guide.js";
import { addHost } from "./host.js";
import { addIndex } from "./index.js";
import { addInit } from "./init.js";
import { addLane } from "./lane.js";
import { addNext } from "./next.js";
import { addPlan } from "./plan.js";
import { addPrePush } from "./pre-push.js";
import { addReview } from "./review.js";
import { addRun } from "./run.js";

const COMMANDS = [
  addCheck,
  addDrive,
  addIndex,
  addGraph,
  addInit,
  addPrePush,
  addHost,
  addRun,
  addPlan,
  addApprove,
  addNext,
  addLane,
  addReview,
  addGuide,
];

/** Declares every command. Each loads the code behind it only when it runs. */
export function createProgram(context: Context): Command {
  const program = new Command("lh")
    .description('Makes a coding agent\'s "done" mean something.')
    .version(VERSION)
    .option("--json", "print the result as JSON")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("hint: For the commands and their options, add --help")
    .addHelpText(
      "after",
      "\nExit codes: 0 fine, 1 the work fails a gate, 2 bad usage or lh could not judge, 3 a person is needed",
    )
    .exitOverride();
  for (const add of COMMANDS) add(program, context);
  return program;
}
