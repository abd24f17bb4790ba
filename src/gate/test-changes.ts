// The part of a change that is tests, and the trees that set one side's tests on the other side's code.
import { git } from "../git/git.js";
import type { Sides } from "../git/trees.js";
import { type Change, overlay, type ReadFile } from "../git/trees.js";
import { isReadable, readTestFile, type TestFile } from "./syntax/declared.js";
import { mayHoldRustTests, splitRust } from "./syntax/rust.js";
import { isTestFile } from "./test-files.js";
import type { BothSides } from "./weakening/lost.js";

export interface TestChanges {
  sides: Sides;
  /** Files that are all test. */
  whole: Change[];
  /** Rust sources whose own tests changed. */
  inline: Change[];
  files: BothSides<TestFile[]>;
  /** Test files that the parser could not get through. */
  unread: string[];
}

type Side = keyof BothSides<unknown>;

const LARGEST_TEST_FILE = 4_000_000;

async function inlineTests(path: string, read: ReadFile): Promise<string> {
  const source = read(path) ?? "";
  return mayHoldRustTests(source) ? (await splitRust(source)).tests : "";
}

/** `reported` are the files in which a runner found tests, whatever they are called. */
export async function findTestChanges(sides: Sides, reported: ReadonlySet<string>): Promise<TestChanges> {
  const found: TestChanges = { sides, whole: [], inline: [], files: { before: [], after: [] }, unread: [] };
  const candidates = sides.changes.filter(({ path }) => path.endsWith(".rs") || isTestFile(path) || reported.has(path));
  const sources = candidates.map(({ path }) => path).filter(isReadable);
  if (sources.length > 0) for (const read of [sides.before, sides.after]) read.preload?.(sources);
  for (const change of candidates) {
    const { path } = change;
    const isInline = path.endsWith(".rs") && !isTestFile(path);

    const source = async (side: Side): Promise<string> =>
      isInline ? inlineTests(path, sides[side]) : (sides[side](path) ?? "");
    const [before, after] = isReadable(path) ? [await source("before"), await source("after")] : ["", ""];
    if (isInline && before === after) continue;

    const read = async (text: string): Promise<TestFile[]> => {
      const file = text !== "" && text.length <= LARGEST_TEST_FILE ? await readTestFile(path, text) : undefined;
      if (file === undefined && text !== "" && text === after && before !== "") found.unread.push(path);
      return file ? [file] : [];
    };
    const files = { before: await read(before), after: await read(after) };
    // A source file is reported when it has doctests, and that does not make it a test.
    if (
      !isInline &&
      !isTestFile(path) &&
      [...files.before, ...files.after].every(({ tests }) => tests.every(({ isSuite }) => isSuite))
    )
      continue;
    (isInline ? found.inline : found.whole).push(change);
    found.files.before.push(...files.before);
    found.files.after.push(...files.after);
  }
  return found;
}

/** `tree`, which is the other side's, with its tests replaced by those of `side`. */
export async function withTestsOf(
  dir: string,
  tree: string,
  { sides, whole, inline }: TestChanges,
  side: Side,
): Promise<string> {
  const changes = [...whole];
  for (const change of inline) {
    const { path } = change;
    const code = sides[side === "before" ? "after" : "before"](path);
    // With the module gone, its tests have nothing to run on.
    if (code === undefined) continue;
    const input = `${(await splitRust(code)).code}\n${await inlineTests(path, sides[side])}`;
    changes.push({ ...change, [side]: `100644 ${git(dir, ["hash-object", "-w", "--stdin"], { input })}` });
  }
  return changes.length > 0 ? overlay(dir, tree, changes, side) : tree;
}
