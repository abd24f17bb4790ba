import { type Command, InvalidArgumentError, Option } from "commander";
import { SHARD_NAMES, type Shard, shardNamed } from "../memory/shard-names.js";
import { type Context, lazyActions, wholeNumber } from "./context.js";

function shardOption(description: string): Option {
  return new Option("--shard <name>", `${description}: ${SHARD_NAMES.join(", ")}`).argParser((name): Shard => {
    const shard = shardNamed(name);
    if (shard) return shard;
    throw new InvalidArgumentError(`It must be one of ${SHARD_NAMES.join(", ")}.`);
  });
}

function commaList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(",").flatMap((item) => item.trim() || [])];
}

export function addMemory(program: Command, context: Context): void {
  const memory = program.command("memory").description("keep and recall what was learned in this repository");
  const reading = lazyActions(context, () => import("./memory-read.js"));
  const writing = lazyActions(context, () => import("./memory-write.js"));
  const upkeep = lazyActions(context, () => import("./memory-upkeep.js"));

  memory
    .command("put")
    .description("keep a note")
    .addOption(shardOption("its kind").makeOptionMandatory())
    .requiredOption("--title <text>", "the lesson itself, in one line")
    .option("--body <text>", "why, and any detail; without it, stdin is read")
    .option("--tags <a,b...>", "words to find it by", commaList)
    .option("--files <path...>", "mark it stale when these change")
    .option("--pin", "rank it higher, and give it to every lane")
    .option("--no-pin", "in a correction, drop the pin")
    .option("--personal", "keep it out of the team's store")
    .option("--supersedes <id>", "the note that it corrects")
    .option("--sources <id...>", "the episodes that a lesson is drawn from", commaList)
    .action(writing(({ put }) => put));
  memory
    .command("get")
    .description("recall notes, best first")
    .argument("[ids...]", "show these whole")
    .option("--query <text>", "what you want to know")
    .addOption(shardOption("only from"))
    .option("--limit <number>", "the most to show", wholeNumber, 10)
    .option("--explain", "show the parts of each score")
    .action(reading(({ get }) => get));
  memory
    .command("list")
    .description("list the titles, newest first")
    .addOption(shardOption("only from"))
    .option("--limit <number>", "the most to show; 30 as text, all as JSON", wholeNumber)
    .option("--personal", "only your own")
    .option("--all", "corrected and forgotten notes too")
    .action(reading(({ list }) => list));
  memory
    .command("context")
    .description("print the best notes within a token budget")
    .option("--budget <tokens>", "the most o200k tokens to print", wholeNumber, 1000)
    .option("--query <text>", "what they should be about")
    .option("--files <glob...>", "also those that cite these files")
    .action(reading(({ context }) => context));
  memory
    .command("forget")
    .description("hide a note")
    .argument("<id>")
    .action(writing(({ forget }) => forget));
  memory
    .command("promote")
    .description("copy a personal note to the team's store")
    .argument("<id>")
    .action(writing(({ promote }) => promote));
  memory
    .command("sync")
    .description("exchange the team's notes with a remote, through git notes")
    .option("--remote <name>", "by default the last one used, or origin")
    .action(upkeep(({ sync }) => sync));
  memory
    .command("export")
    .description("write the team's notes to .agents/memory, taking in hand edits first")
    .action(upkeep(({ exportAll }) => exportAll));
  memory
    .command("import")
    .description("take in shards, markdown notes, or JSON lines of {shard, title, body}")
    .argument("<paths...>", "files or folders; - reads stdin")
    .addOption(shardOption("for notes that name none"))
    .option("--personal", "keep them out of the team's store")
    .action(upkeep(({ importAll }) => importAll));
  memory
    .command("compact")
    .description("list near-duplicates, and failures that are ripe for a lesson; it changes nothing")
    .action(upkeep(({ compact }) => compact));
  memory
    .command("scan")
    .description("look for secrets in all that is stored")
    .action(upkeep(({ scan }) => scan));
}
