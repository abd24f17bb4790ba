// Only a parser can find where Ruby's strings and bodies end, so it gets the whole source.
import type { Node } from "web-tree-sitter";
import { declaredBy, type Kind } from "../read/declarations.js";
import { type Found, textOf } from "../read/definitions.js";
import { typesAndCalls } from "../read/names.js";
import { DOUBLE_QUOTED, HASH_COMMENT, SINGLE_QUOTED, tokensOf } from "../read/strip.js";
import type { Language } from "./language.js";

const CONSTANT_PATH = /^[\w:]*/;

/** With no default values, as nothing has masked the strings among them. */
function parametersOf(node: Node, found: Found): string {
  const parameters = node.childForFieldName("parameters")?.namedChildren.filter(({ type }) => type !== "comment") ?? [];
  const shown = parameters.map((parameter) => textOf(found, parameter).replace(/([:=])\s*\S.*/s, "$1 …"));
  return `(${shown.join(", ")})`;
}

const constant = (node: Node, found: Found): string =>
  textOf(found, node.childForFieldName("name")).split("::").at(-1) ?? "";

const type: Kind = {
  members: "body",
  name: constant,
  signature(name, node, found) {
    const base = CONSTANT_PATH.exec(textOf(found, node.childForFieldName("superclass")?.lastNamedChild))?.[0];
    return `${node.type} ${name}${base ? ` < ${base}` : ""}`;
  },
};

/** A module that holds only other modules and classes is a namespace. */
function namespaceOrType(node: Node): Kind | "through" {
  const inside = node.childForFieldName("body")?.namedChildren.filter((child) => child.type !== "comment") ?? [];
  return inside.length > 0 && inside.every((child) => /^(?:module|class)$/.test(child.type)) ? "through" : type;
}

export const ruby: Language = {
  family: "ruby",
  grammar: "ruby",
  lexicon: { tokens: tokensOf([HASH_COMMENT], [DOUBLE_QUOTED, SINGLE_QUOTED]) },
  references: typesAndCalls,
  definitions: declaredBy({
    kinds: {
      module: namespaceOrType,
      class: namespaceOrType,
      method: { signature: (name, node, found) => name + parametersOf(node, found) },
      singleton_method: { signature: (name, node, found) => `self.${name}${parametersOf(node, found)}` },
      assignment: {
        name: (node, found) => /^[A-Z]\w*$/.exec(textOf(found, node.childForFieldName("left")))?.[0] ?? "",
        signature: (name) => name,
      },
      singleton_class: "through",
      body_statement: "through",
      if: "through",
      unless: "through",
      // biome-ignore lint/suspicious/noThenProperty: the grammar's name for the body of a condition
      then: "through",
      // `private def name`, and `included do … end`.
      call: "through",
      argument_list: "through",
      do_block: "through",
    },
    isExposed: () => true,
  }),
};
