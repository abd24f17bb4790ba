import type { Node } from "web-tree-sitter";

/** How a declaration, or the value bound to a name, reads in the map. */
export interface Shape {
  signature: string;
  /** A class body or an object literal. */
  members?: Node | null;
  function?: Node;
  /** Neither a function nor a class. */
  isData?: boolean;
}

const FUNCTIONS = new Set([
  "function_declaration",
  "generator_function_declaration",
  "function_signature",
  "function_expression",
  "generator_function",
  "arrow_function",
  "method_definition",
  "method_signature",
  "abstract_method_signature",
]);
const CLASSES = new Set(["class_declaration", "abstract_class_declaration", "class"]);
const WRAPPERS = new Set(["parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"]);
const DEEPEST_WRAPPING = 8;

export const isFunction = (node: Node): boolean => FUNCTIONS.has(node.type);

/** Looks through brackets, casts, and what precedes the value in `a = b = value` or `supported && value`. */
export function unwrap(node: Node | null): Node | null {
  let inner = node;
  for (let depth = 0; inner !== null && depth < DEEPEST_WRAPPING; depth++) {
    const { type } = inner;
    if (type === "assignment_expression" || type === "binary_expression") inner = inner.childForFieldName("right");
    else if (WRAPPERS.has(type)) inner = inner.firstNamedChild;
    else break;
  }
  return inner;
}

function functionShape(source: string, name: string, node: Node): Shape {
  const lone = node.childForFieldName("parameter");
  const first = node.childForFieldName("type_parameters") ?? node.childForFieldName("parameters") ?? lone;
  if (first === null) return { signature: `${name}()` };
  const end = (node.childForFieldName("return_type") ?? node.childForFieldName("parameters") ?? first).endIndex;
  const head = source.slice(node.startIndex, (node.childForFieldName("name") ?? first).startIndex);
  const prefix = head.match(/(?<=^|\s)(static|async|get|set) /g)?.join("") ?? "";
  const parameters = source.slice(first.startIndex, end);
  return { signature: `${prefix}${name}${lone ? `(${parameters})` : parameters}`, function: node };
}

/** The text between a declaration's name and its body: type parameters, `extends` and `implements`. */
export function heritage(source: string, node: Node): string {
  const body = node.childForFieldName("body") ?? node.childForFieldName("value");
  const name = node.childForFieldName("name") ?? node.children.find(({ type }) => type === "class");
  return body && name ? source.slice(name.endIndex, body.startIndex) : "";
}

/** Never shows a value: only parameters, types and member names. */
export function shapeOf(source: string, name: string, bound: Node | null): Shape {
  const value = unwrap(bound);
  if (value === null) return { signature: name, isData: true };
  const { type } = value;
  if (FUNCTIONS.has(type)) return functionShape(source, name, value);
  if (CLASSES.has(type)) {
    return { signature: `class ${name}${heritage(source, value)}`, members: value.childForFieldName("body") };
  }
  // memo(props => …) and defineComponent({ … }) are known by their argument.
  const inner =
    type === "call_expression" ? unwrap(value.childForFieldName("arguments")?.firstNamedChild ?? null) : value;
  if (inner && /^[A-Z][a-z]/.test(name) && isFunction(inner)) return functionShape(source, name, inner);
  return { signature: name, isData: true, members: inner?.type === "object" ? inner : null };
}

/** The statements inside `(function () { … })()`, a UMD wrapper or `define(…)`, which are a file's real top level. */
export function wrappedStatements(expression: Node): Node[] {
  const call = unwrap(expression.type === "unary_expression" ? expression.childForFieldName("argument") : expression);
  if (call?.type !== "call_expression") return [];
  const target = unwrap(call.childForFieldName("function"));
  const callee = target?.type === "member_expression" ? unwrap(target.childForFieldName("object")) : target;
  if (callee === null || !(isFunction(callee) || (callee.type === "identifier" && callee.text === "define"))) return [];
  return [callee, ...(call.childForFieldName("arguments")?.namedChildren ?? [])]
    .map(unwrap)
    .flatMap((node) => (node && isFunction(node) ? (node.childForFieldName("body")?.namedChildren ?? []) : []));
}
