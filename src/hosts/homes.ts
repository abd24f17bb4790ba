import { homedir } from "node:os";
import { join } from "node:path";
import type { HostName } from "./detect.js";

const HOME_VARIABLES: Record<HostName, string> = { claude: "CLAUDE_CONFIG_DIR", copilot: "COPILOT_HOME" };

/** Where a host keeps its settings and sessions. */
export function hostHome(host: HostName): string {
  return process.env[HOME_VARIABLES[host]] || join(homedir(), `.${host}`);
}
