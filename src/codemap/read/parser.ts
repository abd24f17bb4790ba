import type { Node, Parser, Tree } from "web-tree-sitter";

/** Sound code parses at megabytes a second, but recovering from some errors takes quadratic time. */
const LONGEST_PARSE_MS = 5000;

const parsers = new Map<string, Promise<Parser>>();

function parse(parser: Parser, source: string): Tree | null {
  const deadline = Date.now() + LONGEST_PARSE_MS;
  try {
    return parser.parse(source, null, { progressCallback: () => Date.now() > deadline });
  } catch {
    // A grammar's scanner can abort, as Ruby's does on a very long heredoc tag.
    return null;
  }
}

/**
 * Parses `source`; undefined when that stalls or fails.
 * The tree is freed afterwards, so `visit` must return plain data and never a node.
 */
export async function withSyntaxTree<T>(
  grammar: string,
  source: string,
  visit: (root: Node) => T,
): Promise<T | undefined> {
  const loading = parsers.get(grammar) ?? import("./grammar.js").then(({ parserFor }) => parserFor(grammar));
  parsers.set(grammar, loading);
  const tree = parse(await loading, source);
  if (tree === null) {
    // That parser has stopped half way, and would go on from there.
    parsers.delete(grammar);
    return undefined;
  }
  try {
    return visit(tree.rootNode);
  } finally {
    tree.delete();
  }
}
