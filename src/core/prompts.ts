import { readText } from "./files.js";
import { packagePath } from "./package.js";

/** What `lh guide` prints. A host's shell cannot read the plugin's folder without asking, so lh reads it. */
export const GUIDES = {
  conductor: ".github/skills/conductor/SKILL.md",
  "fast-track": ".github/skills/fast-track/SKILL.md",
  onboard: ".github/skills/onboard/SKILL.md",
  remember: ".github/skills/remember/SKILL.md",
  interrogator: ".github/agents/interrogator.agent.md",
  questionnaire: "templates/questionnaire.md",
  decisions: "templates/decisions.md",
  spec: "templates/spec.md",
  adr: "templates/adr.md",
  architecture: "templates/architecture.md",
  conventions: "templates/conventions.md",
  "factory-workflow": "templates/factory.yml",
} as const;

export type Guide = keyof typeof GUIDES;

export function readGuide(name: Guide): string {
  const text = readText(packagePath(GUIDES[name])) ?? "";
  if (GUIDES[name].startsWith("templates/")) return text.trim();
  // A prompt's front matter and placeholder are for the host, which is not the one reading it out.
  return text
    .replace(/^---[\s\S]*?\n---/, "")
    .replace("$ARGUMENTS", "")
    .trim();
}
