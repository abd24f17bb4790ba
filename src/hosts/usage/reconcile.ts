// Calls say who used what and when. The host's totals add the cost, and requests that its transcript does not list.
import { type Call, type Checkpoint, MEASURES, sumUsage, tokensOf, type Usage } from "./session.js";

/** The thread of requests that the host made for itself, such as for a title or a summary. */
const HOST_THREAD = "host";

/** Whether it stands for what the host's totals hold beyond the calls that it lists. */
export function isUnlisted({ id }: Call): boolean {
  return id.startsWith("rest ");
}

function minus(usage: Usage, other: Usage = {}): Usage {
  const left = MEASURES.map((name) => [name, usage[name] && Math.max(0, (usage[name] ?? 0) - (other[name] ?? 0))]);
  return Object.fromEntries(left);
}

/** The totals run on across resumes, unless the host has lost them and begun again. */
function growth(now: Checkpoint["models"], before: Checkpoint["models"]): [string, Usage][] {
  const hasRunOn = Object.entries(before).every(([model, was]) => (now[model]?.input ?? 0) >= (was.input ?? 0));
  return Object.entries(now).map(([model, usage]) => [model, hasRunOn ? minus(usage, before[model]) : usage]);
}

/** The usual proportions of a price list. They only share out a cost that the host has stated. */
function weightOf({ input = 0, output = 0, cacheRead = 0, cacheWrite = 0 }: Usage): number {
  return input - 0.9 * cacheRead + 0.25 * cacheWrite + 5 * output;
}

function settle(calls: readonly Call[], total: Usage, rest: Omit<Call, keyof Usage>): Call[] {
  const unlisted = minus(total, sumUsage(calls));
  const all = tokensOf(unlisted) ? [...calls, { ...unlisted, ...rest }] : calls;
  const weight = all.reduce((sum, call) => sum + weightOf(call), 0) || 1;
  return all.map((call) => ({ ...call, dollars: total.dollars && (total.dollars * weightOf(call)) / weight }));
}

export function reconcile(calls: readonly Call[], checkpoints: readonly Checkpoint[], now: number): Call[] {
  let open = calls.toSorted((one, other) => one.at - other.at);
  let settled: Call[] = [];
  checkpoints.forEach(({ until, models }, index) => {
    const covered = open.filter(({ at }) => at < until);
    open = open.slice(covered.length);
    const grown = growth(models, checkpoints[index - 1]?.models ?? {});
    // The totals may call a model by another name than its replies do. Then only the sum can be compared.
    const namesAgree = covered.every(({ model }) => Object.hasOwn(models, model));
    const pools: [string, Usage][] = namesAgree
      ? grown
      : [[grown[0]?.[0] ?? "", sumUsage(grown.map(([, used]) => used))]];
    const at = covered.at(-1)?.at ?? Math.min(until - 1, now);
    for (const [model, total] of pools) {
      const own = namesAgree ? covered.filter((call) => call.model === model) : covered;
      const thread = calls.length > 0 ? HOST_THREAD : undefined;
      settled = settled.concat(settle(own, total, { id: `rest ${at} ${model}`, at, model, thread }));
    }
  });
  return settled.concat(open);
}
