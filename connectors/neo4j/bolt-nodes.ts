import { NODES, type NodeLabel, type NodeOf } from '../../schemas/graph.js';
import { compareText } from '../../src/core/version.js';
import type { Patch } from '../../src/graph/changes.js';
import { assignments, names, propertyMap } from '../cypher/fragments.js';
import type { Held, NodeReader } from '../cypher/store.js';
import { byRef, dropOwnNodes } from './own-nodes.js';
import type { BoltStatements } from './statements.js';
import { listOf, recordOf, typedRow, withIds } from './values.js';

type Found = [ref: number, values: unknown[]];

interface Known {
  /** Neo4j's own id, by which it finds a node several times faster than by an index. */
  refs: Map<string, number>;
  /** Those that this transaction has locked or created, as they now are. No other can change them. */
  held: Map<string, { id: string }>;
  created: Set<string>;
}

const valuesOf = (label: NodeLabel): string => listOf('n', names(NODES[label]));

/** The nodes of one transaction. Each is looked up and locked only once. */
export class BoltNodes implements NodeReader {
  readonly #known = new Map<NodeLabel, Known>();

  constructor(protected readonly statements: BoltStatements) {}

  read<Label extends NodeLabel>(label: Label, ids: Iterable<string>): Promise<NodeOf<Label>[]> {
    return this.#find(label, ids, false);
  }

  lock<Label extends NodeLabel>(label: Label, ids: Iterable<string>): Promise<NodeOf<Label>[]> {
    return this.#find(label, ids, true);
  }

  async claim<Label extends NodeLabel>(label: Label, nodes: NodeOf<Label>[]): Promise<NodeOf<Label>[]> {
    const { refs, held, created } = this.known(label);
    const rest = names(NODES[label]).filter((name) => name !== 'id');
    // A node that is deleted while its lock is awaited takes no property, and raises no error. It is then made anew.
    const merge = `MERGE (n:${label} {id: $id}) ON CREATE SET n:${label}, n._lock = false, ${assignments('n', rest)}
      ON MATCH SET n._lock = true WITH row, n, n._lock AS existed WHERE existed IS NOT NULL REMOVE n._lock`;
    const fresh = new Map<string, NodeOf<Label>>();
    for (let wanted = nodes; (wanted = wanted.filter(({ id }) => !held.has(id))).length;) {
      const given = new Map(wanted.map((node) => [node.id, node]));
      const found = await this.statements.collect<[id: string, ref: number, values: unknown[] | null]>(
        merge,
        `[$id, id(n), CASE WHEN existed THEN ${valuesOf(label)} END]`,
        wanted.sort((a, b) => compareText(a.id, b.id)),
      );
      for (const [id, ref, values] of found) {
        refs.set(id, ref);
        held.set(id, values ? recordOf(names(NODES[label]), values) : given.get(id)!);
        if (!values) fresh.set(id, given.get(id)!);
      }
    }
    for (const id of fresh.keys()) created.add(id);
    return nodes.filter(({ id }) => !fresh.has(id)).map(({ id }) => held.get(id) as NodeOf<Label>);
  }

  async create<Label extends NodeLabel>(label: Label, nodes: NodeOf<Label>[]): Promise<void> {
    const { refs, held, created } = this.known(label);
    // Each locks its id in the constraint's index.
    const sorted = nodes.toSorted((a, b) => compareText(a.id, b.id));
    const create = `CREATE (n:${label} ${propertyMap(names(NODES[label]))})`;
    const made = await this.statements.collect<number>(create, 'id(n)', sorted);
    sorted.forEach((node, index) => {
      refs.set(node.id, made[index]!);
      held.set(node.id, node);
      created.add(node.id);
    });
  }

  async update<Label extends NodeLabel>(label: Label, patches: Patch<NodeOf<Label>>[]): Promise<void> {
    const { held } = this.known(label);
    const refs = await this.refs(
      label,
      patches.map(({ id }) => id),
    );
    for (const patch of patches)
      if (held.has(patch.id)) held.set(patch.id, { ...held.get(patch.id), ...patch });
    await this.statements.each(
      `${byRef('n')} SET n += $patch`,
      patches.map(({ id, ...patch }) => ({ n: refs.get(id), patch: typedRow(patch) })),
    );
  }

  async drop(label: NodeLabel, ids: string[], fate: Held): Promise<void> {
    const refs = await this.refs(label, ids);
    await dropOwnNodes(
      this.statements,
      label,
      ids.flatMap((id) => refs.get(id) ?? []),
      fate,
    );
    for (const id of ids)
      for (const known of Object.values(this.known(label)) as Set<string>[]) known.delete(id);
  }

  /** It has these nodes, if the graph does. Evidence has no index, and must have been read or created before. */
  protected async refs(label: NodeLabel, ids: string[]): Promise<Map<string, number>> {
    const { refs } = this.known(label);
    await this.read(
      label,
      ids.filter((id) => !refs.has(id)),
    );
    return refs;
  }

  protected known(label: NodeLabel): Known {
    const known = this.#known.get(label) ?? { refs: new Map(), held: new Map(), created: new Set() };
    this.#known.set(label, known);
    return known;
  }

  async #find<Label extends NodeLabel>(
    label: Label,
    ids: Iterable<string>,
    locks: boolean,
  ): Promise<NodeOf<Label>[]> {
    const [{ refs, held }, wanted] = [this.known(label), [...new Set(ids)]];
    const found = await this.statements.collect<Found>(
      `MATCH (n:${label} {id: $id}) ${locks ? 'SET n._lock = true WITH n WHERE n._lock REMOVE n._lock' : ''}`,
      `[id(n), ${valuesOf(label)}]`,
      withIds(wanted.filter((id) => !held.has(id)).sort()),
    );
    const [properties, read] = [names(NODES[label]), locks ? held : new Map<string, { id: string }>()];
    for (const [ref, values] of found) {
      const node = recordOf<{ id: string }>(properties, values);
      refs.set(node.id, ref);
      read.set(node.id, node);
    }
    return wanted.flatMap((id) => held.get(id) ?? read.get(id) ?? []) as NodeOf<Label>[];
  }
}
