import { setImmediate } from 'node:timers/promises';
import type { Transaction as BoltTransaction } from 'neo4j-driver';
import { NODES, type NodeLabel } from '../../schemas/graph.js';
import { compareText } from '../../src/core/version.js';
import { assignments, columns, names, parameterNames } from '../cypher/fragments.js';
import type { Row, Statements, Transaction } from '../cypher/store.js';
import { kindLabeller } from './kind-labels.js';
import { nameIndex } from './name-index.js';
import { dropOwnNodes, onOwnNodes } from './own-nodes.js';
import { proseNodes } from './prose.js';
import { typedValue } from './values.js';

/** One statement for all the rows. They travel as lists, since a map repeats its keys in each. */
function unwound(cypher: string, parameters: object[]): [cypher: string, parameters: Row] {
  const used = parameterNames(cypher);
  const rows = parameters.map((row) => used.map((name) => typedValue(name, (row as Row)[name])));
  const body = cypher.replace(/\$(\w+)/g, (_, name: string) => `row[${used.indexOf(name)}]`);
  return [`UNWIND $rows AS row ${body}`, { rows }];
}

/** Runs `work` in an open transaction, and waits for all that it sent. */
export async function withStatements<T>(
  bolt: BoltTransaction,
  work: (tx: Transaction) => Promise<T>,
  constrained: ReadonlySet<string> = new Set(),
): Promise<T> {
  const sent: Promise<unknown>[] = [];
  // In order, since after a failure the driver refuses the rest with an error that hides the cause.
  const drain = async (): Promise<void> => {
    for (const statement of sent.splice(0)) await statement;
  };
  const send = async <Result>(cypher: string, parameters: Row): Promise<Result[]> =>
    (await bolt.run(onOwnNodes(cypher), parameters)).records.map((record) => record.toObject() as Result);

  const tx: Statements = {
    run: (cypher, parameters = {}) =>
      send(
        cypher,
        Object.fromEntries(
          parameterNames(cypher).map((name) => [name, typedValue(name, (parameters as Row)[name])]),
        ),
      ),
    async each<Result>(cypher: string, parameters: object[]) {
      if (parameters.length === 0) return [];
      const rows = send<Result>(...unwound(cypher, parameters));
      sent.push(rows);
      rows.catch(() => undefined);
      if (/\bRETURN\b/.test(cypher)) return drain().then(() => rows);
      // The server keeps the order, so it may run a write while the next is being encoded. `drain` throws its failure.
      await setImmediate();
      return [];
    },
    // A node that is deleted while its lock is awaited takes no property, and raises no error.
    lock: (label, ids, properties) =>
      tx.each(
        `MATCH (n:${label} {id: $id}) SET n._lock = true WITH n WHERE n._lock REMOVE n._lock RETURN ${columns('n', properties)}`,
        [...new Set(ids)].sort().map((id) => ({ id })),
      ),
    async claim<Node>(label: NodeLabel, nodes: { id: string }[], properties: string[]): Promise<Node[]> {
      const rest = names(NODES[label]).filter((name) => name !== 'id');
      const locked = await tx.each<Node & { id: string }>(
        `MERGE (n:${label} {id: $id}) ON CREATE SET n:${label}, ${assignments('n', rest)} ON MATCH SET n._lock = true
          WITH n WHERE n._lock REMOVE n._lock RETURN ${columns('n', properties)}`,
        nodes.toSorted((a, b) => compareText(a.id, b.id)),
      );
      const ids = new Set(locked.map(({ id }) => id));
      const deleted = await tx.each<{ id: string }>(
        `WITH $id AS id WHERE NOT EXISTS { MATCH (:${label} {id: id}) } RETURN id`,
        nodes.filter(({ id }) => !ids.has(id)),
      );
      if (!deleted.length) return locked;
      const again = nodes.filter(({ id }) => deleted.some((one) => one.id === id));
      return [...locked, ...(await tx.claim<Node>(label, again, properties))];
    },
  };
  const result = await work({
    ...tx,
    ...proseNodes(tx),
    ...nameIndex(tx),
    drop: (...nodes) => dropOwnNodes(tx, ...nodes),
    allowEdges: async () => undefined,
    labelKinds: kindLabeller(tx, constrained),
  });
  await drain();
  return result;
}
