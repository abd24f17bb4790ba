// Other people's words in a markdown file, where they must stay text.
import { oneLine } from "./text.js";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** A code span is text already. An address, @name or #1 becomes one, so that no forge links or notifies. */
const VERBATIM =
  /(?<![`\\])`([^`]+)`(?!`)|((?:(?:https?|ftp):\/\/|www\.)[^\s`]*[^\s`.,;:!?)]|[\w.+-]*@[\w/.-]*\w|[\w/.-]*#\d+)/;

function escaped(text: string): string {
  return text
    .replace(/[<>&]/g, (char) => ENTITIES[char] ?? "")
    .replace(/[\\`*[\]|~]|(?<![a-z\d])_|_(?![a-z\d])/gi, "\\$&");
}

export function plainText(text: string, length = 300): string {
  // Of each three parts, the first is prose and one of the others is verbatim.
  const parts = oneLine(text, length).split(VERBATIM);
  return parts
    .map((part, at) => (at % 3 === 0 ? escaped(part) : part ? `\`${part}\`` : ""))
    .join("")
    .replaceAll("``", "` `")
    .replace(/^[#+-]|(?<=^\d+)[.)](?= )/, "\\$&");
}

/** Wrapped as linters like it, and never before a word that could start a block. */
export function listItem(text: string): string {
  return `- ${text.replace(/(?=.{79})(.{1,77}) (?=[a-z"(])/gi, "$1\n  ")}`;
}

export function codeBlock(text: string): string {
  const fence = "`".repeat(Math.max(2, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}
