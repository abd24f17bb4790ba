// Every lh command that a prompt, a doc or one of lh's own hints names must exist, with its options.
import type { Command } from "commander";
import type { Context } from "../../src/cli/context.js";
import { EXAMPLES } from "../../src/cli/examples.js";
import { createProgram } from "../../src/cli/program.js";
import { FILES, read } from "./files.js";

// No command runs here, so none needs a context.
const program = createProgram({} as Context);

function mentions(path: string): string[] {
  const text = read(path);
  if (path === "src/cli/examples.ts") return EXAMPLES.map((example) => example.replace(/^lh | >.*/g, ""));
  if (path.endsWith(".ts"))
    return [...text.matchAll(/\b(?:[Rr]un|with|next:) lh ([a-z][^`"'$\n,.;]*)/g)].map(([, call = ""]) =>
      call.replace(/ (?:and|to) .*/, ""),
    );
  const blocks = [...text.matchAll(/^ *```(?:sh|console)?\n([\s\S]*?)^ *```/gm)].flatMap(([, block = ""]) =>
    block.split("\n"),
  );
  const spans = [...text.replace(/^ *```[\s\S]*?^ *```/gm, "").matchAll(/`([^`\n]+)`/g)].map(([, span = ""]) => span);
  return [...blocks, ...spans].flatMap((code) => /(?:^\s*|^\$ |&& |\| )lh ([^#]*)/.exec(code)?.[1] ?? []);
}

function fault(call: string): string | undefined {
  const words = call
    .replace(/"[^"]*"|'[^']*'/g, "<text>")
    .replace(/[[\]]|\\?\|/g, " ")
    .trim()
    .split(/\s+/);
  // Hosts call this one, and it is routed before commander loads.
  if (words[0] === "hook") return undefined;
  let command: Command = program;
  while (command.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const name = words.shift();
    const next = command.commands.find((other) => other.name() === name);
    if (next === undefined) return `${name} is not a command`;
    command = next;
  }
  const choices = command.registeredArguments[0]?.argChoices;
  if (choices && /^[a-z]/.test(words[0] ?? "") && !choices.includes(words[0] ?? ""))
    return `${words[0]} is not one of its choices`;
  const options = ["--help", ...[...program.options, ...command.options].map(({ long }) => long)];
  const unknown = words.find((word) => /^--\w/.test(word) && !options.includes(word));
  return unknown && `${unknown} is not one of its options`;
}

function undocumented(command: Command, name: string): string[] {
  if (command.commands.length > 0) return command.commands.flatMap((sub) => undocumented(sub, `${name} ${sub.name()}`));
  const row =
    read("docs/commands.md")
      .split("\n")
      .find((line) => line.startsWith(`| \`${name}`)) ?? "";
  const missing = [name, ...command.options.flatMap(({ long = "", hidden }) => (hidden ? [] : long))].filter(
    (word) => word !== "--run" && !row.includes(word),
  );
  return missing.map((word) => `docs/commands.md: the row for ${name} lacks ${word}`);
}

export function commandFaults(): string[] {
  const named = FILES.filter((path) => path.endsWith(".md") || /^src\/.*\.ts$/.test(path)).flatMap((path) =>
    mentions(path).flatMap((call) => (fault(call) ? `${path}: lh ${call.trim()}: ${fault(call)}` : [])),
  );
  return [...named, ...undocumented(program, "lh")];
}
