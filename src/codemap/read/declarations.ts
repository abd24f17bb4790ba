// Finds definitions from a table of node types, which is all that most grammars need.
import type { Node } from "web-tree-sitter";
import { type Definition, define, type Found, textOf } from "./definitions.js";

export interface Kind {
  /** By default, the `name` field. Nothing is recorded for an empty name. */
  name?(node: Node, found: Found): string;
  /** By default, the text up to the `body` or `value` field. */
  signature?(name: string, node: Node, found: Found): string;
  /** The field that holds definitions of its own. */
  members?: string;
  /** It adds to a name that is defined elsewhere. */
  extends?: true;
  /** It counts only outside a class. */
  topLevel?: true;
}

export interface Declarations {
  /** A node that is looked `through` defines nothing itself, but may hold nodes that do. */
  kinds: Record<string, Kind | "through" | ((node: Node) => Kind | "through")>;
  /** Global. The keywords and modifiers that a signature is as clear without. */
  noise?: RegExp;
  isExposed(name: string, heading: string, parent: Definition | undefined): boolean;
}

const DEEPEST = 16;

function headingOf(node: Node, { source }: Found): string {
  const end = (node.childForFieldName("body") ?? node.childForFieldName("value"))?.startIndex ?? node.endIndex;
  return source.slice(node.startIndex, end);
}

export function declaredBy({ kinds, noise, isExposed }: Declarations): (root: Node, source: string) => Definition[] {
  function visit(found: Found, holder: Node, parent: number | undefined, depth: number): void {
    if (depth > DEEPEST) return;
    for (const node of holder.namedChildren) {
      // A syntax error can swallow sound declarations.
      const entry = node.type === "ERROR" ? "through" : kinds[node.type];
      const kind = typeof entry === "function" ? entry(node) : entry;
      if (kind === "through") visit(found, node, parent, depth + 1);
      if (typeof kind !== "object" || (kind.topLevel && parent !== undefined)) continue;

      const name = kind.name ? kind.name(node, found) : textOf(found, node.childForFieldName("name"));
      const heading = headingOf(node, found);
      const signature = kind.signature?.(name, node, found) ?? (noise ? heading.replace(noise, "") : heading);
      const exposed = !kind.extends && isExposed(name, heading, found.definitions[parent ?? -1]);
      const position = define(found, node, { name, signature, exposed, parent }, `${name} ${signature}`);
      const body = kind.members && node.childForFieldName(kind.members);
      if (body && position !== undefined) visit(found, body, position, depth + 1);
    }
  }
  return (root, source) => {
    const found: Found = { source, definitions: [], positions: new Map() };
    visit(found, root, undefined, 0);
    return found.definitions;
  };
}
