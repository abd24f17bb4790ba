import { declaredBy, type Kind } from "../read/declarations.js";
import { textOf } from "../read/definitions.js";
import { hollow } from "../read/hollow.js";
import { memberFinder, typesAndCalls } from "../read/names.js";
import {
  BLOCK_COMMENT,
  DOUBLE_QUOTED,
  LINE_COMMENT,
  lineBreaksIn,
  lineCounter,
  SINGLE_QUOTED,
  type Stripped,
  stringAt,
  tokensOf,
} from "../read/strip.js";
import type { Import, Language, Ties } from "./language.js";

const PACKAGE = /\bpackage\s+(\w+)/;
const IMPORTS = /^[ \t]*import\b[ \t]*(?:\([^()]*\)|.*)/gm;
const ONE_IMPORT = /(?:(?!import\b)\b(\w+)[ \t]*)?"(\d+)"/g;

function ties(stripped: Stripped): Ties {
  const lineOf = lineCounter(stripped.code);
  const membersOf = memberFinder(stripped.code);
  const imports: Import[] = [];
  for (const { 0: group, index: start } of stripped.code.matchAll(IMPORTS)) {
    for (const { 1: alias, 2: number, index } of group.matchAll(ONE_IMPORT)) {
      const specifier = stringAt(stripped, number);
      const name = alias ?? specifier.split("/").findLast((part) => !/^v\d+$/.test(part)) ?? "";
      imports.push({ specifier, line: lineOf(start + index), names: membersOf(name) });
    }
  }
  return { imports, package: PACKAGE.exec(stripped.code)?.[1] };
}

const typeKind: Kind = {
  signature: (_, node, found) => `type ${textOf(found, node).split("{")[0]}`,
  members: "type",
};

function value(keyword: string): Kind {
  return {
    name: (node, found) => textOf(found, node.childForFieldName("name")).replace(/^_$/, ""),
    signature: (name, node, found) => `${keyword} ${name} ${textOf(found, node.childForFieldName("type"))}`,
  };
}

export const go: Language = {
  family: "go",
  grammar: "go",
  lexicon: { tokens: tokensOf([LINE_COMMENT, BLOCK_COMMENT], [DOUBLE_QUOTED, SINGLE_QUOTED, /`[^`]*`?/]) },
  skeleton: (code) => hollow(code.replace(IMPORTS, lineBreaksIn), /\{(?<!\binterface \{)/g),
  headings: /[[(](?<=\nfunc (?:\([^()]*\) )?\w+.)[^\n]{8,2000}\S(?= \{\n*\}\n)/g,
  ties,
  references: typesAndCalls,
  folderIsScope: true,
  definitions: declaredBy({
    kinds: {
      function_declaration: {},
      method_declaration: {
        name(node, found) {
          const receiver = /([^\s*([]+)(?:\[.*)?\s*\)$/s.exec(
            textOf(found, node.childForFieldName("receiver")).slice(0, 300),
          );
          return `${receiver?.[1]}.${textOf(found, node.childForFieldName("name"))}`;
        },
      },
      method_elem: {},
      type_spec: typeKind,
      type_alias: typeKind,
      const_spec: value("const"),
      var_spec: value("var"),
      type_declaration: "through",
      const_declaration: "through",
      var_declaration: "through",
      var_spec_list: "through",
    },
    noise: /^func\s*/g,
    isExposed: (name) => /(?:^|\.)[A-Z][^.]*$/.test(name),
  }),
};
