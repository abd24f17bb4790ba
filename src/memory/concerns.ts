import { globMatcher, tidyGlob } from "../core/globs.js";

/** A cited path concerns these globs if they match it, or if it is a folder that they lie in. */
export function concernsOf(globs: readonly string[]): (path: string) => boolean {
  const [matches, tidy] = [globMatcher(globs), globs.map(tidyGlob)];
  return (path) => matches(path) || tidy.some((glob) => glob.startsWith(`${path}/`));
}
