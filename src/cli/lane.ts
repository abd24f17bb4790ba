import { type Command, InvalidArgumentError, Option } from "commander";
import type { MergeStrategy } from "../lanes/merge.js";
import { type Context, lazyActions, runOption } from "./context.js";

const STRATEGIES: MergeStrategy[] = ["merge", "squash", "ours", "theirs"];

function hours(value: string): number {
  if (/^\d{1,4}(?:\.\d+)?$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a number from 0 to 9999.");
}

export function addLane(program: Command, context: Context): void {
  const lane = program.command("lane").description("work on parts of a change side by side, each in its own worktree");
  const act = lazyActions(context, () => import("./lane-actions.js"));
  const onOneLane = (name: string, description: string): Command =>
    lane.command(name).description(description).requiredOption("--id <lane>", "the lane").addOption(runOption());

  onOneLane("create", "make a lane's worktree and branch, and lease its scope")
    .option("--title <text>", "what it is for")
    .addOption(
      new Option("--kind <kind>", "a read lane changes nothing, and shares a folder").choices(["read", "write"]),
    )
    .option("--scope <glob...>", "the files that it may change")
    .option("--depends-on <lane...>", "lanes that must have merged first")
    .option("--base <ref>", "what it forks from")
    .action(act(({ create }) => create));
  lane
    .command("list")
    .description("list the lanes")
    .addOption(runOption())
    .addOption(new Option("--status <status>", "only these").choices(["open", "merged", "dropped"]))
    .action(act(({ list }) => list));
  onOneLane("status", "show where a lane stands and what it needs").action(act(({ status }) => status));
  onOneLane("brief", "print what an agent needs to work on a lane")
    .option("--review", "the reviewer's brief, with the diff")
    .action(act(({ brief }) => brief));
  onOneLane("merge", "commit the lane, check the merged result, then move its target")
    .option("--note <text>", "for the lanes that depend on it")
    .addOption(
      new Option(
        "--strategy <how>",
        "squash makes one commit; in a conflict, ours keeps the target's side and theirs the lane's",
      ).choices(STRATEGIES),
    )
    .option("--bring-back", "let commits return that were taken off the target")
    .addOption(
      new Option("--abort", "call off a merge that ended in a conflict").conflicts(["strategy", "note", "bringBack"]),
    )
    .action(act(({ merge }) => merge));
  onOneLane("claim", "become a lane's one owner, for a time")
    .option("--owner <name>", "by default, the host's session")
    .option("--hours <number>", "when the claim expires; 0 gives it up", hours, 4)
    .action(act(({ claim }) => claim));
  onOneLane("drop", "remove a lane that holds no work")
    .option("--force", "save its work on a branch first; only a person may")
    .action(act(({ drop }) => drop));
  onOneLane("restore", "open a dropped lane again, with its work").action(act(({ restore }) => restore));
  onOneLane("retry", "give an escalated lane fresh attempts").action(act(({ retry }) => retry));
}
