import { findProgram } from "../src/core/process.js";

/** CHROME_BIN names one that is not on PATH. */
export function findBrowser(): string | undefined {
  return process.env.CHROME_BIN ?? ["chromium", "chromium-browser", "google-chrome"].map(findProgram).find(Boolean);
}
