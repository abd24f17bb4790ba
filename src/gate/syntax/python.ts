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

const ASSERTION = /(?:^|\.)_?(?:assert|check|verify|expect)\w*$|^(?:pytest|self)\.(?:raises|warns|fail)$|^raises$/;
const LOOSE = /assert(?:Not|IsNot|Greater|Less|IsInstance|Almost)/;

function found(node: Node): FoundTest | undefined {
  const title = field(node, "name")?.text ?? "";
  const isSuite = node.type === "class_definition";
  if (!isSuite && !title.startsWith("test")) return undefined;
  const marks =
    node.parent?.type === "decorated_definition" ? parts(node.parent).filter(({ type }) => type === "decorator") : [];
  const skipsItself =
    !isSuite &&
    node.descendantsOfType("call").some((call) => /^(?:pytest\.(?:skip|xfail)|self\.skipTest)$/.test(calleeOf(call)));
  const skipped = skipsItself || marks.some(({ text }) => /^@[\w.]*\b(?:skip\w*|xfail|expectedFailure)\b/.test(text));
  return { node, body: isSuite ? undefined : node, title, isSuite, skipped, marks };
}

export const python: Dialect = {
  files: /\.py$/,
  tests: (root) =>
    root.descendantsOfType(["function_definition", "class_definition"]).flatMap((node) => found(node) ?? []),
  actions: ["call", "assert_statement"],
  weigh(node) {
    if (node.type === "assert_statement") {
      const [condition] = parts(node);
      // The old trap: a tuple with anything in it is true.
      return condition?.type === "tuple" ? 0 : weighCondition(condition);
    }
    const callee = calleeOf(node);
    if (!ASSERTION.test(callee)) return undefined;
    const [first, second] = argumentsOf(node);
    if (/^(?:Base)?Exception$/.test(first?.text ?? "")) return 1;
    if (callee.endsWith("assertTrue")) return weighCondition(first);
    return /Equals?$|assertIs$/.test(callee)
      ? weighPair(first, second, !LOOSE.test(callee))
      : LOOSE.test(callee)
        ? 1
        : 2;
  },
  swallows: (node, child) =>
    isSilentTry(node, child) ||
    (node.type === "with_statement" &&
      child.type === "block" &&
      /\b(?:raises|assertRaises|suppress)\(\s*(?:AssertionError|(?:Base)?Exception)\b/.test(
        parts(node)[0]?.text ?? "",
      )),
  definitions: { function_definition: "name", class_definition: "name", assignment: "left" },
  isImport: ({ type }) => type.includes("import"),
  lists: ["list", "tuple"],
  iterated: (node) => (node.type === "for_statement" ? field(node, "right") : undefined),
};
