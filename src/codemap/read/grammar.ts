// WebAssembly is compiled on the spot: waiting for another thread to do it takes several times as long.
/// <reference lib="webworker" />
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";
import { Language, Parser } from "web-tree-sitter";
import { once } from "../../core/once.js";
import { packagePath } from "../../core/package.js";

const compiled = (path: string): WebAssembly.Module => new WebAssembly.Module(readFileSync(path));

const start = once(() => {
  // The optimising compiler takes longer over a grammar than the parsing does, and Node waits for it before it exits.
  setFlagsFromString("--liftoff-only");
  const runtime = compiled(packagePath("dist", "web-tree-sitter.wasm"));
  return Parser.init({
    instantiateWasm(imports: WebAssembly.Imports, done: (...made: unknown[]) => void): void {
      done(new WebAssembly.Instance(runtime, imports), runtime);
    },
  });
});

export async function parserFor(grammar: string): Promise<Parser> {
  await start();
  const wasm = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
  return new Parser().setLanguage(Language.loadSync(compiled(wasm)));
}
