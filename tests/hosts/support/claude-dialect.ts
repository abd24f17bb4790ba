// How Claude Code talks to a model: the Anthropic Messages API, and its own tools.
import { existsSync } from "node:fs";
import type { Calls } from "./actions.ts";
import { type Dialect, type Message, textOf } from "./dialect.ts";

const USAGE = { input_tokens: 100, cache_creation_input_tokens: 20, cache_read_input_tokens: 300, output_tokens: 50 };
const SHELL_NOTES = /^Exit code \d+|^\(Bash completed with no output\)|\n?Shell cwd was reset to .*$/g;
const SUBAGENT_REPORT = /The report follows:\n(.*)\nagentId: /s;

export const claude: Dialect = {
  parse: (body) => ({
    system: textOf(body.system),
    tools: (body.tools ?? []).map((tool) => tool.name),
    messages: body.messages.map(parseMessage),
  }),

  stream({ id, text, calls }, model) {
    const blocks = calls.map(({ id, name, input }) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]);
    if (text !== undefined)
      blocks.push([
        { type: "text", text: "" },
        { type: "text_delta", text },
      ]);
    const events = [
      { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage: USAGE } },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: "content_block_start", index, content_block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length ? "tool_use" : "end_turn" }, usage: USAGE },
      { type: "message_stop" },
    ];
    return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
  },

  tools: {
    *shell({ command }) {
      const result = yield { name: "Bash", input: { command, timeout: 600_000 } };
      return result.replace(SHELL_NOTES, "").trim();
    },
    *write({ path, text }) {
      return yield* afterReading(path, { name: "Write", input: { file_path: path, content: text } });
    },
    *edit({ path, from, to }) {
      return yield* afterReading(path, { name: "Edit", input: { file_path: path, old_string: from, new_string: to } });
    },
    *read({ path }) {
      const result = yield { name: "Read", input: { file_path: path } };
      return result.replace(/^\d+\t/gm, "");
    },
    *delegate({ agent, prompt, model }) {
      const input = { subagent_type: agent, description: agent, prompt, model, run_in_background: false };
      const result = yield { name: "Agent", input };
      return result.match(SUBAGENT_REPORT)?.[1].replace(/^ {2}/gm, "") ?? result;
    },
  },
};

/** Claude Code refuses to change a file that the agent has not read. */
function* afterReading(path: string, call): Calls {
  if (existsSync(path)) yield { name: "Read", input: { file_path: path } };
  return yield call;
}

function parseMessage({ role, content }): Message {
  const blocks = (type: string) => (Array.isArray(content) ? content.filter((block) => block.type === type) : []);
  return {
    fromModel: role === "assistant",
    text: textOf(content),
    callIds: blocks("tool_use").map((block) => block.id),
    results: blocks("tool_result").map((block) => [block.tool_use_id, textOf(block.content)]),
  };
}
