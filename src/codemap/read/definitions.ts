import type { Node } from "web-tree-sitter";

export interface Definition {
  name: string;
  line: number;
  endLine: number;
  /** On one line, with no string value in it. */
  signature: string;
  /** Other files can use it: it is exported, or a member that is not private. */
  exposed: boolean;
  /** For a member, the position of its class, object or namespace among the file's definitions. */
  parent?: number;
}

/** What has been found so far in one file. */
export interface Found {
  /** The text that was parsed. */
  source: string;
  definitions: Definition[];
  /** The position of each `<parent> <name>`, so that overloads count once. */
  positions: Map<string, number>;
}

const LONGEST_NAME = 100;
const LONGEST_SIGNATURE = 140;
const LONGEST_INPUT = 2000;
const NOT_A_NAME = /^$|[\s"'`,;{}\p{Cc}]|\([^)]|\[[^\]]/u;

export function textOf({ source }: Pick<Found, "source">, node: Node | null | undefined): string {
  return node ? source.slice(node.startIndex, node.endIndex) : "";
}

/** One short line, however the code was formatted. A string may be a secret, so it becomes `…`. */
function tidy(signature: string): string {
  const line = signature
    .slice(0, LONGEST_INPUT)
    .replace(/[\s\p{Cc}]+/gu, " ")
    // A quote that is left over opens a string that was not recognised. Rust's lifetimes are none.
    .replace(/(?:\b[A-Za-z]{1,2}8?)?"\d+"\w*|(?:["`]|'(?<![&<,+:] ?')).*/g, "…")
    .replace(/^ |(?<=[([]|\S<) |,? (?=[)\]])|[,;](?= })| ?(=>|[=;,:])? ?$/g, "");
  if (line.length <= LONGEST_SIGNATURE) return line;
  return `${[...line].slice(0, LONGEST_SIGNATURE - 1).join("")}…`;
}

/** Records a definition, and returns its position unless its name is computed or a string. */
export function define(
  { definitions, positions }: Found,
  node: Node,
  { name, signature, exposed, parent }: Omit<Definition, "line" | "endLine">,
  identity: string = name,
): number | undefined {
  if (name.length > LONGEST_NAME || NOT_A_NAME.test(name)) return undefined;
  const key = `${parent} ${identity}`;
  const position = positions.get(key) ?? definitions.length;
  positions.set(key, position);
  const endLine = node.endPosition.row + 1;
  const earlier = definitions[position];
  if (earlier === undefined) {
    definitions.push({ name, line: node.startPosition.row + 1, endLine, signature: tidy(signature), exposed, parent });
  } else if (position === definitions.length - 1) earlier.endLine = endLine;
  return position;
}
