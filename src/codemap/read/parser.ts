import type { Node } from "web-tree-sitter";
import { remembered } from "../../core/once.js";

/** Sound code parses at megabytes a second, but recovering from some errors takes quadratic time. */
const LONGEST_PARSE_MS = 5000;

const parserFor = remembered(async (grammar: string) => (await import("./grammar.js")).parserFor(grammar));

/**
 * Parses `source`; undefined when that stalls.
 * The tree is freed afterwards, so `visit` must return plain data and never a node.
 */
export async function withSyntaxTree<T>(
  grammar: string,
  source: string,
  visit: (root: Node) => T,
): Promise<T | undefined> {
  const parser = await parserFor(grammar);
  const deadline = Date.now() + LONGEST_PARSE_MS;
  const tree = parser.parse(source, null, { progressCallback: () => Date.now() > deadline });
  if (tree === null) {
    // Otherwise the next call would resume this parse.
    parser.reset();
    return undefined;
  }
  try {
    return visit(tree.rootNode);
  } finally {
    tree.delete();
  }
}
