import { pick } from 'es-toolkit/object/pick';
import type { DirectEdge, NodeLabel, NodeOf } from '../../schemas/graph.js';
import type { Patch } from '../../src/graph/changes.js';
import type { StoredEvidence } from '../../src/graph/page-draft.js';
import { columns } from '../cypher/fragments.js';
import { edgeField, edgePattern, type Edge, type Link } from '../cypher/links.js';
import type { PackedProse, Row, Transaction, Triple, TripleEdges } from '../cypher/store.js';
import type { LadybugConnection } from './ladybug-connection.js';
import { linkName, type Change, type EdgeChange, type Node, type PendingChanges } from './pending-changes.js';
import type { WaitingTriples } from './waiting-triples.js';

/** Of each label. Writes that change nothing bring no flush, which would forget them. */
const MOST_SEEN = 20_000;

/** It reads LadybugDB through the pending changes, and writes only to those. The one writer needs no locks. */
export class LadybugTransaction implements Transaction {
  readonly changes: Change[] = [];
  readonly prose: PackedProse[] = [];

  constructor(
    private readonly connection: LadybugConnection,
    private readonly pending: PendingChanges,
    private readonly triples: WaitingTriples,
  ) {}

  async read<Label extends NodeLabel>(label: Label, ids: Iterable<string>): Promise<NodeOf<Label>[]> {
    const [nodes, wanted] = [this.pending.nodesOf(label), [...new Set(ids)]];
    const seen = this.pending.seen.get(label) ?? new Map<string, Node>();
    this.pending.seen.set(label, seen);
    if (seen.size > MOST_SEEN) seen.clear();
    const unseen = wanted.filter((id) => !nodes.hides(id) && !seen.has(id));
    for (const node of this.connection.nodes(label, unseen)) seen.set(node.id, node);
    return wanted.flatMap((id) => {
      const stored = nodes.hides(id) ? undefined : seen.get(id);
      return stored ? nodes.patched(stored) : (nodes.created.get(id) ?? []);
    }) as NodeOf<Label>[];
  }

  lock<Label extends NodeLabel>(label: Label, ids: Iterable<string>): Promise<NodeOf<Label>[]> {
    return this.read(label, ids);
  }

  async claim<Label extends NodeLabel>(label: Label, nodes: NodeOf<Label>[]): Promise<NodeOf<Label>[]> {
    const stored = await this.read(
      label,
      nodes.map(({ id }) => id),
    );
    const found = new Set(stored.map(({ id }) => id));
    await this.create(
      label,
      nodes.filter(({ id }) => !found.has(id)),
    );
    return stored;
  }

  async create<Label extends NodeLabel>(label: Label, nodes: NodeOf<Label>[]): Promise<void> {
    this.#make(['create', label, nodes]);
  }

  async update<Label extends NodeLabel>(label: Label, patches: Patch<NodeOf<Label>>[]): Promise<void> {
    this.#make(['update', label, patches]);
  }

  async drop(label: NodeLabel, ids: string[]): Promise<void> {
    this.#make(['drop', label, ids]);
  }

  async edges<Found>(
    link: Link,
    end: 'from' | 'to',
    ids: Iterable<string>,
    fields: string[],
  ): Promise<Found[]> {
    const [edges, wanted] = [this.pending.edgesOf(link), [...new Set(ids)]];
    const read = [...new Set([...link.key, ...fields])].filter((name) => name !== end);
    const cypher = `MATCH ${edgePattern(link, end)} RETURN ${read.map((name) => `${edgeField(name)} AS \`${name}\``).join(', ')}`;
    return wanted.flatMap((id) => [
      ...this.#storedAt(link[end], id, cypher).flatMap((edge) => edges.patched({ ...edge, [end]: id }) ?? []),
      ...edges.addedAt(end, id),
    ]) as Found[];
  }

  async evidenceAt<Name extends keyof StoredEvidence>(
    link: Link,
    ids: string[],
    properties: readonly Name[],
  ): Promise<(Pick<StoredEvidence, Name | 'id'> & { to: string })[]> {
    const [nodes, edges] = [this.pending.nodesOf('Evidence'), this.pending.edgesOf(link)];
    const read = [...new Set<Name | 'id'>(['id', ...properties])];
    const cypher = `MATCH ${edgePattern(link, 'to')} RETURN ${columns('a', read)}`;
    return ids.flatMap((to) => {
      const stored = (this.#storedAt(link.to, to, cypher) as Node[]).filter(({ id }) => !nodes.hides(id));
      const all = [
        ...stored.map((node) => nodes.patched(node)),
        ...edges.addedAt('to', to).map(({ from }) => nodes.created.get(from)),
      ];
      return all.map((node) => Object.assign(pick(node as StoredEvidence, read), { to }));
    });
  }

  async unlinked(link: Link, ids: string[]): Promise<string[]> {
    const [sources, edges] = [this.pending.nodesOf(link.from), this.pending.edgesOf(link)];
    // A common entity has very many, and nearly always the first that is read still holds.
    const hasStored = (id: string, limit = 4): boolean => {
      const cypher = `MATCH ${edgePattern(link, 'to')} RETURN a.id AS id LIMIT ${limit}`;
      const found = this.#storedAt(link.to, id, cypher) as Node[];
      return (
        found.some((node) => !sources.hides(node.id)) || (found.length === limit && hasStored(id, 16 * limit))
      );
    };
    return ids.filter((id) => !edges.addedAt('to', id).length && !hasStored(id));
  }

  async link(link: Link, edges: Edge[]): Promise<void> {
    this.#make(['link', linkName(link), edges]);
  }

  async relink(link: Link, properties: string[], changes: EdgeChange[]): Promise<void> {
    this.#make([
      'relink',
      linkName(link),
      changes.map((one) => pick(one, ['from', ...link.key, ...properties]) as EdgeChange),
    ]);
  }

  async unlink(link: Link, edges: EdgeChange[]): Promise<void> {
    this.#make([
      'unlink',
      linkName(link),
      edges.map((one) => pick(one, ['from', ...link.key]) as EdgeChange),
    ]);
  }

  async directEdges(triples: Triple[]): Promise<DirectEdge[]> {
    const entities = this.pending.nodesOf('Entity');
    return triples.flatMap((triple) => {
      const pending = this.pending.triples.get(triple.id);
      if (pending) return pending.edges;
      if (entities.hides(triple.from) || entities.hides(triple.to)) return [];
      return this.triples.edgesOf(triple) ?? this.connection.directEdges(triple);
    });
  }

  async putDirectEdges(triples: TripleEdges[]): Promise<void> {
    this.#make(['triples', triples]);
  }

  async labelKinds(): Promise<void> {}

  async putProse(prose: PackedProse[]): Promise<void> {
    for (const one of prose) this.prose.push(one);
  }

  #storedAt(label: NodeLabel, id: string, cypher: string): Row[] {
    return this.pending.nodesOf(label).hides(id) ? [] : this.connection.rows(cypher, { id });
  }

  #make(change: Change): void {
    if (!(change.at(-1) as unknown[]).length) return;
    this.changes.push(change);
    this.pending.apply(change);
  }
}
