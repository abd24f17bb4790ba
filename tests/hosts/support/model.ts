// A model on loopback whose answers come from generator functions, one instance for each conversation.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { json } from "node:stream/consumers";
import { claude } from "./claude-dialect.ts";
import { copilot } from "./copilot-dialect.ts";
import { type Dialect, joinTexts, type Message } from "./dialect.ts";
import { serve } from "./loopback.ts";
import { play } from "./play.ts";

export type Request = {
  system: string;
  /** All the text that opened the conversation besides `system`, hook context included. */
  prompt: string;
  cwd: string;
  model: string;
  tools: string[];
  messages: Message[];
  /** As the host sent it. */
  body;
};
type Agent = (conversation: Request) => Generator;

const DIALECTS = { "/v1/messages": claude, "/v1/chat/completions": copilot };

/** `cast` picks the agent for a conversation from its first request. */
export async function scriptedModel(t, cast: (conversation: Request) => Agent, { maxRequests = 200 } = {}) {
  const requests: Request[] = [];
  const conversations: Request[] = [];
  const threads = [];
  const failure = new AbortController();

  function answer(request: Request, dialect: Dialect) {
    assert.ok(requests.push(request) <= maxRequests, `More than ${maxRequests} requests: is an agent in a loop?`);
    const position = request.messages.findLastIndex((message) => message.fromModel);
    const added = request.messages.slice(position + 1);
    const candidates = position < 0 ? [start(request, dialect)] : threads.filter((each) => continues(each, request));
    // On a resume, Copilot words the opening anew.
    const thread = candidates.find(({ prompt }) => prompt === request.prompt) ?? candidates[0];
    assert.ok(thread, `No conversation continues with: ${JSON.stringify(request.messages.slice(position))}`);
    const reply = thread.error ? thread : thread.replies.next(added).value;
    if (reply.error) thread.error = reply.error;
    else thread.last = reply;
    return reply;
  }

  function start(request: Request, dialect: Dialect) {
    const thread = { prompt: request.prompt, replies: play(cast(request)(request), dialect, request.cwd) };
    conversations.push(request);
    threads.push(thread);
    return thread;
  }

  const server = await serve(async (incoming, response) => {
    const dialect: Dialect = DIALECTS[incoming.url.split("?")[0]];
    if (!dialect) return refuse(response, { status: 404, message: "Not scripted" });
    // A host that is being stopped may hang up halfway.
    const body = await json(incoming).catch(() => undefined);
    if (!body) return refuse(response, { status: 400, message: "Not JSON" });
    try {
      failure.signal.throwIfAborted();
      const request = describe(body, dialect);
      const { error, text, calls = [] } = answer(request, dialect);
      if (error) return refuse(response, error);
      const events = dialect.stream({ id: `msg_${randomUUID()}`, text, calls }, request.model);
      response.writeHead(200, { "content-type": "text/event-stream" }).end(events);
    } catch (error) {
      failure.abort(error);
      refuse(response, { status: 400, message: "The script failed" });
    }
  });
  t.after(() => {
    server.close();
    failure.signal.throwIfAborted();
  });

  // `signal` aborts with the first error that a script throws.
  return { url: server.url, requests, conversations, signal: failure.signal };
}

function describe(body, dialect: Dialect): Request {
  const { system, tools, messages } = dialect.parse(body);
  const firstReply = messages.findIndex((message) => message.fromModel);
  const prompt = joinTexts(firstReply < 0 ? messages : messages.slice(0, firstReply));
  const cwd = `${system}\n${prompt}`.match(/(?:Primary|Current) working directory: (.+)/)?.[1];
  return { system, prompt, cwd, model: body.model, tools, messages, body };
}

/** Copilot's requests name no session, so a conversation is known by its last reply. */
function continues({ last }, request: Request) {
  const { callIds, text } = request.messages.findLast((message) => message.fromModel);
  if (callIds.length) return last?.calls?.some((call) => callIds.includes(call.id));
  return last?.text?.trim() === text.trim();
}

function refuse(response: ServerResponse, { status, message }) {
  const body = { type: "error", error: { type: "invalid_request_error", message } };
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
