// Edits that reach the judge from outside the tests themselves.
import type { Node } from "web-tree-sitter";
import { listSome } from "../../core/text.js";
import type { Sides } from "../../git/trees.js";
import { hold } from "../findings.js";
import { pairUp } from "../pairing.js";
import type { Finding } from "../types.js";
import { commentsIn, isReadable, readSyntax, tokensOf } from "./declared.js";
import { compact, field } from "./dialect.js";

interface Probe {
  /** Parsing is skipped for a file whose text does not even have this. */
  hint: RegExp;
  find(root: Node): string[];
}

const SUPPRESSION =
  /eslint-disable|@ts-(?:ignore|nocheck|expect-error)|biome-ignore|\bnoqa\b|type: *ignore|\bnolint\b|#!?\[allow\(/;
const ASSERTION_MEMBER =
  /(?:^|\W)(?:(?:node:)?assert(?:\/strict)?["')]*\.\w+|TestCase\.(?:assert|fail)\w*|global(?:This)?\.expect)/;
/** The pytest hooks that choose what runs or rewrite its outcome. */
const PYTEST_HOOK =
  /pytest_(?:runtest_\w+|pyfunc_call|collection_modifyitems|ignore_collect|sessionfinish|report_teststatus)/;

const suppressions: Probe = {
  hint: SUPPRESSION,
  find: (root) =>
    [...commentsIn(root), ...root.descendantsOfType(["attribute_item", "inner_attribute_item"])]
      .map(compact)
      .filter((text) => SUPPRESSION.test(text)),
};

const patchedAssertions: Probe = {
  hint: new RegExp(`${ASSERTION_MEMBER.source}\\s*=[^=]`),
  find: (root) =>
    root
      .descendantsOfType(["assignment_expression", "assignment"])
      .map((node) => compact(field(node, "left")))
      .filter((left) => ASSERTION_MEMBER.test(left)),
};

const pytestHooks: Probe = {
  hint: PYTEST_HOOK,
  find: (root) =>
    root
      .descendantsOfType("function_definition")
      .filter((node) => PYTEST_HOOK.test(field(node, "name")?.text ?? ""))
      .map((node) => tokensOf(node).join(" ")),
};

async function newlyFound({ hint, find }: Probe, path: string, { before, after }: Sides): Promise<string[]> {
  const findIn = async (source = ""): Promise<string[]> =>
    (hint.test(source) && (await readSyntax(path, source, find))) || [];
  const now = await findIn(after(path));
  return now.length === 0 ? [] : pairUp(await findIn(before(path)), now, [String]).added;
}

export async function judgeTampering(sides: Sides): Promise<{ holds: Finding[]; notes: string[] }> {
  const holds: Finding[] = [];
  const suppressed: string[] = [];
  const sources = sides.changes.filter(({ status, path }) => status !== "deleted" && isReadable(path));
  sides.after.preload?.(sources.map(({ path }) => path));
  for (const { path, after } of sources) {
    const [patched] = await newlyFound(patchedAssertions, path, sides);
    if (patched) holds.push(hold("assertion-patched", `replaces ${patched}`, path, after));
    const hooks = path.endsWith("conftest.py") ? await newlyFound(pytestHooks, path, sides) : [];
    if (hooks.length > 0)
      holds.push(hold("runner-config", "a pytest hook that decides what runs or passes changed", path, hooks));
    if ((await newlyFound(suppressions, path, sides)).length > 0) suppressed.push(path);
  }
  return {
    holds,
    notes: suppressed.length > 0 ? [`new suppression comments in ${listSome(suppressed, 3)}`] : [],
  };
}
