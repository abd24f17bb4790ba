// A run as one trace. Tokens are on the spans of calls alone, so that a receiver which adds them up counts them once.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import type { IncomingMessage } from "node:http";
import { type Attributes, type Context, ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { type ReadableSpan, type SpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { errorCode, LhError } from "../core/errors.js";
import { withGenAiNames } from "../core/events.js";
import { digest } from "../core/hash.js";
import { oneLine } from "../core/text.js";
import { VERSION } from "../core/version.js";
import type { Activity } from "./activity.js";
import type { RunRecord } from "./gather.js";

const BATCH = 500;
const PATIENCE_MS = 5000;
const FAILED = /^(?:error|fail|unjudged|not-done|cut off)/;
const OPERATIONS = { agent: "invoke_agent", usage: "chat", check: "execute_tool", step: "execute_tool" } as const;

function endpointOf(given: string): string {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new LhError("usage", "--otlp needs an http or https address", "Give one such as http://localhost:4318");
  if (url.pathname === "/") url.pathname = "/v1/traces";
  return url.href;
}

function describe(activity: Activity): { name: string; attributes: Attributes } {
  const { kind, name, agent, model, session, lane, phase, input, output, cacheRead, cacheWrite, dollars } = activity;
  const operation = kind === "note" ? activity.operation : OPERATIONS[kind];
  const tool = kind === "check" ? "lh check" : kind === "step" ? `lh lane ${name.replace("lane ", "")}` : undefined;
  const attributes = withGenAiNames({ operation, agent, model, session, tool, input, output, cacheRead, cacheWrite });
  return {
    name: kind === "note" ? name : `${operation} ${tool ?? (kind === "usage" ? model : agent)}`,
    attributes: {
      ...attributes,
      "lh.lane": lane,
      "lh.phase": phase,
      "lh.cost_usd": dollars,
      "lh.status": activity.status,
    },
  };
}

/** The ids follow from the run, so that sending it again makes no second trace. */
function spansOf({ run, ledger, activities, start, end }: RunRecord): ReadableSpan[] {
  const spans: ReadableSpan[] = [];
  const keep: SpanProcessor = {
    onStart() {},
    onEnd: (span) => spans.push(span),
    forceFlush: async () => {},
    shutdown: async () => {},
  };
  let made = 0;
  const tracer = new TracerProvider({
    resource: resourceFromAttributes({ "service.name": "lean-harness", "service.version": VERSION }),
    spanProcessors: [keep],
    idGenerator: {
      generateTraceId: () => (digest(run.id) + digest(run.startedAt)).slice(0, 32),
      generateSpanId: () => digest(run.id, made++).slice(0, 16),
    },
  }).getTracer("lean-harness", VERSION);
  const add = (parent: Context, name: string, attributes: Attributes, from: number, to: number): Context => {
    const span = tracer.startSpan(oneLine(name), { attributes, startTime: new Date(from) }, parent);
    if (FAILED.test(String(attributes["lh.status"]))) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(new Date(to));
    return trace.setSpan(parent, span);
  };
  const bounds = (own: readonly Activity[], from: number, to: number): [number, number] => [
    Math.min(from, own[0]?.start ?? from),
    own.reduce((latest, activity) => Math.max(latest, activity.end), to),
  ];

  const status = ledger.findLast((fact) => fact.type === "end")?.outcome ?? "open";
  const about = {
    ...withGenAiNames({ operation: "invoke_workflow", workflow: run.id }),
    "lh.objective": oneLine(run.objective),
    "lh.status": status,
  };
  const root = add(ROOT_CONTEXT, `invoke_workflow ${run.id}`, about, ...bounds(activities, start, end));
  const lanes = new Map<string | undefined, Context>();
  for (const lane of new Set(activities.flatMap((activity) => activity.lane ?? []))) {
    const own = activities.filter((activity) => activity.lane === lane);
    lanes.set(lane, add(root, `lane ${lane}`, { "lh.lane": lane }, ...bounds(own, Number.POSITIVE_INFINITY, 0)));
  }
  const agents = new Map<string, Context>();
  for (const activity of activities) {
    const key = [activity.session, activity.agent, activity.lane].join();
    const { name, attributes } = describe(activity);
    const parent = (activity.kind === "usage" && agents.get(key)) || (lanes.get(activity.lane) ?? root);
    const context = add(parent, name, attributes, activity.start, activity.end);
    if (activity.kind === "agent") agents.set(key, context);
  }
  return spans;
}

const RESPONSES = "http.client.response.finish";

/** The library takes any 200 for success, such as a sign-in page, or a viewer's that answers every path. */
async function send(exporter: OTLPTraceExporter, spans: ReadableSpan[]): Promise<string | undefined> {
  let isPage = false;
  const listen = (message: unknown): void => {
    isPage = /^text\/html/i.test((message as { response: IncomingMessage }).response.headers["content-type"] ?? "");
  };
  subscribe(RESPONSES, listen);
  const { code, error } = await new Promise<{ code: number; error?: Error }>((done) => exporter.export(spans, done));
  unsubscribe(RESPONSES, listen);
  if (code === 0) return isPage ? "it answered with a web page" : undefined;
  return [...new Set([errorCode(error), ...(error?.message.split(" ") ?? [])])].join(" ");
}

/** OTEL_EXPORTER_OTLP_HEADERS and the library's other variables apply. */
export async function exportTrace(record: RunRecord, address: string): Promise<{ traceId?: string; spans: number }> {
  const exporter = new OTLPTraceExporter({ url: endpointOf(address), timeoutMillis: PATIENCE_MS });
  const spans = spansOf(record);
  for (let from = 0; from < spans.length; from += BATCH) {
    const cause = await send(exporter, spans.slice(from, from + BATCH));
    if (cause === undefined) continue;
    const hint = "See that it takes OTLP over HTTP with protobuf; put any headers in OTEL_EXPORTER_OTLP_HEADERS";
    throw new LhError("broken", `${new URL(address).host} did not take the trace: ${oneLine(cause)}`, hint);
  }
  return { traceId: spans[0]?.spanContext().traceId, spans: spans.length };
}
