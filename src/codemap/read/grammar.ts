import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { Language, Parser } from "web-tree-sitter";
import { once } from "../../core/once.js";

const start = once(() => {
  // The optimising compiler takes longer over a grammar than the parsing does, and Node waits for it before it exits.
  setFlagsFromString("--liftoff-only");
  return Parser.init();
});

export async function parserFor(grammar: string): Promise<Parser> {
  await start();
  const wasm = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  return new Parser().setLanguage(await Language.load(readFileSync(wasm)));
}
