// Walks with lists of their own and no recursion, as a chain of imports can be longer than the call stack.
export type Next = (node: string) => readonly string[];

interface Visit {
  node: string;
  order: number;
  lowest: number;
  followed: number;
  settled: boolean;
}

/** Tarjan's strongly connected components, of all that `starts` reach. Nodes that share a number lie on a cycle. */
export function components(starts: Iterable<string>, next: Next): Map<string, number> {
  const visits = new Map<string, Visit>();
  const numbers = new Map<string, number>();
  const open: Visit[] = [];
  const enter = (node: string): Visit => {
    const visit = { node, order: visits.size, lowest: visits.size, followed: 0, settled: false };
    visits.set(node, visit);
    open.push(visit);
    return visit;
  };
  for (const start of starts) {
    const path = visits.has(start) ? [] : [enter(start)];
    for (let visit = path.at(-1); visit !== undefined; visit = path.at(-1)) {
      const target = next(visit.node)[visit.followed++];
      if (target !== undefined) {
        const seen = visits.get(target);
        if (seen === undefined) path.push(enter(target));
        else if (!seen.settled) visit.lowest = Math.min(visit.lowest, seen.order);
        continue;
      }
      path.pop();
      const caller = path.at(-1);
      if (caller) caller.lowest = Math.min(caller.lowest, visit.lowest);
      if (visit.lowest < visit.order) continue;
      for (const member of open.splice(open.lastIndexOf(visit))) {
        member.settled = true;
        numbers.set(member.node, visit.order);
      }
    }
  }
  return numbers;
}

/** For every node that `starts` reach, the one before it on a shortest way there. A start has none. */
export function breadthFirst(starts: Iterable<string>, next: Next, goal?: string): Map<string, string | undefined> {
  const before = new Map<string, string | undefined>(Array.from(starts, (start) => [start, undefined]));
  for (const node of before.keys()) {
    if (goal !== undefined && before.has(goal)) break;
    for (const target of next(node)) if (!before.has(target)) before.set(target, node);
  }
  return before;
}

/** From `node` back to the start that reached it. */
export function wayBack(before: ReadonlyMap<string, string | undefined>, node: string): string[] {
  const way = [];
  for (let at: string | undefined = node; at !== undefined; at = before.get(at)) way.push(at);
  return way;
}
