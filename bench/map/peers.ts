// They ask for Node 22 but run on 20, so all are timed on the Node that runs the benchmark.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fromNpm } from "../../scripts/install-once.js";

/** Its command refuses Node 20, so it is called as a library: `cruise.mjs <folder>…` prints its result as JSON. */
const CRUISE = `
import { existsSync } from "node:fs";
import { cruise } from "dependency-cruiser";
import readTsConfig from "dependency-cruiser/config-utl/extract-ts-config";
const tsConfig = existsSync("tsconfig.json") ? { fileName: "tsconfig.json" } : undefined;
const options = { tsPreCompilationDeps: true, doNotFollow: { path: "node_modules" }, outputType: "json", tsConfig };
const ruleSet = { forbidden: [{ name: "cycles", severity: "warn", from: {}, to: { circular: true } }], options: { tsConfig } };
const { output } = await cruise(
  process.argv.slice(2),
  { ...options, validate: true, ruleSet },
  { exportsFields: ["exports"], conditionNames: ["import", "require", "node", "default", "types"] },
  { tsConfig: tsConfig && readTsConfig("tsconfig.json") },
);
process.stdout.write(output);
`;

export function installPeers(): { codegraph: string; repomix: string; cruiser: string } {
  const packages = fromNpm(
    "peers",
    { "@optave/codegraph": "3.11.2", repomix: "1.19.0", "dependency-cruiser": "18.9.1", typescript: "5.9.3" },
    { builds: ["better-sqlite3"] },
  );
  writeFileSync(join(packages, "cruise.mjs"), CRUISE);
  const script = (name: string): string => join(packages, "node_modules", ".bin", name);
  return { codegraph: script("codegraph"), repomix: script("repomix"), cruiser: join(packages, "cruise.mjs") };
}
