import { count } from "../core/text.js";
import type { Definition } from "./read/definitions.js";

export interface ShownSymbol {
  name: string;
  line: number;
  /** Absent when only the name is shown. */
  signature?: string;
}

export interface ShownFile {
  path: string;
  /** In the order of the file. */
  symbols: ShownSymbol[];
}

/** How much of one file to show. */
export interface Excerpt {
  path: string;
  definitions: readonly Definition[];
  omitted: number;
  signatures: boolean;
}

/** A line break or an escape code in a name must not reach the reader as one, nor a space pass for indentation. */
function printable(path: string): string {
  return /^\s|[\p{Cc}\u2028\u2029]/u.test(path) ? JSON.stringify(path) : path;
}

export function renderFile({ path, definitions, omitted, signatures }: Excerpt): string[] {
  const more = omitted > 0 ? ` +${omitted}` : "";
  if (!signatures)
    return [`${printable(path)}${definitions.map(({ name, line }) => ` ${name}:${line}`).join("")}${more}`];
  const lines = definitions.map(
    ({ line, signature, parent }) => `${parent === undefined ? "" : " "}${line} ${signature}`,
  );
  return [`${printable(path)}${more}`, ...lines];
}

export function describeFile({ path, definitions, signatures }: Excerpt): ShownFile {
  const symbols = definitions.map(({ name, line, signature }) =>
    signatures ? { name, line, signature } : { name, line },
  );
  return { path, symbols };
}

/** The top two folders of a path, by which files that are left out get counted. */
function areaOf(path: string): string {
  const first = path.indexOf("/");
  return path.slice(0, Math.max(first, path.indexOf("/", first + 1)) + 1) || "./";
}

/** Gives the last line of a map that shows only so many of the paths. The `named` largest areas are listed. */
export function omittedLine(paths: readonly string[], named: number): (shown: number) => string {
  const areas = paths.map(areaOf);
  const all = new Map<string, number>();
  for (const area of areas) all.set(area, (all.get(area) ?? 0) + 1);
  return (shown) => {
    const total = `+${count(paths.length - shown, "more file")}`;
    if (shown === paths.length) return "";
    if (named === 0) return total;
    const counts = new Map(all);
    for (const area of areas.slice(0, shown)) counts.set(area, (counts.get(area) ?? 0) - 1);
    const largest = [...counts].filter(([, left]) => left > 0).sort((a, b) => b[1] - a[1]);
    const list = largest.slice(0, named).map(([area, left]) => `${printable(area)} ${left}`);
    return `${total} (${list.join(", ")}${largest.length > named ? ", …" : ""}); see them with lh index --focus <glob>`;
  };
}
