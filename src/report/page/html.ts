// Every value that goes into the page is escaped, unless this same tag made it.
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

export class Html {
  constructor(readonly markup: string) {}
}

type Value = Html | string | number | false | undefined | readonly Value[];

function render(value: Value): string {
  if (value instanceof Html) return value.markup;
  if (Array.isArray(value)) return value.map(render).join("");
  return value === false || value === undefined
    ? ""
    : String(value).replace(/[&<>"']/g, (char) => ENTITIES[char] ?? "");
}

export function html(parts: TemplateStringsArray, ...values: Value[]): Html {
  return new Html(parts.reduce((markup, part, at) => markup + render(values[at - 1]) + part));
}

export function percent(part: number, whole: number): string {
  return `${((100 * part) / (whole || 1)).toFixed(2)}%`;
}

/** The class that colours a verdict or a status. */
export function toneOf(status = ""): string {
  if (/^(?:pass|done|merged|ran|ok|reviewed)/.test(status)) return "good";
  if (/^(?:fail|error|not-done|escalated|skipped|conflict)|cut off/.test(status)) return "bad";
  return /^(?:held|unjudged|unverified)/.test(status) ? "warn" : "idle";
}
