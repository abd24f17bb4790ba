// Most of a file is function bodies and data, which the map never shows. Emptied, they cost the parser nothing.
import { once } from "../../core/once.js";
import { occurrences } from "./strip.js";

export interface Block {
  /** Where the opening bracket and its partner are. */
  open: number;
  close: number;
  lines: number;
}

const PARTNERS: Record<string, number> = { "{": 0x7d, "[": 0x5d, "(": 0x29 };
/** Blocks that are kept or never close are searched again from inside. This keeps that linear. */
const MOST_PASSES = 12;
const MOST_BLOCKS_BY_LAYOUT = 100;

/** The block that opens at this offset of stripped code. `close` is the end of the code if it never closes. */
export function blockAt(code: string, open: number): Block {
  const opening = code.charCodeAt(open);
  const closing = PARTNERS[code.charAt(open)];
  let depth = 0;
  let lines = 0;
  let close = open;
  for (; close < code.length; close++) {
    const char = code.charCodeAt(close);
    if (char === 10) lines++;
    else if (char === opening) depth++;
    else if (char === closing && --depth === 0) break;
  }
  return { open, close, lines };
}

/** While a brace is missing or left over, as in a half-finished edit, the layout is the better guide to where a block ends. */
function blockByLayout(code: string, open: number): Block {
  const balanced = blockAt(code, open);
  if (balanced.lines === 0) return balanced;
  const lineStart = code.lastIndexOf("\n", open) + 1;
  const indent = /^[ \t]*/.exec(code.slice(lineStart, lineStart + 200))?.[0] ?? "";
  const end = code.indexOf(`\n${indent}}`, open);
  if (end < 0) return { ...balanced, close: code.length };
  return { open, close: end + indent.length + 1, lines: occurrences("\n", code.slice(open, end + 1)) };
}

/** The blocks whose opening bracket ends a match of `openings`, a global expression. Those inside a taken one are passed over. */
export function blocksOf(code: string, openings: RegExp, take: (block: Block) => boolean = () => true): Block[] {
  const blocks: Block[] = [];
  const balanced = once(() => occurrences("{", code) === occurrences("}", code));
  let effort = MOST_PASSES * code.length;
  openings.lastIndex = 0;
  while (effort > 0 && openings.test(code)) {
    const open = openings.lastIndex - 1;
    const byLayout = code[open] === "{" && !balanced();
    const block = (byLayout ? blockByLayout : blockAt)(code, open);
    effort -= byLayout ? code.length / MOST_BLOCKS_BY_LAYOUT + block.close - open : block.close - open;
    if (block.close === code.length || !take(block)) continue;
    blocks.push(block);
    openings.lastIndex = block.close;
  }
  return blocks;
}

/** Makes an empty pair of brackets of each match, with every offset and line as it was. */
export function blank(code: string, headings: RegExp): string {
  return code.replace(headings, (text) => {
    const spaces = text.slice(1, -1).replace(/[^\n]+/g, ({ length }) => " ".repeat(length));
    return text.startsWith("{") ? `{${spaces}}` : `(${spaces})`;
  });
}

/** Leaves only the line breaks of those blocks. Round and square brackets keep a `_`, as they may not be empty. */
export function hollow(code: string, openings: RegExp, take?: (block: Block) => boolean): string {
  let hollowed = "";
  let at = 0;
  for (const { open, close, lines } of blocksOf(code, openings, take)) {
    hollowed += code.slice(at, open + 1) + (code[open] === "{" ? "" : "_") + "\n".repeat(lines);
    at = close;
  }
  return hollowed + code.slice(at);
}
