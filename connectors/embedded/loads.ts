import type { NodeLabel } from '../../schemas/graph.js';
import { groupBy, sum } from '../../src/core/lists.js';
import { directLink } from '../cypher/links.js';
import type { TripleEdges } from '../cypher/store.js';
import type { LadybugConnection } from './ladybug-connection.js';
import type { Load } from './ladybug-file.js';
import { MARK } from './ladybug-schema.js';
import type { Node, PendingChanges } from './pending-changes.js';

/** These are read all the time, and are few. So they may go ahead of the rest, and must be safe to repeat. */
export const AHEAD: NodeLabel[] = ['Page', 'Meta'];

/** How many values the pending changes set in stored rows. */
export function valuesIn({ nodes, edges }: PendingChanges): number {
  let values = 0;
  for (const { patches } of [...nodes.values(), ...edges.values()])
    for (const patch of patches.values()) values += Object.keys(patch).length - 1;
  return values;
}

/** The pending nodes of these labels. */
export function nodesLoad(connection: LadybugConnection, pending: PendingChanges, labels: NodeLabel[]): Load {
  const tables = labels.map((label) => {
    const { created, patches, dropped } = pending.nodesOf(label);
    const ahead = AHEAD.includes(label) ? connection.nodes(label, [...created.keys()]) : [];
    const stored = new Set(ahead.map(({ id }) => id));
    const nodes = groupBy(created.values(), ({ id }) => stored.has(id));
    const updated: Node[] = [...patches.values(), ...(nodes.get(true) ?? [])];
    return { label, dropped, updated, inserted: nodes.get(false) ?? [] };
  });
  return {
    size: { rows: sum(tables.map(({ inserted }) => inserted.length)), values: 0, types: [] },
    async change(rows) {
      for (const { label, dropped, updated } of tables) {
        await rows.deleteNodes(label, dropped);
        await rows.updateNodes(label, updated);
      }
    },
    async insert(inserter) {
      for (const { label, inserted } of tables) await inserter.insertNodes(label, inserted);
    },
  };
}

/** All but the typed edges. The mark `next` comes with the new rows, and the marks before `base` go. */
export function wholeLoad(
  connection: LadybugConnection,
  pending: PendingChanges,
  { base, next }: Record<'base' | 'next', string>,
): Load {
  const nodes = nodesLoad(connection, pending, [...pending.nodes.keys()]);
  const links = [...pending.edges.values()];
  const rows = nodes.size.rows + sum(links.map(({ added }) => added.length));
  return {
    size: { rows, values: valuesIn(pending), types: [] },
    async change(writer) {
      for (const { link, removed, patches } of links) {
        await writer.deleteEdges(link, removed.values());
        await writer.updateEdges(link, patches.values());
      }
      await nodes.change(writer);
      await writer.deleteNodes(
        MARK,
        connection.marks().filter((mark) => mark !== base),
      );
    },
    async insert(inserter) {
      await nodes.insert(inserter);
      for (const { link, added } of links) await inserter.insertEdges(link, added);
      await inserter.insertNodes(MARK, [{ id: next }]);
    },
  };
}

export function triplesLoad(triples: TripleEdges[]): Load {
  const byType = groupBy(triples, ({ type }) => type);
  return {
    size: { rows: triples.length, values: 0, types: [...byType.keys()] },
    async change(rows) {
      for (const [type, some] of byType)
        await rows.deleteEdges(
          directLink(type),
          some.filter(({ replaces }) => replaces),
        );
    },
    async insert(inserter) {
      for (const [type, some] of byType)
        await inserter.insertEdges(
          directLink(type),
          some.flatMap(({ from, to, edges }) => edges.map((edge) => ({ from, to, ...edge }))),
        );
    },
  };
}
