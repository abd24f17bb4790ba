// Other people's words in a markdown file, where they must stay text.
import { oneLine } from "./text.js";

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

export function plainText(text: string, length = 300): string {
  return oneLine(text, length)
    .replace(/[<>&]/g, (char) => ENTITIES[char] ?? "")
    .replace(/[\\`*[\]|~]|(?<![a-z\d])_|_(?![a-z\d])|^[#+-]|(?<=^\d+)[.)](?= )/gi, "\\$&");
}

/** Wrapped as linters like it, and never before a word that could start a block. */
export function listItem(text: string): string {
  return `- ${text.replace(/(?=.{79})(.{1,77}) (?=[a-z"(])/gi, "$1\n  ")}`;
}

export function codeBlock(text: string): string {
  const fence = "`".repeat(Math.max(2, ...Array.from(text.matchAll(/`+/g), ([run]) => run.length)) + 1);
  return `${fence}text\n${text}\n${fence}`;
}
