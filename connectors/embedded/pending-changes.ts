import type { NodeLabel } from '../../schemas/graph.js';
import { LINKS, type Edge, type Link } from '../cypher/links.js';
import type { Row, TripleEdges } from '../cypher/store.js';

export type Node = Row & { id: string };
export type EdgeChange = Row & Pick<Edge, 'from'>;

/** One call of a `Transaction` that changes the graph, as the journal keeps it. */
export type Change =
  | [kind: 'create' | 'update', label: NodeLabel, nodes: Node[]]
  | [kind: 'drop', label: NodeLabel, ids: string[]]
  | [kind: 'link', link: string, edges: Edge[]]
  | [kind: 'relink' | 'unlink', link: string, edges: EdgeChange[]]
  | [kind: 'triples', triples: TripleEdges[]];

export const linkName = ({ type, to }: Link): string => `${type} ${to}`;

/** Those of one label. A node that was dropped and then created again is in both. */
export class PendingNodes {
  readonly created = new Map<string, Node>();
  /** Of stored nodes. */
  readonly patches = new Map<string, Node>();
  readonly dropped = new Set<string>();

  /** Whether LadybugDB has nothing of the node, or of its edges, that still holds. */
  hides(id: string): boolean {
    return this.created.has(id) || this.dropped.has(id);
  }

  /** A stored node as it is now. */
  patched<Stored extends { id: string }>(node: Stored): Stored {
    const patch = this.patches.get(node.id);
    return patch ? { ...node, ...patch } : node;
  }

  update(patch: Node): void {
    const nodes = this.created.has(patch.id) ? this.created : this.patches;
    nodes.set(patch.id, { ...nodes.get(patch.id), ...patch });
  }

  drop(id: string): void {
    if (!this.created.delete(id)) this.dropped.add(id);
    this.patches.delete(id);
  }
}

/** Those of one link. */
export class PendingEdges {
  /** Of stored edges, by key. */
  readonly patches = new Map<string, EdgeChange>();
  readonly removed = new Map<string, EdgeChange>();
  readonly #added = new Set<Edge>();
  /** Each is made when it is first asked for, which for new pages is seldom. */
  readonly #byEnd: Partial<Record<'from' | 'to', Map<string, Edge[]>>> = {};

  constructor(readonly link: Link) {}

  get added(): Edge[] {
    return [...this.#added];
  }

  addedAt(end: 'from' | 'to', id: string): Edge[] {
    if (!this.#byEnd[end]) {
      this.#byEnd[end] = new Map();
      for (const edge of this.#added) this.#index(end, edge);
    }
    return this.#byEnd[end].get(id)?.filter((edge) => this.#added.has(edge)) ?? [];
  }

  /** A stored edge as it is now, if it still is. */
  patched(edge: Row): Row | undefined {
    const key = this.#keyOf(edge);
    return this.removed.has(key) ? undefined : { ...edge, ...this.patches.get(key) };
  }

  add(edge: Edge): void {
    this.#added.add(edge);
    this.#index('from', edge);
    this.#index('to', edge);
  }

  update(change: EdgeChange): void {
    const added = this.#takeAdded(change);
    for (const edge of added) this.add({ ...edge, ...change });
    if (!added.length) this.patches.set(this.#keyOf(change), change);
  }

  remove(change: EdgeChange): void {
    if (this.#takeAdded(change).length) return;
    this.patches.delete(this.#keyOf(change));
    this.removed.set(this.#keyOf(change), change);
  }

  detach(end: 'from' | 'to', id: string): void {
    for (const edge of this.addedAt(end, id)) this.#added.delete(edge);
  }

  #takeAdded(change: EdgeChange): Edge[] {
    const edges = this.addedAt('from', change.from).filter((edge) =>
      this.link.key.every((name) => edge[name] === change[name]),
    );
    for (const edge of edges) this.#added.delete(edge);
    return edges;
  }

  #keyOf(edge: Row): string {
    return JSON.stringify(this.link.key.map((name) => edge[name]));
  }

  #index(end: 'from' | 'to', edge: Edge): void {
    const index = this.#byEnd[end];
    if (index && !index.get(edge[end])?.push(edge)) index.set(edge[end], [edge]);
  }
}

/** The net effect, in memory, of the changes that LadybugDB has yet to get. */
export class PendingChanges {
  readonly nodes = new Map<NodeLabel, PendingNodes>();
  readonly edges = new Map(LINKS.map((link) => [linkName(link), new PendingEdges(link)]));
  /** By id. */
  readonly triples = new Map<string, TripleEdges>();
  /** Stored nodes that were read, as LadybugDB has them, by label and id. */
  readonly seen = new Map<NodeLabel, Map<string, Node>>();

  nodesOf(label: NodeLabel): PendingNodes {
    return this.nodes.get(label) ?? this.nodes.set(label, new PendingNodes()).get(label)!;
  }

  edgesOf(link: Link): PendingEdges {
    return this.edges.get(linkName(link))!;
  }

  apply(change: Change): void {
    if (change[0] === 'triples') {
      for (const triple of change[1]) {
        const replaces = this.triples.get(triple.id)?.replaces ?? triple.replaces;
        this.triples.set(triple.id, { ...triple, replaces });
      }
      return;
    }
    const [kind, table, rows] = change;
    if (kind === 'create' || kind === 'update') {
      const nodes = this.nodesOf(table);
      for (const node of rows) {
        if (kind === 'create') nodes.created.set(node.id, node);
        else nodes.update(node);
      }
    } else if (kind === 'drop') {
      for (const id of rows) this.#drop(table, id);
    } else {
      const edges = this.edges.get(table)!;
      const method = ({ link: 'add', relink: 'update', unlink: 'remove' } as const)[kind];
      for (const edge of rows) edges[method](edge as Edge);
    }
  }

  #drop(label: NodeLabel, id: string): void {
    this.nodesOf(label).drop(id);
    for (const edges of this.edges.values())
      for (const end of ['from', 'to'] as const) if (edges.link[end] === label) edges.detach(end, id);
  }
}
