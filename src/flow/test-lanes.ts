import { roleOf } from "../codemap/roles.js";
import { globMatcher, tidyGlob } from "../core/globs.js";
import { isProse, isTestFile } from "../gate/test-files.js";
import { MANIFEST_GLOBS } from "../git/packages.js";

function isTestGlob(glob: string): boolean {
  const example = glob.replace(/\{([^,}]*)[^}]*\}/g, "$1").replace(/\*+/g, "x");
  return isTestFile(example) || roleOf(`${example}/x.js`) === "test";
}

/** Such a lane proves what earlier lanes built. Its plan says so, and a builder cannot by leaving its code out. */
export function holdsOnlyTests(scope: readonly string[]): boolean {
  const globs = scope.map(tidyGlob).filter((glob) => !glob.startsWith("!"));
  const isNoCode = (glob: string): boolean =>
    isProse(glob) || /^docs?(?:\/|$)/.test(glob) || globMatcher(MANIFEST_GLOBS)(glob);
  return globs.some(isTestGlob) && globs.every((glob) => isTestGlob(glob) || isNoCode(glob));
}
