// A test that the sandbox alone breaks fails at the base too, and would then excuse any real fault that it guards against.
import type { Check } from "../core/config-schema.js";
import { currentContainment } from "../core/sandbox/containment.js";
import { listSome } from "../core/text.js";
import { treeOf } from "../git/refs.js";
import { resultAt } from "./results.js";
import type { Bench } from "./scratch.js";
import type { CheckResult, Finding, TestResult } from "./types.js";

const keyOf = ({ file, name }: TestResult): string => `${file}\0${name}`;

/** `origin` is the user's own commit. With their own packages, in a new copy, it holds nothing that a worker wrote. */
export async function failsOnlyContained(
  bench: Bench,
  check: Check,
  origin: string,
  before: CheckResult,
): Promise<Finding[]> {
  const failed = before.tests.filter(({ status }) => status === "fail");
  if (failed.length === 0 || currentContainment() === undefined) return [];
  const trusted: Bench = { ...bench, dir: bench.repo.main, base: origin, trusted: true };
  const outside = await resultAt(trusted, check, treeOf(bench.dir, origin));
  const passing = new Set(outside.tests.filter(({ status }) => status === "pass").map(keyOf));
  const names = failed.filter((test) => passing.has(keyOf(test))).map(({ name }) => name);
  if (names.length === 0) return [];
  const message = `${listSome(names, 3)} can pass only outside lh drive's sandbox. A person must let through what it needs, under sandbox in the config`;
  return [{ verdict: "unjudged", rule: "sandbox", check: check.name, message }];
}
