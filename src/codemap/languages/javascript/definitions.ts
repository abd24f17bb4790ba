import type { Node } from "web-tree-sitter";
import { type Definition, textOf } from "../../read/definitions.js";
import { add, type FoundInModule as Found, type Place } from "./found.js";
import { heritage, shapeOf, unwrap, wrappedStatements } from "./values.js";

const DEEPEST_SCOPE = 4;
const COMMONJS_EXPORT = /^(?:module\.exports|exports(?=\.))(?:\.([\w$]+))?$/;
const REQUIRE_CALL = /^(await )?(require|import)\(/;
const KEYWORDS: Record<string, string> = {
  interface_declaration: "interface",
  type_alias_declaration: "type",
  enum_declaration: "enum",
};

export function findDefinitions(root: Node, source: string): Definition[] {
  const found: Found = { source, definitions: [], positions: new Map(), exportedNames: new Set(), hasExports: false };
  for (const statement of root.namedChildren) visit(found, statement, { exposed: false, depth: 0 });
  for (const definition of found.definitions) {
    // A file with no exports is taken for a classic script, whose top level is global.
    if (definition.parent === undefined)
      definition.exposed ||= !found.hasExports || found.exportedNames.has(definition.name);
  }
  return found.definitions;
}

function nameOf(node: Node | null): string | undefined {
  return node?.childForFieldName("name")?.text;
}

function visit(found: Found, node: Node, place: Place): void {
  const { source } = found;
  const { type } = node;
  const visitInside = (nodes: readonly Node[], inside: Partial<Place> = {}): void => {
    if (place.depth >= DEEPEST_SCOPE) return;
    for (const child of nodes) visit(found, child, { ...place, ...inside, depth: place.depth + 1 });
  };
  switch (type) {
    case "export_statement":
      visitExport(found, node, place);
      break;
    case "lexical_declaration":
    case "variable_declaration":
      for (const declarator of node.namedChildren) visitVariable(found, declarator, place);
      break;
    case "function_declaration":
    case "generator_function_declaration":
    case "function_signature":
    case "class_declaration":
    case "abstract_class_declaration": {
      const name = nameOf(node) ?? "";
      add(found, node, name, shapeOf(source, name, node), place);
      break;
    }
    case "interface_declaration":
    case "type_alias_declaration":
    case "enum_declaration": {
      const name = nameOf(node) ?? "";
      const members = type === "interface_declaration" ? node.childForFieldName("body") : null;
      add(found, node, name, { signature: `${KEYWORDS[type]} ${name}${heritage(source, node)}`, members }, place);
      break;
    }
    case "internal_module":
    case "module": {
      const name = nameOf(node) ?? "";
      const parent = add(found, node, name, { signature: `namespace ${name}` }, place) ?? place.parent;
      visitInside(node.childForFieldName("body")?.namedChildren ?? [], { parent, exposed: false });
      break;
    }
    case "expression_statement": {
      const expression = node.firstNamedChild;
      if (expression?.type === "assignment_expression") visitAssignment(found, expression, place);
      else if (expression?.type === "internal_module") visit(found, expression, place);
      else if (expression) visitInside(wrappedStatements(expression));
      break;
    }
    // A syntax error can swallow sound declarations.
    case "ERROR":
    case "ambient_declaration":
    case "statement_block":
      visitInside(node.namedChildren);
  }
}

function visitVariable(found: Found, declarator: Node, place: Place): void {
  const target = declarator.childForFieldName("name");
  const value = declarator.childForFieldName("value");
  if (target === null) return;
  if (value && REQUIRE_CALL.test(found.source.slice(value.startIndex, value.startIndex + 16))) return;
  if (target.type !== "identifier") {
    const bound = place.exposed ? target.namedChildren.map((part) => part.childForFieldName("value") ?? part) : [];
    for (const { text } of bound) add(found, declarator, text, { signature: `const ${text}` }, place);
    return;
  }
  const name = target.text;
  const shape = shapeOf(found.source, name, value);
  if (shape.isData) {
    const annotation = textOf(found, declarator.childForFieldName("type"));
    shape.signature = `${declarator.parent?.firstChild?.type ?? "const"} ${name}${annotation}`;
  }
  add(found, declarator, name, shape, place);
}

function visitExport(found: Found, node: Node, place: Place): void {
  found.hasExports = true;
  const declaration = node.childForFieldName("declaration");
  const value = node.childForFieldName("value") ?? node.lastNamedChild;
  if (declaration) visit(found, declaration, { ...place, exposed: true });
  else if (value === null || node.childForFieldName("source")) return;
  else if (value.type !== "export_clause") exportValue(found, value, "default", place);
  else for (const specifier of value.namedChildren) found.exportedNames.add(nameOf(specifier) ?? "");
}

/** `module.exports = …`, `exports.name = …` and `Thing.prototype.name = function …`. */
function visitAssignment(found: Found, node: Node, place: Place): void {
  const target = node.childForFieldName("left")?.text ?? "";
  const value = unwrap(node);
  if (value === null) return;
  const exported = COMMONJS_EXPORT.exec(target);
  if (exported) {
    found.hasExports = true;
    exportValue(found, value, exported[1] ?? "default", place);
    return;
  }
  const name = target.replace(/\.prototype\b/, "");
  const shape = shapeOf(found.source, name, value);
  if (!shape.isData || target.endsWith(".prototype")) add(found, node, name, shape, { ...place, exposed: true });
}

function exportValue(found: Found, bound: Node, exportedAs: string, place: Place): void {
  const value = unwrap(bound);
  if (value === null) return;
  const isWhole = exportedAs === "default";
  if (value.type === "identifier") {
    found.exportedNames.add(value.text);
    if (isWhole || value.text === exportedAs) return;
  }
  if (isWhole && value.type === "object") {
    // Its properties are what importers use, so they stand at the top level.
    for (const property of value.namedChildren) {
      const key = (property.childForFieldName("key") ?? property.childForFieldName("name") ?? property).text;
      if (property.type === "shorthand_property_identifier") found.exportedNames.add(key);
      else if (key !== "default") exportValue(found, property.childForFieldName("value") ?? property, key, place);
    }
    return;
  }
  // `export default connect(Button)` exports Button.
  const wrapped = isWhole ? value.childForFieldName("arguments")?.firstNamedChild : undefined;
  if (wrapped?.type === "identifier") found.exportedNames.add(wrapped.text);
  else if (value.type !== "spread_element") {
    const name = (isWhole ? nameOf(value) : undefined) ?? exportedAs;
    add(found, value, name, shapeOf(found.source, name, value), { ...place, exposed: true });
  }
}
