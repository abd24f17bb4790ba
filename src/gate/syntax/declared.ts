// Reads tests from the syntax tree, so that words in strings, comments and docs mean nothing.
import type { Node } from "web-tree-sitter";
import { languageOf } from "../../codemap/languages/all.js";
import { withSyntaxTree } from "../../codemap/read/parser.js";
import { calleeOf, compact, type Dialect, type FoundTest, field, parts } from "./dialect.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { javascript } from "./javascript.js";
import { python } from "./python.js";
import { rust } from "./rust.js";
import { countCases, type Weighed, weighAssertions } from "./strength.js";

export interface DeclaredTest {
  file: string;
  name: string;
  title: string;
  line: number;
  isSuite: boolean;
  skipped: boolean;
  focused: boolean;
  /** The weight of its assertions that can fail. */
  strength: number;
  /** The rows of the tables in it. */
  cases: number;
  /** It asserts nothing and calls nothing. */
  empty: boolean;
  /** It would pass on any code that has the right names in it. */
  hollow: boolean;
  /** Its text without layout or comments. */
  tokens: string[];
  /** The names of what it calls. */
  calls: string[];
}

export interface TestFile {
  file: string;
  tests: DeclaredTest[];
  /** The assertions and cases outside any test: helpers and shared tables. */
  support: number;
  /** The names that it defines or mocks itself, rather than imports. */
  defines: string[];
  /** Its text outside tests and imports. */
  setting: string;
  /** The words of its imports. */
  imports: string[];
}

const DIALECTS = [javascript, python, go, rust, java];
const COMMENTS = ["comment", "line_comment", "block_comment"];
const ONLY_EXISTS = /\(typeof |\.toBeDefined\b|^assert(?:\.ok)?\(\w+\)$|^assert \w+(?: is not None)?$/;
/** An import that may bring in assertions under names of its own. */
const MAY_ASSERT = /assert|chai|support|helper|util|conftest|common|testing/;
const MOCKS = /(?:^|\.)(?:mock|doMock|spyOn|stub|patch|setattr)(?:\.(?:method|module|object))?$/;

export function isReadable(path: string): boolean {
  return DIALECTS.some(({ files }) => files.test(path));
}

/** Undefined for a language that lh cannot read, or a file that stalls the parser. */
export async function readSyntax<T>(
  path: string,
  source: string,
  visit: (root: Node, dialect: Dialect) => T,
): Promise<T | undefined> {
  const dialect = DIALECTS.find(({ files }) => files.test(path));
  const grammar = languageOf(path)?.grammar;
  if (dialect === undefined || grammar === undefined) return undefined;
  return withSyntaxTree(grammar, source, (root) => visit(root, dialect));
}

export function commentsIn(node: Node): Node[] {
  return node.descendantsOfType(COMMENTS);
}

export function tokensOf(node: Node, without: readonly Node[] = []): string[] {
  const { text, startIndex } = node;
  let kept = "";
  let from = 0;
  for (const cut of [...commentsIn(node), ...without].sort((one, other) => one.startIndex - other.startIndex)) {
    kept += `${text.slice(from, cut.startIndex - startIndex)} `;
    from = Math.max(from, cut.endIndex - startIndex);
  }
  // Quotes, commas and brackets are a formatter's business.
  return (kept + text.slice(from)).match(/[\p{L}\p{N}_$]+|[^\s'"`,;(){}]/gu) ?? [];
}

/** Sums the weights that lie in a node, by halving: a file may have thousands of tests. */
function totaller(items: readonly Weighed[]): (node: Node) => number {
  const before = (position: number): number => {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((items[middle]?.start ?? 0) < position) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  return (node) =>
    items.slice(before(node.startIndex), before(node.endIndex)).reduce((sum, { weight }) => sum + weight, 0);
}

function hasRealInput(call: Node): boolean {
  return !/^expect\(/.test(calleeOf(call)) && compact(field(call, "arguments")) !== "(true)";
}

function definedNames(dialect: Dialect, root: Node): string[] {
  const definitions = root
    .descendantsOfType(Object.keys(dialect.definitions))
    .filter((node) => !/^(?:await)?(?:require|import)\(/.test(compact(field(node, "value"))));
  const mocks = root.descendantsOfType(dialect.actions).filter((call) => MOCKS.test(calleeOf(call)));
  return [
    // `calc.add = …` defines calc.add, and `{ add } = …` defines it.
    ...definitions.flatMap((node) => compact(field(node, dialect.definitions[node.type] ?? "")).match(/[\w.]+/g) ?? []),
    ...mocks.flatMap((call) => field(call, "arguments")?.text.match(/\w+/g) ?? []),
  ];
}

function declareAll(file: string, root: Node, dialect: Dialect): TestFile {
  const [strengthOf, casesOf] = [
    totaller(weighAssertions(dialect, root, dialect.weigh)),
    totaller(countCases(dialect, root)),
  ];
  // A test with no assertion that lh knows may fail through any of its calls.
  let anyCall: ((node: Node) => number) | undefined;
  const activityOf = (node: Node): number => {
    anyCall ??= totaller(
      weighAssertions(dialect, root, (call) =>
        dialect.weigh(call) === undefined && hasRealInput(call) ? 0.01 : undefined,
      ),
    );
    return anyCall(node);
  };
  const open: (FoundTest & { end: number })[] = [];
  let support = strengthOf(root) + casesOf(root);
  const imports = parts(root).filter(dialect.isImport);
  const defines = definedNames(dialect, root);
  const helpers = new Set([
    ...defines,
    ...imports.filter(({ text }) => MAY_ASSERT.test(text)).flatMap((node) => tokensOf(node)),
  ]);
  const outermost: Node[] = [];

  const tests = dialect.tests(root).map((test): DeclaredTest => {
    const { node, body, title, marks = [], isSuite = false } = test;
    while ((open.at(-1)?.end ?? Number.POSITIVE_INFINITY) <= node.startIndex) open.pop();
    const own = isSuite ? undefined : body;
    if (own && open.every((outer) => outer.isSuite)) {
      support -= strengthOf(own) + casesOf(own);
      outermost.push(...marks, node);
    }
    open.push({ ...test, end: node.endIndex });

    const actions = own?.descendantsOfType(dialect.actions) ?? [];
    const strength = own ? (test.inverted ? 0.25 : strengthOf(own) || activityOf(own)) : 0;
    const others = actions.filter(
      (action) => dialect.weigh(action) === undefined && !/^expect\(/.test(calleeOf(action)),
    );
    const delegates = others.some(
      (call) => helpers.has(calleeOf(call).replace(/\W.*/, "")) || /[(,]t[,)]/.test(compact(call)),
    );
    const statements = actions.map((action) => (action.parent?.type === "member_expression" ? action.parent : action));
    const onlyLooks = others.length === 0 && statements.every(({ text }) => ONLY_EXISTS.test(text));
    const tokens = isSuite
      ? []
      : [...marks, own ?? node]
          .flatMap((part) => tokensOf(part))
          .filter((token) => !(own?.id === node.id && token === title));
    return {
      file,
      name: open.map((outer) => outer.title).join(" > "),
      title,
      line: node.startPosition.row + 1,
      isSuite,
      skipped: open.some((outer) => outer.skipped),
      focused: test.focused ?? false,
      strength,
      cases: own ? casesOf(own) : 0,
      empty: own !== undefined && strength === 0 && others.length === 0,
      hollow: own !== undefined && !test.inverted && !delegates && (strengthOf(own) === 0 || onlyLooks),
      tokens,
      // A Rust macro hides its calls from the parser, so the text is asked too.
      calls: [
        ...new Set([
          ...actions.flatMap((action) => [calleeOf(action), ...(calleeOf(action).match(/^\w+|\w+$/g) ?? [])]),
          ...(own?.text.match(/\w+(?=\()/g) ?? []),
        ]),
      ],
    };
  });
  const setting = tokensOf(root, [...imports, ...outermost]).join(" ");
  return { file, tests, support, defines, setting, imports: imports.flatMap((node) => tokensOf(node)) };
}

export function readTestFile(path: string, source: string): Promise<TestFile | undefined> {
  return readSyntax(path, source, (root, dialect) => declareAll(path, root, dialect));
}
