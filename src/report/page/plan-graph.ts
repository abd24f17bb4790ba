import { groupBy } from "../../core/groups.js";
import { oneLine } from "../../core/text.js";
import { type Html, html, toneOf } from "./html.js";

export interface PlanNode {
  id: string;
  title: string;
  status: string;
  dependsOn: readonly string[];
}

const [WIDTH, HEIGHT, GAP, DROP] = [96, 44, 10, 34];

/** The length of the longest chain that each lane waits for. A plan with a cycle still gets a picture. */
function depthsOf(nodes: readonly PlanNode[]): Map<string, number> {
  const depths = new Map<string, number>();
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const depthOf = (id: string): number => {
    if (!depths.has(id)) {
      depths.set(id, 0);
      depths.set(
        id,
        Math.max(-1, ...(byId.get(id)?.dependsOn ?? []).filter((other) => byId.has(other)).map(depthOf)) + 1,
      );
    }
    return depths.get(id) ?? 0;
  };
  for (const { id } of nodes) depthOf(id);
  return depths;
}

/** From the top down, which suits a phone. */
export function planGraph(nodes: readonly PlanNode[]): Html {
  const depths = depthsOf(nodes);
  const levels = [...groupBy(nodes, ({ id }) => depths.get(id) ?? 0)].sort(([one], [other]) => one - other);
  const width = Math.max(...levels.map(([, level]) => level.length)) * (WIDTH + GAP);
  const places = new Map(
    levels.flatMap(([, level], row) =>
      level.map(
        ({ id }, at) =>
          [id, { x: width / 2 + (at - (level.length - 1) / 2) * (WIDTH + GAP), y: 1 + row * (HEIGHT + DROP) }] as const,
      ),
    ),
  );
  const edges = nodes.flatMap(({ id, dependsOn }) =>
    dependsOn.map((other) => {
      const [from, to] = [places.get(other), places.get(id)];
      if (!from || !to) return false;
      const [top, middle] = [from.y + HEIGHT, to.y - DROP / 2];
      return html`<path d="M${from.x} ${top}C${from.x} ${middle} ${to.x} ${middle} ${to.x} ${to.y}"/>`;
    }),
  );
  const boxes = nodes.map(({ id, title, status }) => {
    const { x = 0, y = 0 } = places.get(id) ?? {};
    return html`<g class="${toneOf(status)}"><title>${id}: ${title}</title><rect x="${x - WIDTH / 2}" y="${y}" width="${WIDTH}" height="${HEIGHT}" rx="8"/>
      <text x="${x}" y="${y + 19}">${oneLine(id, 12)}</text><text x="${x}" y="${y + 35}">${oneLine(status, 15)}</text></g>`;
  });
  const height = levels.length * (HEIGHT + DROP) - DROP + 2;
  return html`<div class="scroll"><svg role="img" aria-label="Each lane below those that it waits for" width="${width}" height="${height}">${edges}${boxes}</svg></div>`;
}
