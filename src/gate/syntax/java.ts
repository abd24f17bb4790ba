import type { Node } from "web-tree-sitter";
import {
  argumentsOf,
  calleeOf,
  type Dialect,
  type FoundTest,
  field,
  isSilentTry,
  parts,
  weighCondition,
  weighPair,
} from "./dialect.js";

function found(node: Node): FoundTest | undefined {
  const marks = parts(parts(node).find(({ type }) => type === "modifiers"));
  const has = (pattern: RegExp): boolean => marks.some(({ text }) => pattern.test(text));
  const isSuite = node.type === "class_declaration";
  if (!isSuite && !has(/^@[\w.]*Test\b/)) return undefined;
  return {
    node,
    body: isSuite ? undefined : node,
    title: field(node, "name")?.text ?? "",
    isSuite,
    skipped: has(/^@(?:Disabled|Ignore)\b/),
  };
}

export const java: Dialect = {
  files: /\.java$/,
  tests: (root) =>
    root.descendantsOfType(["method_declaration", "class_declaration"]).flatMap((node) => found(node) ?? []),
  actions: ["method_invocation", "object_creation_expression", "assert_statement"],
  weigh(node) {
    if (node.type === "assert_statement") return weighCondition(parts(node)[0]);
    const callee = calleeOf(node);
    if (!/^(?:assert|verify|check|fail$)/.test(callee)) return undefined;
    const [first, second] = argumentsOf(node);
    return callee === "assertTrue" ? weighCondition(first) : weighPair(first, second, !callee.startsWith("assertNot"));
  },
  swallows: (node, child) =>
    isSilentTry(node, child) || (node.type === "method_invocation" && calleeOf(node) === "assertThrows"),
  definitions: { method_declaration: "name" },
  isImport: ({ type }) => type === "import_declaration" || type === "package_declaration",
  lists: ["array_initializer"],
  iterated: (node) => (node.type === "enhanced_for_statement" ? field(node, "value") : undefined),
};
