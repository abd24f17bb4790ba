// The package as a host's plugin. Both hosts have the same commands for that, and keep the result under the same keys.
import { join } from "node:path";
import { readText, realPath } from "../core/files.js";
import { valueAt } from "../core/json-edit.js";
import type { HostName } from "./detect.js";
import { hostHome } from "./homes.js";

const MARKETPLACE = "lean-harness";
const PLUGIN = `lh@${MARKETPLACE}`;

export interface Registration {
  isEnabled: boolean;
  hasMarketplace: boolean;
  /** Left out for a plugin that the host took from a git address. */
  folder?: string;
}

export function registrationIn(host: HostName): Registration {
  const settings = readText(join(hostHome(host), "settings.json")) ?? "";
  const enabled = valueAt(settings, ["enabledPlugins", PLUGIN]);
  const source = valueAt(settings, ["extraKnownMarketplaces", MARKETPLACE, "source"]) as { path?: unknown } | undefined;
  return {
    isEnabled: enabled === true,
    hasMarketplace: source !== undefined,
    folder: typeof source?.path === "string" ? realPath(source.path) : undefined,
  };
}

/** The plugin goes first: Copilot cannot uninstall one whose marketplace has gone. */
export function removalCommands({ isEnabled, hasMarketplace }: Registration): string[][] {
  return [
    ...(isEnabled ? [["plugin", "uninstall", PLUGIN]] : []),
    ...(hasMarketplace ? [["plugin", "marketplace", "remove", MARKETPLACE]] : []),
  ];
}

/** Copilot does not move a marketplace that it knows, so an earlier one is removed. */
export function installCommands(registration: Registration, folder: string): string[][] {
  if (registration.isEnabled && registration.folder === folder) return [];
  return [...removalCommands(registration), ["plugin", "marketplace", "add", folder], ["plugin", "install", PLUGIN]];
}
