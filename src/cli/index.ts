import type { Command } from "commander";
import { fromTop } from "../core/files.js";
import { type Context, wholeNumber } from "./context.js";

interface IndexFlags {
  budget: number;
  focus?: string[];
  task?: string;
  stats?: boolean;
  force?: boolean;
}

export function addIndex(program: Command, context: Context): void {
  program
    .command("index")
    .description("print a map of the repository within a token budget")
    .option("--budget <tokens>", "the most o200k tokens to print", wholeNumber, 2000)
    .option("--focus <glob...>", "put these files first; globs start at the top of the repository")
    .option("--task <text>", "put first what this task is likely to touch; - reads it from stdin")
    .option("--stats", "report what was read, reused and skipped")
    .option("--force", "ignore the cache")
    .action(async (flags: IndexFlags) => {
      const repo = context.repo();
      const { buildMap } = await import("../codemap/map.js");
      const task = flags.task === "-" ? await (await import("node:stream/consumers")).text(process.stdin) : flags.task;
      const focus = flags.focus?.map((glob) => fromTop(repo.root, glob));
      const { text, stats, ...map } = await buildMap(repo, { ...flags, task, focus, progress: context.progress });
      for (const glob of map.unmatched) context.progress(`No file matches --focus ${glob}`);
      context.print(flags.stats ? { ...map, stats } : map, text);
      if (!flags.stats) return;
      // On stderr, because the budget covers all of stdout.
      const figures = Object.entries({ ...stats, tokens: map.tokens }).map(([name, count]) => `${name} ${count}`);
      context.progress(figures.join(", "));
    });
}
