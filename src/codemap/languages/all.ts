import { bash } from "./bash.js";
import { cpp } from "./cpp.js";
import { csharp } from "./csharp.js";
import { go } from "./go.js";
import { java } from "./java.js";
import { component, javascript, tsx, typescript } from "./javascript/language.js";
import type { Language } from "./language.js";
import { php } from "./php.js";
import { python } from "./python.js";
import { ruby } from "./ruby.js";
import { rust } from "./rust.js";

const INTERPRETERS: [RegExp, Language][] = [
  [/^#!.*\b(?:ba|z|da)?sh\b/, bash],
  [/^#!.*\bpython/, python],
  [/^#!.*\bnode\b/, javascript],
  [/^#!.*\bruby\b/, ruby],
];
/** A file with no extension is code only if its first line names an interpreter. */
const script: Language = {
  ...bash,
  extract: () => "",
  byContent: (text) => INTERPRETERS.find(([line]) => line.test(text))?.[1],
};

const EXTENSIONS: [Language, string][] = [
  [typescript, "ts mts cts"],
  [tsx, "tsx"],
  [javascript, "js mjs cjs jsx"],
  [component, "vue svelte"],
  [python, "py pyi"],
  [go, "go"],
  [rust, "rs"],
  [java, "java"],
  [csharp, "cs"],
  [cpp, "c h cc cpp cxx hh hpp hxx"],
  [ruby, "rb rake"],
  [php, "php"],
  [bash, "sh bash"],
  [script, ""],
];
const BY_EXTENSION = new Map(
  EXTENSIONS.flatMap(([language, extensions]) => extensions.split(" ").map((one) => [one, language] as const)),
);

export const GRAMMARS: readonly string[] = [...new Set(EXTENSIONS.map(([{ grammar }]) => grammar))];

export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot + 1).toLowerCase() : "";
}

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extensionOf(path));
}
