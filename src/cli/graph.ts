import { type Command, Option } from "commander";
import type { GraphReport, GraphRequest } from "../codemap/graph/ask.js";
import { MANIFEST_PATH } from "../core/paths.js";
import { count, lines, oneLine } from "../core/text.js";
import type { Context } from "./context.js";

type GraphFlags = GraphRequest & { severity: "error" | "warn" };

const MOST_SHOWN = 30;

function describe(
  { violations, files, imports, accepted, outdated }: GraphReport,
  { base, fixManifest }: GraphFlags,
): string {
  if (fixManifest)
    return accepted === 0 ? "No import breaks a rule" : `Accepted ${count(accepted, "import")} in ${MANIFEST_PATH}`;
  const errors = violations.filter(({ severity }) => severity === "error").length;
  const found = (number: number, noun: string): string => count(number, base === undefined ? noun : `new ${noun}`);
  return lines(
    violations
      .slice(0, MOST_SHOWN)
      .map(
        ({ severity, rule, file, line, message }) =>
          `${severity} ${oneLine(`${file}:${line} [${rule}]`, 400)} ${message}`,
      ),
    violations.length > MOST_SHOWN && `+${violations.length - MOST_SHOWN} more; to see all, add --json`,
    `${found(errors, "error")}, ${found(violations.length - errors, "warning")} in ${count(files, "file")} with ${count(imports, "import")}`,
    accepted > 0 && `${count(accepted, "import")} accepted in ${MANIFEST_PATH}`,
    outdated > 0 && `${count(outdated, "accepted import")} can go from ${MANIFEST_PATH}`,
  );
}

export function addGraph(program: Command, context: Context): void {
  program
    .command("graph")
    .description("check imports for cycles, broken layers, forbidden and missing files")
    .option("--base <ref>", "show only what is new since the fork from this commit")
    .addOption(new Option("--severity <level>", "the least that fails").choices(["error", "warn"]).default("error"))
    .addOption(new Option("--fix-manifest", `accept today's violations in ${MANIFEST_PATH}`).conflicts("base"))
    .addOption(
      new Option("--format <kind>", "draw the folders, or list every import")
        .choices(["text", "mermaid", "edges"])
        .default("text"),
    )
    .action(async (flags: GraphFlags) => {
      const repo = context.repo();
      const { format, fixManifest } = flags;
      const { askGraph } = await import("../codemap/graph/ask.js");
      const base =
        flags.base === undefined ? undefined : (await import("../git/refs.js")).forkFrom(repo.root, flags.base);
      const report = await askGraph(repo, { base, format, fixManifest });
      for (const warning of report.warnings) context.progress(warning);
      const edges = report.edges?.map(({ from, to, line }) => oneLine(`${from}:${line} ${to}`, 2000)).join("\n");
      const fails = report.violations.some(({ severity }) => severity === "error" || flags.severity === "warn");
      // A picture or a list is not a verdict.
      context.print(report, report.mermaid ?? edges ?? describe(report, flags), fails && format === "text" ? 1 : 0);
    });
}
