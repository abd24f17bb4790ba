// The violations that a team has accepted for now: by rule, then by file, what that file may go on importing.
import * as v from "valibot";
import { LhError } from "../../core/errors.js";
import { groupBy } from "../../core/groups.js";
import { parseJson } from "../../core/json.js";
import { MANIFEST_PATH } from "../../core/paths.js";
import { type Breach, keyOf } from "./rules.js";

const manifestSchema = v.strictObject({
  version: v.optional(v.literal(1)),
  accepted: v.optional(v.record(v.string(), v.record(v.string(), v.array(v.string()))), {}),
});

/** The keys of the breaches that it accepts. No text accepts none, and nor does a text with faults. */
export function readManifest(text: string | undefined): { accepted: Set<string>; faults?: string[] } {
  const { value, faults } = parseJson(manifestSchema, text ?? "");
  const keys = Object.entries(value?.accepted ?? {}).flatMap(([rule, files]) =>
    Object.entries(files).flatMap(([from, imports]) => imports.map((to) => keyOf({ rule, from, to }))),
  );
  return { accepted: new Set(keys), faults };
}

export function parseManifest(text: string | undefined): Set<string> {
  const { accepted, faults } = readManifest(text);
  if (faults === undefined) return accepted;
  throw new LhError("usage", `${MANIFEST_PATH}: ${faults.join("; ")}`, "Correct that file, then run the command again");
}

/** Sorted, with one import a line, so that a diff shows what was accepted. */
export function writeManifest(breaches: readonly Breach[]): string {
  const sorted = [...breaches].sort((one, other) => (keyOf(one) < keyOf(other) ? -1 : 1));
  const nest = <T>(items: Breach[], key: "rule" | "from", inner: (group: Breach[]) => T): Record<string, T> =>
    Object.fromEntries([...groupBy(items, (breach) => breach[key])].map(([name, group]) => [name, inner(group)]));
  const accepted = nest(sorted, "rule", (ofRule) => nest(ofRule, "from", (ofFile) => ofFile.map(({ to }) => to)));
  return `${JSON.stringify({ version: 1, accepted }, null, 2)}\n`;
}
