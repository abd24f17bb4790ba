// Adds entries to somebody else's JSON file and takes them out again, keeping its comments and layout.
import { applyEdits, type JSONPath, modify, type ParseError, parse } from "jsonc-parser";

export interface JsonEntry {
  path: string[];
  value: unknown;
  /** The value is one item of the list at `path`. */
  inList?: true;
}

const BOM = /^\uFEFF/;

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

export function valueAt(text: string, path: readonly string[]): unknown {
  return path.reduce((value, key) => value?.[key], parse(text.replace(BOM, "")));
}

export function listAt(text: string, path: readonly string[]): unknown[] {
  const list = valueAt(text, path);
  return Array.isArray(list) ? list : [];
}

export function isJsonObject(text: string): boolean {
  const errors: ParseError[] = [];
  const data: unknown = parse(text.replace(BOM, ""), errors, { allowTrailingComma: true });
  return errors.length === 0 && typeof data === "object" && data !== null && !Array.isArray(data);
}

function indexOf(text: string, { path, value }: JsonEntry): number {
  return listAt(text, path).findIndex((item) => isSame(item, value));
}

/** A key that is set counts whatever it holds, since that is the owner's choice. */
export function hasEntry(text: string, entry: JsonEntry): boolean {
  return entry.inList ? indexOf(text, entry) >= 0 : valueAt(text, entry.path) !== undefined;
}

function edited(text: string, path: JSONPath, value: unknown): string {
  const [mark, json] = [BOM.exec(text)?.[0] ?? "", text.replace(BOM, "")];
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  return mark + applyEdits(json, modify(json, path, value, { formattingOptions }));
}

export function withEntry(text: string, { path, value, inList }: JsonEntry): string {
  return edited(text, inList ? [...path, -1] : path, value);
}

/** Also removes the lists and objects that this leaves empty. */
export function withoutEntry(text: string, entry: JsonEntry): string {
  const { path, value, inList } = entry;
  if (inList ? indexOf(text, entry) < 0 : !isSame(valueAt(text, path), value)) return text;
  // The list is written anew: the library cuts the last item of a one-line list in the wrong place.
  let rest = edited(text, path, inList ? listAt(text, path).toSpliced(indexOf(text, entry), 1) : undefined);
  for (let depth = inList ? path.length : path.length - 1; depth > 0; depth--)
    if (Object.keys(valueAt(rest, path.slice(0, depth)) ?? [0]).length === 0)
      rest = edited(rest, path.slice(0, depth), undefined);
  return rest;
}
