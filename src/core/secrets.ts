// The one scanner, for notes, logs, events and journals. Nothing in the text can switch it off.
import { once } from "./once.js";
import { findByRuleSet } from "./secrets/rule-set.js";
import { findByShape, type Secret } from "./secrets/shapes.js";

const SECRET_NAME = /(?:^|_)(?:TOKEN|SECRET|PASSWORD|API_KEY|ACCESS_KEY|PRIVATE_KEY)$/i;
// A shorter value is likely a placeholder such as "test", and masking that would garble ordinary text.
const SHORTEST_VALUE = 12;

/** Samples from manuals, and the login of a local service whose password is its user's name. */
const PUBLIC = /EXAMPLE(?:KEY)?$|^[\w+]+:\/\/(\w+):\1@/;

const secretVariables = once(() =>
  Object.keys(process.env)
    .filter((name) => SECRET_NAME.test(name))
    .map((name) => ({ name, value: process.env[name] ?? "" }))
    .filter(({ value }) => value.length >= SHORTEST_VALUE),
);

function findByValue(text: string): Secret[] {
  const found: Secret[] = [];
  for (const { name, value } of secretVariables()) {
    for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length))
      found.push({ kind: `value of ${name}`, start, end: start + value.length });
  }
  return found;
}

function findSecrets(text: string): Secret[] {
  if (text.length < SHORTEST_VALUE) return [];
  const shaped = [...findByShape(text), ...findByRuleSet(text)];
  return [...findByValue(text), ...shaped.filter(({ start, end }) => !PUBLIC.test(text.slice(start, end)))];
}

/** Only those of this process's variables, which unlike a shape can never be a test's made-up sample. */
export function ownSecretIn(text: string): string | undefined {
  return findByValue(text)[0]?.kind;
}

/** What kind of secret the text holds, if any. The answer never quotes it. */
export function secretIn(text: string): string | undefined {
  return findSecrets(text)[0]?.kind;
}

export function maskSecrets(text: string): string {
  let masked = "";
  let done = 0;
  for (const { start, end } of findSecrets(text).sort((one, other) => one.start - other.start)) {
    if (start >= done) masked += `${text.slice(done, start)}[secret]`;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

/** The same for every string in a JSON value, its keys included. */
export function maskSecretsIn<T>(value: T): T {
  if (typeof value === "string") return maskSecrets(value) as T;
  if (Array.isArray(value)) return value.map(maskSecretsIn) as T;
  if (typeof value !== "object" || value === null) return value;
  // A key such as "password" may be all that gives its value away.
  const entries = Object.entries(value).map(([key, inner]) => [
    maskSecrets(key),
    typeof inner === "string" && maskSecrets(inner) === inner && secretIn(`${key}="${inner}"`)
      ? "[secret]"
      : maskSecretsIn(inner),
  ]);
  return Object.fromEntries(entries);
}
