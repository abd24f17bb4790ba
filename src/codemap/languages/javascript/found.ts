import type { Node } from "web-tree-sitter";
import { define, type Found, textOf } from "../../read/definitions.js";
import { LINES_OF_A_CLOSURE } from "./skeleton.js";
import { isFunction, type Shape, shapeOf, unwrap } from "./values.js";

export interface FoundInModule extends Found {
  /** Names exported apart from their declarations. */
  exportedNames: Set<string>;
  hasExports: boolean;
}

export interface Place {
  exposed: boolean;
  parent?: number;
  depth: number;
}

const DEEPEST_MEMBER = 6;

/** Records a definition and its members. Returns its position, unless its name is computed or a string. */
export function add(found: Found, node: Node, name: string, shape: Shape, place: Place): number | undefined {
  const { exposed, parent, depth } = place;
  const position = define(
    found,
    node,
    { name, signature: shape.signature, exposed, parent },
    shape.signature.startsWith("static ") ? `static ${name}` : name,
  );
  if (position === undefined || depth >= DEEPEST_MEMBER) return position;
  const inside: Place = { exposed: false, parent: position, depth: depth + 1 };
  for (const member of shape.members?.namedChildren ?? []) addMember(found, member, inside);
  const { line = 0, endLine = 0 } = found.definitions[position] ?? {};
  if (shape.function && endLine - line >= LINES_OF_A_CLOSURE) {
    const statements = shape.function.childForFieldName("body")?.namedChildren ?? [];
    for (const statement of statements) addInnerFunction(found, statement, inside);
  }
  return position;
}

/** A method, or a field that holds a function. */
function addMember(found: Found, member: Node, place: Place): void {
  const value = isFunction(member) ? member : unwrap(member.childForFieldName("value"));
  if (value === null || !isFunction(value)) return;
  const key =
    member.childForFieldName("name") ?? member.childForFieldName("key") ?? member.childForFieldName("property");
  const name = textOf(found, key);
  const isPrivate = /^[#_]/.test(name) || found.source.startsWith("private ", member.startIndex);
  add(found, member, name, shapeOf(found.source, name, value), { ...place, exposed: !isPrivate });
}

/** `function name`, `const name = () =>` or `this.name = function`. */
function addInnerFunction(found: Found, statement: Node, place: Place): void {
  const binding = isFunction(statement) ? statement : statement.firstNamedChild;
  const value = unwrap(binding?.childForFieldName("value") ?? binding);
  if (binding === null || value === null || !isFunction(value)) return;
  const target = textOf(found, binding.childForFieldName("name") ?? binding.childForFieldName("left"));
  const name = target.replace(/^this\./, "");
  add(found, statement, name, shapeOf(found.source, name, value), { ...place, exposed: name !== target });
}
