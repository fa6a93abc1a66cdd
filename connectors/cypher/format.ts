import { GRAPH_FORMAT } from '../../schemas/graph.js';
import { UsageError } from '../../src/ports/errors.js';
import type { CypherStore } from './store.js';

/** Whether the store holds a graph that is fully set up. One of a newer format is refused. */
export async function hasGraph(store: CypherStore, where: string): Promise<boolean> {
  const [meta] = await store.read((tx) =>
    tx.run<{ format: number }>("MATCH (m:Meta {id: 'factstream'}) RETURN m.format AS format"),
  );
  if (meta && meta.format > GRAPH_FORMAT) {
    throw new UsageError(`the graph in ${where} was written by a newer factstream: upgrade to open it`);
  }
  return meta !== undefined;
}

/** The last step of setting a store up, so that an interrupted set-up is repeated. */
export async function markFormat(store: CypherStore): Promise<void> {
  await store.write((tx) =>
    tx.run(`MERGE (m:Meta {id: 'factstream'}) ON CREATE SET m.format = ${GRAPH_FORMAT}`),
  );
}
