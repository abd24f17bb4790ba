// Which run a moment of a chat belongs to. A session may hold several runs and much else, and nothing counts twice.

/** A time at which the session ran a command for a run. */
export interface Touch {
  run: string;
  at: number;
}

/**
 * A run has whole turns: from the prompt in which the session first worked on it, to the next prompt after its end.
 * Where runs overlap, a moment belongs to the one last worked on. `ends` lacks the runs that are open.
 */
export function ownerFinder(
  touches: readonly Touch[],
  prompts: readonly number[],
  ends: ReadonlyMap<string, number>,
): (at: number) => string | undefined {
  const windows = [...new Set(touches.map(({ run }) => run))].map((run) => {
    const times = touches.filter((touch) => touch.run === run).map(({ at }) => at);
    const last = Math.max(times.at(-1) ?? 0, ends.get(run) ?? Number.POSITIVE_INFINITY);
    const from = prompts.findLast((prompt) => prompt <= (times[0] ?? 0)) ?? 0;
    return { run, from, until: prompts.find((prompt) => prompt > last) ?? Number.POSITIVE_INFINITY };
  });
  return (at) => {
    const runs = windows.filter(({ from, until }) => from <= at && at < until).map(({ run }) => run);
    if (runs.length < 2) return runs[0];
    const turn = prompts.findLast((prompt) => prompt <= at) ?? 0;
    const next = prompts.find((prompt) => prompt > at) ?? Number.POSITIVE_INFINITY;
    const own = touches.filter(({ run }) => runs.includes(run));
    const before = own.findLast((touch) => touch.at <= at);
    // The start of a turn leads up to the first thing done in it.
    const first = own.find((touch) => touch.at > at && touch.at < next);
    return ((before && before.at >= turn ? before : first) ?? before)?.run ?? runs[0];
  };
}
