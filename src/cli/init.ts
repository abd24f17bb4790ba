import { type Command, Option } from "commander";
import { HOST_NAMES } from "../hosts/detect.js";
import type { Context } from "./context.js";
import type { InitFlags } from "./init-action.js";

export function addInit(program: Command, context: Context): void {
  program
    .command("init")
    .description("set this repository up: a few questions, then one config file")
    .option("--yes", "take the recommended answers without asking")
    .option("--force", "overwrite files that differ")
    .option("--copy", "also copy the agents, skills and hooks into .github, for VS Code")
    .option("--git-hook", "also refuse to push a commit that has no passing receipt")
    .option("--context7", "also add the Context7 documentation server to .mcp.json")
    .addOption(new Option("--grant <host>", "open the lanes folder and lh to this host").choices(HOST_NAMES))
    .option("--dry-run", "say what would be written")
    .action(async (flags: InitFlags) => (await import("./init-action.js")).init(context, flags));
}
