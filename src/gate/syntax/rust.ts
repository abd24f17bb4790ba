import type { Node } from "web-tree-sitter";
import { withSyntaxTree } from "../../codemap/read/parser.js";
import { calleeOf, type Dialect, type FoundTest, field, parts, type Weight } from "./dialect.js";

const TEST_ATTRIBUTE = /^#\[(?:\w+::)*(?:test|rstest|test_case|quickcheck)\b/;
const ONLY_IN_TESTS = /^#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*test\b)/;

/** An item's attributes are its elder siblings. */
function attributesOf(item: Node): Node[] {
  const attributes: Node[] = [];
  for (
    let node = item.previousNamedSibling;
    node && /attribute_item|comment$/.test(node.type);
    node = node.previousNamedSibling
  ) {
    if (node.type === "attribute_item") attributes.unshift(node);
  }
  return attributes;
}

function found(node: Node): FoundTest | undefined {
  const marks = attributesOf(node);
  const has = (pattern: RegExp): boolean => marks.some(({ text }) => pattern.test(text));
  const title = field(node, "name")?.text ?? "";
  if (node.type === "mod_item") return { node, body: undefined, title, isSuite: true };
  return has(TEST_ATTRIBUTE)
    ? { node, body: node, title, marks, skipped: has(/^#\[ignore/), inverted: has(/^#\[should_panic/) }
    : undefined;
}

/** A macro's arguments are not parsed, only grouped, so they are split at their own commas. */
function weighMacro(name: string, tokens: Node | undefined): Weight {
  const [first = "", second] = (tokens?.children.slice(1, -1) ?? [])
    .map(({ text }) => (text === "," ? "\0" : text))
    .join("")
    .split("\0");
  const [left = "", right] = name.endsWith("assert") ? first.split("==") : [first, second];
  const isLiteral = (text: string | undefined): boolean => /^(?:true|\d+|"[^"]*")$/.test(text ?? "true");
  if (left === right || (isLiteral(left) && isLiteral(right)) || /^true\|\||\|\|true$/.test(first)) return 0;
  return right === undefined || name.endsWith("_ne") || first.includes("||") ? 1 : 2;
}

export const rust: Dialect = {
  files: /\.rs$/,
  tests: (root) => root.descendantsOfType(["function_item", "mod_item"]).flatMap((node) => found(node) ?? []),
  actions: ["call_expression", "macro_invocation"],
  weigh(node) {
    const callee = calleeOf(node);
    if (node.type !== "macro_invocation") return /^(?:assert|check|verify)\w*$/.test(callee) ? 2 : undefined;
    if (/^(?:panic|unreachable)$/.test(callee)) return 2;
    return /assert/.test(callee) ? weighMacro(callee, parts(node).at(-1)) : undefined;
  },
  swallows: (node) =>
    (node.type === "call_expression" && calleeOf(node).endsWith("catch_unwind")) ||
    (node.type === "expression_statement" &&
      attributesOf(node).some(({ text }) => /^#\[cfg\((?:any\(\)|not\(test\)|false)/.test(text))),
  definitions: { function_item: "name", let_declaration: "pattern", macro_definition: "name", const_item: "name" },
  isImport: ({ type }) => type === "use_declaration",
  lists: ["array_expression"],
  iterated: (node) => (node.type === "for_expression" ? field(node, "value") : undefined),
};

export function mayHoldRustTests(source: string): boolean {
  return /#\[(?:cfg\((?:all\()?test|(?:\w+::)*test)\b/.test(source);
}

/** Rust keeps tests beside the code. This parts the two, so that one side's tests can run on the other's code. */
export async function splitRust(source: string): Promise<{ code: string; tests: string }> {
  const visit = (root: Node): [number, number][] =>
    parts(root).flatMap((item): [number, number][] => {
      const attributes = item.type === "attribute_item" ? [] : attributesOf(item);
      return attributes.some(({ text }) => ONLY_IN_TESTS.test(text))
        ? [[attributes[0]?.startIndex ?? 0, item.endIndex]]
        : [];
    });
  const ranges = (await withSyntaxTree("rust", source, visit)) ?? [];
  return {
    code: [...ranges, [source.length] as const]
      .map(([start], at) => source.slice(ranges[at - 1]?.[1] ?? 0, start))
      .join(""),
    tests: ranges.map(([start, end]) => `${source.slice(start, end)}\n`).join(""),
  };
}
