import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { type BuildOptions, build, type Plugin, transform } from "esbuild";
import { writeNotices } from "./notices.js";
import { writeTokenTable } from "./token-table.js";

const INSIDE = "src/gate/formats/inside";
const require = createRequire(import.meta.url);

const shared: BuildOptions = {
  bundle: true,
  platform: "node",
  target: "node20",
  outdir: "dist",
  mainFields: ["module", "main"],
  metafile: true,
  logLevel: "warning",
};

function sourceDigest(): string {
  const sources = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((path) => path.endsWith(".ts"));
  const hash = createHash("sha256").update(readFileSync("package.json"));
  for (const path of sources.sort()) hash.update(readFileSync(join("src", path)));
  return hash.digest("hex");
}

/**
 * A command loads only the parts that it imports. esbuild splits only ES modules, and Node's loader for those would
 * add about a bare start to every command, so each part is then turned into CommonJS.
 */
async function buildInParts(entryPoints: Record<string, string>, options: BuildOptions): Promise<string[]> {
  const { outputFiles = [], metafile } = await build({
    ...shared,
    entryPoints,
    format: "esm",
    outExtension: { ".js": ".cjs" },
    write: false,
    // Its ES build cannot start once bundled.
    alias: { "web-tree-sitter": require.resolve("web-tree-sitter") },
    define: {
      "import.meta.dirname": "__dirname",
      "import.meta.url": "__filename",
      SOURCE_DIGEST: JSON.stringify(sourceDigest()),
    },
    ...options,
  });
  for (const { path, text } of outputFiles) {
    const commonJs = { format: "cjs", platform: "node", supported: { "dynamic-import": false } } as const;
    writeFileSync(path, (await transform(text, { ...commonJs, target: "node20", minifyWhitespace: true })).code);
  }
  return Object.keys(metafile?.inputs ?? {});
}

/** A hook is one file. What needs git, the decider or the notes is loaded only when there is work for it. */
const hookParts: Plugin = {
  name: "hook-parts",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/(stop|notes|session-end)\.js$/ }, ({ path }) => ({
      path: path.replace(".js", ".cjs"),
      external: true,
    })),
};

/** secretlint loads a megabyte of cryptography to open .p12 files, and lh only ever gives it text. */
const noCertificates: Plugin = {
  name: "no-certificates",
  setup: ({ onResolve }) =>
    onResolve({ filter: /^\.\/index-/ }, ({ kind, importer }) =>
      kind === "dynamic-import" && importer.includes("secretlint") ? { external: true } : undefined,
    ),
};

/** gray-matter's js-yaml loads a JavaScript parser, for a tag that front matter is not allowed anyway. */
const noFunctionsInYaml: Plugin = {
  name: "no-functions-in-yaml",
  setup: ({ onLoad }) =>
    onLoad({ filter: /js-yaml.type.js.function\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replace("_require('esprima')", "undefined"),
    })),
};

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
writeTokenTable();
const [inputs] = await Promise.all([
  buildInParts(
    {
      cli: "src/cli/main.ts",
      stop: "src/hook/stop.ts",
      notes: "src/hook/notes.ts",
      "session-end": "src/hook/session-end.ts",
      "read-worker": "src/codemap/read/worker.ts",
    },
    { splitting: true, plugins: [noCertificates, noFunctionsInYaml] },
  ),
  buildInParts({ hook: "src/hook/main.ts" }, { plugins: [hookParts] }),
  buildInParts({ preload: `${INSIDE}/preload.ts` }, {}),
  build({ ...shared, entryPoints: [`${INSIDE}/node-reporter.ts`, `${INSIDE}/vitest-reporter.ts`], format: "esm" }),
]);
// A folder each, as they join PYTHONPATH at different times.
cpSync(`${INSIDE}/lh_pytest.py`, "dist/python/plugin/lh_pytest.py");
cpSync(`${INSIDE}/sitecustomize.py`, "dist/python/site/sitecustomize.py");
cpSync(require.resolve("web-tree-sitter/web-tree-sitter.wasm"), "dist/web-tree-sitter.wasm");
writeNotices(inputs);
// Loading this compiles the bytecode, so that the first command need not.
require("../bin/load.js");
