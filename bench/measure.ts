import { project } from "../tests/support/project.js";

export type Project = ReturnType<typeof project>;

/** Lends the tests' scratch repository to one piece of work. */
export function inProject<T>(files: Record<string, string>, work: (repo: Project) => T): T {
  const cleanUps: (() => void)[] = [];
  try {
    return work(project({ after: (cleanUp: () => void) => cleanUps.push(cleanUp) }, files));
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
  }
}

export async function withCleanUp<T>(work: (t: object) => T | Promise<T>): Promise<T> {
  const cleanUps: (() => void)[] = [];
  // What a failure leaves stays, to be looked at.
  const result = await work({ after: (cleanUp: () => void) => cleanUps.push(cleanUp) });
  for (const cleanUp of cleanUps) cleanUp();
  return result;
}

export function timed(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** The median of paired runs, so that a busy moment slows both sides. `prepare` is not timed. */
export function ratio(
  rounds: number,
  ours: () => unknown,
  baseline: () => unknown,
  prepare = (): unknown => 0,
): number {
  return median(
    Array.from({ length: rounds }, () => {
      prepare();
      return timed(ours) / timed(baseline);
    }),
  );
}

export function median(values: readonly number[]): number {
  return [...values].sort((one, other) => one - other)[Math.floor(values.length / 2)] ?? Number.NaN;
}

/** git rehashes a file that is as new as its index, which a checkout under a second old would overstate. */
export function settle(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
}

export function printTable(title: string, [head = [], ...rows]: string[][]): void {
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  console.log(["", title, "", line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n"));
}
