import { randomUUID } from 'node:crypto';
import { GRAPH_FORMAT, GraphIdentity, type NodeOf } from '../../schemas/graph.js';
import { same } from '../../src/graph/changes.js';
import { UsageError } from '../../src/core/ports/errors.js';
import type { GraphState } from '../../src/core/ports/graph.js';
import type { CypherStore, NodeReader, ReadTransaction, Transaction } from './store.js';

const META = { id: 'factstream' };
export const ANY_PAGE = 'MATCH (p:Page) RETURN p.id AS id LIMIT 1';
/** Neo4j takes the order from its index only if both of that index's properties are named. */
const NEWEST_EPOCH = `MATCH (p:Page) WHERE p.deleted = false AND p.epoch > 0
  RETURN p.deleted AS deleted, p.epoch AS epoch, p.generation AS generation ORDER BY deleted DESC, epoch DESC LIMIT 1`;

/** The last step of setting a store up or migrating it, so that one which was interrupted is repeated. */
export async function createIdentity(tx: Transaction): Promise<void> {
  const meta = {
    ...META,
    format: GRAPH_FORMAT,
    graphId: randomUUID(),
    logId: null,
    knowledgeBase: null,
    generation: 0,
    built: 0,
  };
  const [found] = await tx.claim('Meta', [meta]);
  if (found && found.format < GRAPH_FORMAT) await tx.update('Meta', [meta]);
}

const identityOf = ([meta]: NodeOf<'Meta'>[]): GraphIdentity | undefined => meta && GraphIdentity.parse(meta);

/** A worker that is `bound` to an identity must not go on once the graph has another. */
function checked(found: GraphIdentity | undefined, bound: GraphIdentity | undefined): GraphIdentity {
  if (!found || (bound && found.graphId !== bound.graphId))
    throw new UsageError('The graph was deleted or replaced while it was open: start again');
  if (bound && found.logId !== bound.logId)
    throw new UsageError('Another deployment has taken the graph over: give this one a graph of its own');
  if (bound && found.generation !== bound.generation)
    throw new UsageError(
      'Another worker has given the graph other settings: start this one again with the same --wikidata',
    );
  return found;
}

export async function readIdentity(tx: NodeReader, bound?: GraphIdentity): Promise<GraphIdentity> {
  return checked(identityOf(await tx.read('Meta', [META.id])), bound);
}

export async function readState(tx: ReadTransaction): Promise<GraphState> {
  const identity = await readIdentity(tx);
  const [newest] = await tx.run<{ epoch: number; generation: number }>(NEWEST_EPOCH);
  const epoch = newest?.generation === identity.generation ? newest.epoch : 0;
  return { identity, isEmpty: !(await tx.run(ANY_PAGE)).length, epoch };
}

export async function replaceIdentity(
  tx: Transaction,
  before: GraphIdentity,
  after: GraphIdentity,
): Promise<boolean> {
  if (!same(identityOf(await tx.lock('Meta', [META.id])), before)) return false;
  if (!same(before, after)) await tx.update('Meta', [{ ...META, ...after }]);
  return true;
}

export async function markBuilt(tx: Transaction, built: number, bound?: GraphIdentity): Promise<void> {
  const found = identityOf(await tx.lock('Meta', [META.id]));
  if (checked(found, bound).built < built) await tx.update('Meta', [{ ...META, built }]);
}

/** A graph whose pages have lost their prose can't be refreshed, so it counts as another, which the log fills again. */
export async function disownWithoutProse(store: CypherStore): Promise<void> {
  const pages = await store.read((tx) =>
    tx.run('MATCH (p:Page) WHERE p.deleted = false RETURN p.id AS id LIMIT 1'),
  );
  if (pages.length) await store.write((tx) => tx.update('Meta', [{ ...META, graphId: randomUUID() }]));
}
