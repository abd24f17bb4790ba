import type { Node } from "web-tree-sitter";
import {
  argumentsOf,
  calleeOf,
  compact,
  type Dialect,
  enclosingFunction,
  type FoundTest,
  field,
  type Weight,
  weighCondition,
  weighPair,
} from "./dialect.js";

const FAILS = /^(?:t|tb|b|f)\.(?:Error|Fatal|Fail)\w*$/;
const ASSERTION =
  /^(?:assert|require|check|verify|expect|must|is|qt)\w*(?:\.\w+)?$|^(?:s|suite)\.(?:\w*Equal\w*|\w*Error\w*|True|False|Nil|NotNil|Len|Contains)$/i;

function found(node: Node): FoundTest | undefined {
  const isSubtest = node.type === "call_expression";
  const [name, body] = isSubtest ? argumentsOf(node) : [field(node, "name"), node];
  if (
    isSubtest
      ? calleeOf(node) !== "t.Run" || !name?.type.endsWith("string_literal")
      : !/^(?:Test(?!Main$)|Example|Fuzz)/.test(name?.text ?? "")
  )
    return undefined;
  // go test writes a subtest's spaces as underscores.
  const title = isSubtest ? (name?.text.slice(1, -1).replaceAll(" ", "_") ?? "") : (name?.text ?? "");
  const skipped = body
    ?.descendantsOfType("call_expression")
    .some((call) => /^t\.Skip/.test(calleeOf(call)) && enclosingFunction(call)?.id === body.id);
  return { node, body, title, skipped };
}

/** `if got != want { t.Errorf(…) }` is as strong as its condition. */
function weighFailure(call: Node): Weight {
  let guard = call.parent;
  while (guard && guard.type !== "if_statement" && guard.type !== "func_literal") guard = guard.parent;
  const condition = guard?.type === "if_statement" ? field(guard, "condition") : undefined;
  if (condition === undefined) return 2;
  const text = compact(condition);
  const [left, right] = [field(condition, "left"), field(condition, "right")];
  if (/(?:^|&&)false(?:&&|$)/.test(text) || (left && left.text === right?.text)) return 0;
  // Each further && is another way not to fail.
  return text.includes("!") && field(condition, "operator")?.text !== "&&" ? 2 : 1;
}

export const go: Dialect = {
  files: /\.go$/,
  tests: (root) =>
    root
      .descendantsOfType(["function_declaration", "method_declaration", "call_expression"])
      .flatMap((node) => found(node) ?? []),
  actions: ["call_expression"],
  weigh(node) {
    const callee = calleeOf(node);
    if (FAILS.test(callee)) return weighFailure(node);
    if (!ASSERTION.test(callee) || (/^(?:is|must)[^.]/i.test(callee) && argumentsOf(node)[0]?.text !== "t"))
      return undefined;
    const [first, second] = argumentsOf(node).filter(({ text }) => text !== "t");
    if (callee.endsWith(".True")) return weighCondition(first);
    return weighPair(first, second, !/\.(?:Not|Greater|Less)/.test(callee));
  },
  swallows: () => false,
  definitions: {
    function_declaration: "name",
    short_var_declaration: "left",
    var_spec: "name",
    assignment_statement: "left",
  },
  isImport: ({ type }) => type === "import_declaration" || type === "package_clause",
  lists: ["composite_literal"],
  iterated: (node) => (node.type === "range_clause" ? field(node, "right") : undefined),
  failsByBranching: true,
};
