// The package as npm would install it, in a path with a space, so that a file left out of it fails here.
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../support/project.ts";

export const PLUGIN = realpathSync(mkdtempSync(join(tmpdir(), "lh plugin-")));
process.on("exit", () => rmSync(PLUGIN, { recursive: true, force: true }));

const { files, dependencies } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
for (const path of [
  "package.json",
  ...files.filter((path) => !path.startsWith("!")),
  ...Object.keys(dependencies).map((name) => `node_modules/${name}`),
]) {
  cpSync(join(ROOT, path), join(PLUGIN, path), { recursive: true });
}
