// How Copilot CLI talks to a model: the OpenAI chat completions API, and its own tools.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { type Dialect, type Message, textOf } from "./dialect.ts";

const USAGE = {
  prompt_tokens: 100,
  completion_tokens: 50,
  total_tokens: 150,
  prompt_tokens_details: { cached_tokens: 30 },
};
const SHELL_NOTES = /<shellId: \S+ completed with exit code \d+>.*/s;

export const copilot: Dialect = {
  parse: ({ messages: [system, ...messages], tools = [] }) => ({
    system: textOf(system.content),
    tools: tools.map((tool) => tool.function.name),
    messages: messages.map(parseMessage),
  }),

  stream({ id, text, calls }, model) {
    const toolCalls = calls.map(({ id, name, input }, index) => ({
      index,
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input) },
    }));
    const delta = calls.length ? { tool_calls: toolCalls } : { content: text };
    const chunks = [
      { choices: [{ index: 0, delta: { role: "assistant", ...delta } }] },
      { choices: [{ index: 0, delta: {}, finish_reason: calls.length ? "tool_calls" : "stop" }], usage: USAGE },
    ];
    const lines = chunks.map((chunk) => JSON.stringify({ id, object: "chat.completion.chunk", model, ...chunk }));
    return [...lines, "[DONE]"].map((line) => `data: ${line}\n\n`).join("");
  },

  tools: {
    *shell({ command }) {
      const result = yield { name: "bash", input: { command, description: "Run a command", initial_wait: 600 } };
      return result.replace(SHELL_NOTES, "").trim();
    },
    *write({ path, text }) {
      // `create` makes no folders, and refuses a file that exists.
      mkdirSync(dirname(path), { recursive: true });
      if (!existsSync(path)) return yield { name: "create", input: { path, file_text: text } };
      return yield { name: "edit", input: { path, old_str: readFileSync(path, "utf8"), new_str: text } };
    },
    *edit({ path, from, to }) {
      return yield { name: "edit", input: { path, old_str: from, new_str: to } };
    },
    *read({ path }) {
      return yield { name: "view", input: { path } };
    },
    *delegate({ agent, prompt, model }) {
      const input = { agent_type: agent, name: "subagent", description: agent, prompt, model, mode: "sync" };
      return yield { name: "task", input };
    },
  },
};

function parseMessage({ role, content, tool_calls = [], tool_call_id }): Message {
  return {
    fromModel: role === "assistant",
    text: role === "tool" ? "" : textOf(content),
    callIds: tool_calls.map((call) => call.id),
    results: role === "tool" ? [[tool_call_id, textOf(content)]] : [],
  };
}
