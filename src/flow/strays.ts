import { globMatcher } from "../core/globs.js";
import { listSome } from "../core/text.js";
import { changesBetween, snapshot } from "../git/trees.js";
import type { Lane } from "../lanes/store.js";

/** The usual reason for an empty lane is an agent that edited the checkout instead. Nothing there is reverted. */
export function describeEmptyLane(lane: Lane): string {
  const edited = lane.branch === undefined ? [] : changesBetween(lane.checkout, "HEAD", snapshot(lane.checkout));
  const strays = edited.map(({ path }) => path).filter(globMatcher(lane.scope.length > 0 ? lane.scope : ["**"]));
  return `Lane ${lane.id} is empty: nothing in it changed${strays.length > 0 ? `. Uncommitted in the checkout: ${listSome(strays)}` : ""}`;
}
