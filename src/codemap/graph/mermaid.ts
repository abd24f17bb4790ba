import type { Edge } from "./graph.js";
import type { Breach } from "./rules.js";

const MOST_FOLDERS = 24;

/** Folders are opened, the fullest first, for as long as the picture stays readable. */
function chooseFolders(files: readonly string[]): (path: string) => string {
  const opened = new Set([""]);
  const folderOf = (path: string): string => {
    let end = 0;
    while (opened.has(path.slice(0, end)) && path.includes("/", end)) end = path.indexOf("/", end) + 1;
    return path.slice(0, end);
  };
  const sizes = (): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const folder of files.map(folderOf)) counts.set(folder, (counts.get(folder) ?? 0) + 1);
    return counts;
  };
  for (;;) {
    const [fullest] = [...sizes()].filter(([folder]) => !opened.has(folder)).sort((one, other) => other[1] - one[1]);
    if (fullest === undefined) return folderOf;
    opened.add(fullest[0]);
    if (sizes().size <= MOST_FOLDERS || opened.size === 2) continue;
    opened.delete(fullest[0]);
    return folderOf;
  }
}

/** Inside quotes, Mermaid still reads markup, and entity codes are its only escape. */
function label(folder: string): string {
  return (folder.slice(0, -1) || ".").replace(/[^\p{L}\p{N} ./_-]/gu, (char) => `#${char.codePointAt(0)};`);
}

/** An arrow is labelled with its number of imports, and is red when one of them breaks a rule. */
export function drawFolders(files: readonly string[], edges: readonly Edge[], breaches: readonly Breach[]): string {
  const folderOf = chooseFolders(files);
  const ids = new Map<string, string>();
  const idOf = (path: string): string => {
    const folder = folderOf(path.replace(/^\.\//, ""));
    return ids.get(folder) ?? (ids.set(folder, `f${ids.size}`).get(folder) as string);
  };
  for (const path of files) idOf(path);
  const broken = new Set(breaches.map(({ from, through, to }) => `${from}\0${through?.[0] ?? to}`));
  const arrows = new Map<string, { imports: number; isRed: boolean }>();
  for (const { from, to } of edges.filter((edge) => idOf(edge.from) !== idOf(edge.to))) {
    const key = `${idOf(from)} ${idOf(to)}`;
    const { imports = 0, isRed = false } = arrows.get(key) ?? {};
    arrows.set(key, { imports: imports + 1, isRed: isRed || broken.has(`${from}\0${to}`) });
  }
  const red = [...arrows.values()].flatMap(({ isRed }, at) => (isRed ? at : []));
  return [
    "flowchart TD",
    ...Array.from(ids, ([folder, id]) => `${id}["${label(folder)}"]`),
    ...Array.from(arrows, ([key, { imports }]) => key.replace(" ", ` -->|${imports}| `)),
    ...(red.length > 0 ? [`linkStyle ${red.join(",")} stroke:#d33,stroke-width:2px`] : []),
  ].join("\n  ");
}
