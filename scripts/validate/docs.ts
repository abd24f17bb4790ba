// The config reference lists exactly the schema's keys, and every link in the manual leads somewhere.
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { FILES, read } from "./files.js";

interface Schema {
  properties?: Record<string, Schema>;
  items?: Schema;
}

const OWN_PAGES = FILES.filter((path) => /^(?:docs\/.*|[A-Z]+)\.md$/.test(path));
const SELF_EXPLAINING = ["$schema", "version"];

function keysOf({ properties = {} }: Schema, prefix = ""): string[] {
  return Object.entries(properties).flatMap(([name, { items, ...inner }]) => [
    prefix + name,
    ...keysOf(items ?? inner, `${prefix}${name}${items ? "[]" : ""}.`),
  ]);
}

function configFaults(): string[] {
  const known = keysOf(JSON.parse(read("schema/config.schema.json")));
  const cells = read("docs/config.md").match(/^\| `[^|]*/gm) ?? [];
  const listed = cells.flatMap((cell) => Array.from(cell.matchAll(/`([^`]+)`/g), ([, key = ""]) => key));
  // A row for a whole section stands for its keys, unless some have rows of their own.
  const hasRows = (key: string): boolean =>
    listed.some((other) => other.startsWith(key) && /^[.[]/.test(other.slice(key.length)));
  const isCovered = (key: string): boolean =>
    hasRows(key) || listed.some((row) => row === key || (!hasRows(row) && key.replace("[]", "").startsWith(`${row}.`)));
  return [
    ...known.filter((key) => !isCovered(key) && !SELF_EXPLAINING.includes(key)).map((key) => `lacks ${key}`),
    ...listed.filter((key) => !known.includes(key)).map((key) => `${key} is not a key`),
  ].map((fault) => `docs/config.md: ${fault}`);
}

function anchorsOf(path: string): string[] {
  const headings = read(path).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );
}

function linkFaults(page: string): string[] {
  return Array.from(read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)).flatMap(([link, file, anchor]) => {
    const target = file ? posix.join(posix.dirname(page), file) : page;
    const leads = existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
    return leads ? [] : `${page}: ${link.slice(1)} leads nowhere`;
  });
}

export function docFaults(): string[] {
  return [...configFaults(), ...OWN_PAGES.flatMap(linkFaults)];
}
