// Reading values of unknown shape out of other tools' files.
import { parse } from "jsonc-parser";
import type { Project } from "./resolver.js";

export type Json = Record<string, unknown>;

export function asObject(value: unknown): Json {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Json) : {};
}

export function asStrings(value: unknown): string[] {
  return [value].flat().filter((one) => typeof one === "string");
}

/** Whatever can be read of it: a broken manifest is for the project's own tools to report. */
export function readJson(project: Project, path: string): Json {
  return asObject(parse(project.read(path) ?? ""));
}
