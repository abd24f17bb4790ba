import { groupBy } from "../../core/groups.js";
import type { Activity } from "../activity.js";
import { duration } from "../format.js";
import type { RunRecord } from "../gather.js";
import { type Html, html, percent, toneOf } from "./html.js";

const MOST_BARS = 3000;
const TICKS = [0, 0.25, 0.5, 0.75, 1];
const KEY = { build: "building", review: "reviewing", other: "other work", good: "passed", bad: "failed" };

function classOf({ kind, phase, status }: Activity): string {
  if (kind === "check") return `check ${toneOf(status)}`;
  return toneOf(status) === "bad" ? "bad" : phase === "build" || phase === "review" ? phase : "other";
}

/** A row for each lane and for each agent outside them. Turns are the wide bars, and checks the thin ones below. */
export function timeline({ activities, start, end }: RunRecord): Html {
  const timed = activities.filter((activity) => activity.end > activity.start);
  const bars = timed.slice(0, MOST_BARS);
  const from = Math.min(start, bars[0]?.start ?? start);
  // An open run may have stood idle for days.
  const length = (bars.length > 0 ? Math.max(...bars.map((bar) => bar.end)) : end) - from;
  const rows = [...groupBy(bars, ({ lane, agent }) => lane ?? agent ?? "run")].map(([name, own]) => {
    let attempt = 0;
    const marks = own.map((bar) => {
      const label = bar.kind === "step" ? bar.phase : bar.agent === "builder" ? `attempt ${++attempt}` : bar.name;
      const title = `${bar.kind === "check" ? `check: ${label}` : label}, ${duration(bar.end - bar.start)}`;
      const place = `left:${percent(bar.start - from, length)};width:${percent(bar.end - bar.start, length)}`;
      const isWide = bar.kind !== "check" && (bar.end - bar.start) / length > 0.05;
      return html`<span class="${classOf(bar)}" style="${place}" title="${title}">${isWide && label}</span>`;
    });
    return html`<div class="row"><span>${name}</span><div class="track">${marks}</div></div>`;
  });
  const ticks = TICKS.map((share) => html`<small>${duration(share * length)}</small>`);
  const key = Object.entries(KEY).map(([tone, label]) => html`<span class="key ${tone}"></span>${label}`);
  return html`${rows}<div class="row"><span></span><div class="axis">${ticks}</div></div>
    <p class="faint">Thin bars are checks.${key}${timed.length > MOST_BARS && ` Only the first ${MOST_BARS} are drawn.`}</p>`;
}
