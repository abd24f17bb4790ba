// What the gate must know about a language to read its tests. The reading itself is in declared.ts.
import type { Node } from "web-tree-sitter";

export interface FoundTest {
  /** All of it, decorators and attributes aside. */
  node: Node;
  /** The function that the runner calls. */
  body: Node | undefined;
  title: string;
  isSuite?: boolean;
  skipped?: boolean;
  focused?: boolean;
  /** It passes by failing, so its assertions prove nothing. */
  inverted?: boolean;
  /** Decorators and attributes, which may hold its cases. */
  marks?: Node[];
}

/** 2 for an exact comparison, 1 for a looser one, 0 for one that cannot fail. */
export type Weight = 0 | 1 | 2;

export interface Dialect {
  files: RegExp;
  /** In the order of the source, outer ones first. */
  tests(root: Node): FoundTest[];
  /** Node types that call something or may assert. */
  actions: string[];
  /** Undefined when the node asserts nothing. */
  weigh(node: Node): Weight | undefined;
  /** Whether a failure inside this node is caught there. `child` is the side that the failure comes from. */
  swallows(node: Node, child: Node): boolean;
  /** Node types that give something a name, with the field that holds the name. */
  definitions: Record<string, string>;
  /** Whether this top-level statement only brings in names. */
  isImport(node: Node): boolean;
  /** Node types of the literals that a table of cases is written as. */
  lists: string[];
  /** What this loop runs over, if the node is one. */
  iterated(node: Node): Node | null | undefined;
  /** Assertions are written as `if wrong { fail }`, so a condition around one is no weakness. */
  failsByBranching?: boolean;
}

const LITERAL = /^(?:true|false|null|none|nil|undefined|number|integer|float|string)$|_literal$/;
const COMPOSITE = /^(?:composite|func)_literal$/;

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.childForFieldName(name) ?? undefined;
}

export function parts(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter(({ type }) => !type.endsWith("comment")) ?? [];
}

export function compact(node: Node | undefined): string {
  return node && node.endIndex - node.startIndex < 2000 ? node.text.replace(/\s/g, "") : "";
}

/** The name that a call goes by: `each(table)(…)` is a call of each. */
export function calleeOf(call: Node): string {
  const callee = field(call, "function") ?? field(call, "constructor") ?? field(call, "macro") ?? field(call, "name");
  return callee?.type === call.type ? calleeOf(callee) : compact(callee);
}

export function argumentsOf(call: Node): Node[] {
  return parts(field(call, "arguments"));
}

function isLiteral(node: Node): boolean {
  return LITERAL.test(node.type) && !COMPOSITE.test(node.type);
}

/** For `equal(a, b)`. */
export function weighPair(left: Node | undefined, right: Node | undefined, exact: boolean): Weight {
  if (left && right && (left.text === right.text || (isLiteral(left) && isLiteral(right)))) return 0;
  return exact && !/^(?:typeof |type\()/.test(left?.text ?? "") ? 2 : 1;
}

/** For `assert(condition)`. */
export function weighCondition(condition: Node | undefined): Weight {
  if (condition === undefined) return 1;
  if (condition.type === "parenthesized_expression") return weighCondition(parts(condition)[0]);
  if (isLiteral(condition)) return /^(?:false|0)$/i.test(condition.text) ? 1 : 0;
  const [left, right] = parts(condition);
  const operator = /binary_|comparison_operator|boolean_operator/.test(condition.type)
    ? condition.child(1)?.text
    : undefined;
  if (operator === "||" || operator === "or") return weighCondition(left) && weighCondition(right) && 1;
  if (operator === "&&" || operator === "and") return Math.max(weighCondition(left), weighCondition(right)) as Weight;
  return operator === undefined ? 1 : weighPair(left, right, /^(?:===?|is)$/.test(operator));
}

export function isFunction({ type }: Node): boolean {
  return (
    /function|method_d|func_literal|lambda|closure_expression/.test(type) && !/type|parameters|modifiers/.test(type)
  );
}

export function enclosingFunction(node: Node): Node | undefined {
  let parent = node.parent;
  while (parent && !isFunction(parent)) parent = parent.parent;
  return parent ?? undefined;
}

/** A try whose handler lets the failure go no further. */
export function isSilentTry(node: Node, child: Node): boolean {
  if (node.type !== "try_statement" || field(node, "body")?.id !== child.id) return false;
  const handlers = parts(node).filter(({ type }) => /catch_clause|except_clause/.test(type));
  return handlers.some((handler) => !/\b(?:throw|raise|fail|done|reject)\b/.test(handler.text));
}
