// PageRank in the graph of which file uses which, by its imports and by the names that it uses with none.
import { addTo } from "../../core/groups.js";
import { exactTerm } from "../../core/term-hash.js";
import { type Graph, type Link, openGraph } from "../graph/graph.js";
import { languageOf } from "../languages/all.js";
import { folderOf, upwardsFrom } from "../paths.js";
import type { Summary } from "../read/summary.js";
import type { Role } from "../roles.js";
import type { Survey } from "../survey.js";

export interface MappedFile {
  path: string;
  role: Role;
  summary?: Summary;
}

/** In the order of the files. */
export interface Importance {
  ranks: number[];
  /** Pairs such as `123:4`: four files use the name whose exact term is 123. */
  uses: string[];
}

interface GraphNode extends MappedFile {
  folder: string;
  family?: string;
  rank: number;
  inflow: number;
  edges: Map<GraphNode, number>;
  uses: Map<number, number>;
}

interface Directory {
  byPath: ReadonlyMap<string, GraphNode>;
  definers: ReadonlyMap<number, GraphNode[]>;
}

// Low, so that being used by many files counts for more than lying at the end of a long chain.
const DAMPING = 0.6;
const ROUNDS = 10;
/** A name that more files define says nothing about which of them is meant. */
const MOST_DEFINERS = 3;
/** What tests and samples use says less about the design than what the source uses. */
const VOTES: Record<Role, number> = { source: 1, types: 0.5, sample: 0.2, test: 0.2, text: 0, derived: 0 };
/** An alias that only a bundler's config explains. */
const ALIAS = /^[@~#$]\/|^~/;
const NOBODY: readonly GraphNode[] = [];

export function measureImportance(files: readonly MappedFile[], survey: Survey): Importance {
  const graph = openGraph(survey);
  const nodes = files.map(({ path, role, summary }): GraphNode => {
    const [folder, family] = [folderOf(path), languageOf(path)?.family];
    return { path, role, summary, folder, family, edges: new Map(), uses: new Map(), rank: VOTES[role], inflow: 0 };
  });
  const directory = { byPath: new Map(nodes.map((node) => [node.path, node])), definers: definersByName(nodes) };
  const [sources, targets, shares]: [GraphNode[], GraphNode[], number[]] = [[], [], []];
  for (const node of nodes.filter(({ role }) => VOTES[role] > 0)) {
    for (const link of graph.linksOf(node.path)) linkImport(node, link, graph, directory);
    linkReferences(node, directory);
    // The 1 keeps a file with a single import from handing over all its rank.
    let total = 1;
    for (const weight of node.edges.values()) total += Math.sqrt(weight);
    node.edges.forEach((weight, target) => {
      sources.push(node);
      targets.push(target);
      shares.push(Math.sqrt(weight) / total);
    });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (let at = 0; at < shares.length; at++) {
      (targets[at] as GraphNode).inflow += (sources[at] as GraphNode).rank * (shares[at] as number);
    }
    for (const node of nodes) {
      node.rank = VOTES[node.role] + DAMPING * node.inflow;
      node.inflow = 0;
    }
  }
  return {
    ranks: nodes.map(({ rank }) => Math.round(1000 * rank) / 1000),
    uses: nodes.map(({ uses }) => Array.from(uses, ([name, count]) => `${name}:${Math.ceil(count)}`).join(" ")),
  };
}

function definersByName(nodes: readonly GraphNode[]): Map<number, GraphNode[]> {
  const definers = new Map<number, GraphNode[]>();
  for (const node of nodes) {
    if (VOTES[node.role] >= VOTES.types) for (const name of node.summary?.exposed ?? []) addTo(definers, name, node);
  }
  return definers;
}

function linkImport(
  importer: GraphNode,
  { entry, targets }: Link,
  graph: Graph,
  { byPath, definers }: Directory,
): void {
  if (entry.isModule || (targets.length === 0 && !ALIAS.test(entry.specifier))) return;
  const weight = entry.typeOnly ? 0.5 : 1;
  const files: GraphNode[] = [];
  for (const { path } of targets) {
    for (const file of graph.filesOf(path)) if (byPath.has(file)) files.push(byPath.get(file) as GraphNode);
  }
  const only = files.length === 1 ? files[0] : undefined;
  let isPlaced = false;
  for (const name of entry.names.map(exactTerm)) {
    const all = definers.get(name) ?? NOBODY;
    let homes = only && all.includes(only) ? files : all.filter((home) => files.includes(home));
    // Through a barrel file or an alias, a name still leads to its definition.
    if (homes.length === 0 && !entry.specifier.endsWith("*"))
      homes = all.filter(({ family }) => family === importer.family);
    isPlaced = connect(importer, homes, weight, name) || isPlaced;
  }
  if (!isPlaced) connect(importer, files, weight);
}

function linkReferences(user: GraphNode, { definers }: Directory): void {
  const reachesFar = !languageOf(user.path)?.folderIsScope;
  for (const name of user.summary?.references ?? []) {
    const all = definers.get(name);
    if (all === undefined) continue;
    const kin = all.filter(({ family }) => family === user.family);
    // Of several, the one in the user's folder is meant, or else in the closest folder above it.
    const home = (reachesFar ? upwardsFrom(user.folder) : [user.folder]).find((one) =>
      kin.some(({ folder }) => folder === one),
    );
    connect(user, home === undefined && reachesFar ? kin : kin.filter(({ folder }) => folder === home), 1, name);
  }
}

/** Shares the weight among the files that may be meant, and says whether there were any. */
function connect(from: GraphNode, targets: readonly GraphNode[], weight: number, name?: number): boolean {
  if (targets.length > MOST_DEFINERS) return false;
  const share = weight / targets.length;
  for (const target of targets) {
    if (target === from) continue;
    from.edges.set(target, (from.edges.get(target) ?? 0) + share);
    if (name !== undefined) target.uses.set(name, (target.uses.get(name) ?? 0) + share);
  }
  return targets.length > 0;
}
