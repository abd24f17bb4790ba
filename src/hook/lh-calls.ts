import { parse } from "shell-quote";

const MENTIONS_LH = /\blh\b|lean-harness/;
const IS_LH = /(?:^|[\\/])(?:lh|lean-harness)(?:\.cmd|@[\w.-]+)?$/;
const RUNS_TEXT = /(?:^|\/)(?:(?:ba|z|da|fi)?sh|eval|pwsh|powershell)$/;
const ONLY_PRINTS = /^(?:echo|printf|grep|rg)$/;
const DEEPEST = 4;

/** A here-document is text, such as a commit's message, unless a shell reads it or it can expand to a command. */
function withoutDocuments(script: string): string {
  const kept: string[] = [];
  let open: { end: string; expands: boolean } | undefined;
  for (const line of script.split("\n")) {
    if (open === undefined || (open.expands && /\$\(|`/.test(line))) kept.push(line);
    if (open === undefined) {
      const [, quote, end] = /(?<!<)<<-? ?(['"\\]?)([A-Za-z_]\w*)/.exec(line) ?? [];
      if (end && !line.split(/[\s|<(]+/).some((word) => RUNS_TEXT.test(word))) open = { end, expands: !quote };
    } else if (line.trim() === open.end) open = undefined;
  }
  return open ? script : kept.join("\n");
}

function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  // The parser reads a line break as a space. Outside quotes it ends a command, and a comment.
  const broken = script.replace(
    /'[^']*'|"(?:[^"\\]|\\.)*"|\\\n|(?<=^|\s)#[^\n]*|\d?>&\d|(?<=\s)\d(?=[<>])|[\n`]/gs,
    (part) => (/^['"]/.test(part) ? part : part === "\\\n" || part.startsWith("#") ? " " : " ; "),
  );
  // Variables stay as they were written, so the person is shown nothing that the hook made up.
  for (const token of parse(broken, (name) => `$${name}`)) {
    if (typeof token === "string") commands.at(-1)?.push(token);
    else if ("pattern" in token) commands.at(-1)?.push(token.pattern);
    else commands.push([]);
  }
  return commands;
}

/** The arguments of each lh command in a shell script, however it is launched. One that is only quoted is not run. */
export function lhCalls(script: string, depth = 0): string[][] {
  if (depth > DEEPEST || !MENTIONS_LH.test(script)) return [];
  let commands: string[][];
  try {
    commands = simpleCommands(withoutDocuments(script));
  } catch {
    // The parser gives up on some expansions that a shell accepts.
    commands = script.split(/[\n;&|]/).map((command) => command.trim().split(/\s+/));
  }
  return commands.flatMap((words) => {
    const at = ONLY_PRINTS.test(words[0] ?? "") ? -1 : words.findIndex((word) => IS_LH.test(word));
    if (at >= 0) return [words.slice(at + 1)];
    const runsText = words.some((word) => RUNS_TEXT.test(word));
    return words
      .filter((word) => word.includes(" ") && (runsText || word.includes("$(")))
      .flatMap((word) => lhCalls(word, depth + 1));
  });
}
