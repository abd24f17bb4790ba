// Broken front matter is silent on both hosts: Claude Code gives the agent every tool, and Copilot drops it.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import * as v from "valibot";
import { errorMessage } from "../../src/core/errors.js";
import { parseFrontMatter } from "../../src/core/front-matter.js";
import { validate } from "../../src/core/json.js";
import { GUIDES } from "../../src/core/prompts.js";
import { oneLine } from "../../src/core/text.js";
import { AGENT_TIERS } from "../../src/hosts/models.js";
import { AGENTS, FILES, nameOf, read, SKILLS } from "./files.js";

/** Claude Code's names, which Copilot understands too. */
const TOOL_LIST = /^(?:(?:Read|Grep|Glob|Bash|Edit|Write)(?:, |$))+$/;
const description = v.pipe(v.string(), v.nonEmpty("must not be empty"));

function schemaFor(path: string): v.GenericSchema {
  const name = v.literal(nameOf(path));
  // An agent names no model: Copilot would send it to its provider unchanged.
  const tools = v.optional(v.pipe(v.string(), v.regex(TOOL_LIST, "names a tool that a host does not know")));
  if (AGENTS.includes(path))
    return v.strictObject({ name, description, tools, "disable-model-invocation": v.optional(v.boolean()) });
  if (SKILLS.includes(path)) {
    return v.strictObject({
      name,
      description,
      "argument-hint": v.string(),
      "disable-model-invocation": v.literal(true),
      "allowed-tools": v.literal("Bash(lh *), shell(lh:*)"),
    });
  }
  if (path.startsWith(".github/prompts/"))
    return v.strictObject({ description, agent: v.picklist(["agent", ...AGENTS.map(nameOf)]) });
  if (path.startsWith(".github/instructions/")) return v.strictObject({ description, applyTo: v.string() });
  return v.unknown();
}

function fileFaults(path: string): string[] {
  let parsed: ReturnType<typeof parseFrontMatter>;
  try {
    parsed = parseFrontMatter(read(path));
  } catch (error) {
    return [`bad front matter: ${oneLine(errorMessage(error), 100)}`];
  }
  const known = [...AGENTS, ...SKILLS].map(nameOf);
  // In the manual such a word may be a ticket's label.
  const targets = [...(path.startsWith("docs/") ? "" : parsed.body).matchAll(/\blh:([a-z][\w-]*)/g)].map(
    ([, name = ""]) => name,
  );
  const links = [...parsed.body.matchAll(/\]\((?!\w+:|#)([^)#]+)/g)].map(([, link = ""]) => link);
  return [
    ...(validate(schemaFor(path), parsed.data).faults ?? []),
    ...targets.filter((name) => !known.includes(name)).map((name) => `there is no agent or skill lh:${name}`),
    ...links
      .filter((link) => !existsSync(join(dirname(path), link)))
      .map((link) => `the link to ${link} leads nowhere`),
  ];
}

function conductorsAgree(): boolean {
  const [skill = "", agent = ""] = [GUIDES.conductor, ".github/agents/conductor.agent.md"].map((path) =>
    read(path).replace(/^---[\s\S]*?\n---/, ""),
  );
  return skill.startsWith(agent);
}

export function promptFaults(): string[] {
  const missing = [
    ...Object.values(GUIDES),
    ...["conductor", ...Object.keys(AGENT_TIERS)].map((name) => `.github/agents/${name}.agent.md`),
  ].filter((path) => !FILES.includes(path));
  if (missing.length > 0) return missing.map((path) => `lh needs ${path}, which does not exist`);
  return [
    ...FILES.filter((path) => path.endsWith(".md")).flatMap((path) =>
      fileFaults(path).map((fault) => `${path}: ${fault}`),
    ),
    // Neither host lets one file include another.
    ...(conductorsAgree() ? [] : ["the conductor skill must begin with the conductor agent's text"]),
  ];
}
