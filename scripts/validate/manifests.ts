// Each host reads its own manifests, and neither says much when one is wrong.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { SCHEMA_PATH, schemaText } from "../schema.js";
import { AGENTS, read } from "./files.js";

const MANIFESTS = [
  "package.json",
  "plugin.json",
  ".claude-plugin/plugin.json",
  "marketplace.json",
  ".claude-plugin/marketplace.json",
  "hooks/hooks.json",
];
const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "SubagentStart",
  "PreToolUse",
  "SubagentStop",
  "SessionEnd",
  "Stop",
];

type Hooks = Record<string, { hooks: { command: string; bash?: string }[] }[]>;

function hookFaults(hooks: Hooks): string[] {
  const commandsOf = (event: string): string[] =>
    hooks[event]?.flatMap((entry) => entry.hooks.map(({ command, bash }) => bash ?? command)) ?? [];
  return [
    ...EVENTS.filter((event) => !commandsOf(event).some((command) => command.includes(`/bin/lh" hook ${event} `))).map(
      (event) => `hooks/hooks.json does not call lh hook ${event}`,
    ),
    ...Object.keys(hooks)
      .filter((event) => !EVENTS.includes(event))
      .map((event) => `hooks/hooks.json: lh does not handle ${event}`),
    // Without it, a hook that cannot start makes Copilot deny every tool.
    ...EVENTS.flatMap(commandsOf)
      .filter((command) => !command.endsWith("|| exit 0"))
      .map((command) => `hooks/hooks.json: ${command} must end with || exit 0`),
  ];
}

export function manifestFaults(): string[] {
  const unreadable = MANIFESTS.filter((path) => {
    try {
      return !JSON.parse(read(path));
    } catch {
      return true;
    }
  });
  if (unreadable.length > 0) return unreadable.map((path) => `${path} is missing or is not valid JSON`);

  const [npm, copilot, claude, market, claudeMarket, { hooks }] = MANIFESTS.map((path) => JSON.parse(read(path)));
  const shipped = [...MANIFESTS.slice(1), ...AGENTS];
  return [
    copilot.version !== npm.version && "plugin.json and package.json differ in version",
    !isDeepStrictEqual({ ...claude, agents: copilot.agents }, copilot) &&
      "plugin.json and .claude-plugin/plugin.json differ in more than their agents",
    !isDeepStrictEqual(
      claude.agents,
      AGENTS.toSorted().map((path) => `./${path}`),
    ) && ".claude-plugin/plugin.json must list every agent file, in order",
    "hooks" in copilot && "plugin.json must not name hooks: both hosts find hooks/hooks.json",
    ...[copilot.agents, copilot.skills].map(
      (path) => !existsSync(path) && `plugin.json names ${path}, which does not exist`,
    ),
    !isDeepStrictEqual(market, claudeMarket) && "the two marketplace.json files differ",
    market.plugins?.[0]?.name !== copilot.name && "marketplace.json does not offer the plugin",
    ...shipped.map(
      (path) =>
        !npm.files.some((entry: string) => path.startsWith(entry)) && `package.json leaves ${path} out of its files`,
    ),
    read(SCHEMA_PATH) !== schemaText() && `${SCHEMA_PATH} is out of date: run npm run schema`,
    ...hookFaults(hooks ?? {}),
  ].filter((fault) => typeof fault === "string");
}
