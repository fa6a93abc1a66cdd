import { GRAPH_FORMAT } from '../../schemas/graph.js';
import { formatOf, MARK_ENDED, READ_FORMAT, UNJOINED, UNRELATE_REJECTED } from '../cypher/format.js';
import { createIdentity } from '../cypher/identity.js';
import { completeFormat1 } from '../cypher/migration.js';
import type { Neo4jStore } from './neo4j-store.js';
import { LABELS, onOwnNodes, OWN_PREFIX } from './own-nodes.js';

/** For users' queries, which go by the model's labels. */
const LOOKED_UP = ['Fact', 'Entity', 'Page'];
/** Evidence is reached from its page, whose lock keeps it from being made twice. */
const UNIQUE = LABELS.filter((label) => label !== 'Evidence');
const INDEXES = {
  page_epoch: ['Page', 'n.deleted, n.epoch'],
  page_generation: ['Page', 'n.deleted, n.generation'],
  entity_canonical: ['Entity', 'n.canonical'],
  fact_confidence: ['Fact', 'n.confidence'],
  fact_overturned: ['Fact', 'n.overturnedAt'],
  evidence_added: ['Evidence', 'n.addedAt'],
  evidence_removed: ['Evidence', 'n.removedAt'],
} as const;

const having = (...properties: string[]): string =>
  properties.map((name) => `n.${name} IS NOT NULL`).join(' AND ');

/** Format 1 did not mark its nodes. A page is told by its properties, and all else hangs on one, in this order. */
const FORMAT_1_NODES = {
  Page: having('source', 'pageId', 'timestamp', 'revisionId', 'kind', 'epoch', 'deleted'),
  Prose: `${having('packed')} AND EXISTS { MATCH (p:Page) WHERE p.id = n.id }`,
  Evidence: `${having('factId', 'addedAt', 'addedBy')} AND EXISTS { MATCH (n)-[:ON_PAGE]->(:Page) }`,
  Fact: 'EXISTS { MATCH (n)<-[:SUPPORTS]-(e:Evidence) WHERE e.factId = n.id }',
  Entity: `${having('id')} AND EXISTS { MATCH (n)<-[:SUBJECT|VALUE|QUALIFIER]-(:Fact) }`,
  Literal: `${having('id', 'type', 'value')} AND EXISTS { MATCH (n)<-[:VALUE|QUALIFIER]-(:Fact) }`,
  Meta: "n.id = 'factstream'",
};

/** What those nodes lacked. */
const ADDED: Record<string, string> = {
  Page: 'n.generation = 0',
  Evidence: 'n.inferred = false',
  Fact: 'n.inferred = false, n.ended = false',
  Entity: UNJOINED,
};

async function markFormat1Nodes(store: Neo4jStore): Promise<void> {
  for (const [label, isOurs] of Object.entries(FORMAT_1_NODES)) {
    const own = `n:${OWN_PREFIX}${label}`;
    await store.administer(`MATCH (n:${label}) WHERE NOT ${own} AND ${onOwnNodes(isOurs)}
      CALL { WITH n SET ${[own, ADDED[label]].filter(Boolean).join(', ')} } IN TRANSACTIONS`);
  }
  await store.administer(onOwnNodes(UNRELATE_REJECTED));
  await store.administer(onOwnNodes(MARK_ENDED.replace(/SET .*/, 'CALL { WITH f $& } IN TRANSACTIONS')));
}

/** Without the constraints, two writers that `MERGE` one id would each create a node. */
async function createOwnSchema(store: Neo4jStore): Promise<void> {
  for (const label of UNIQUE)
    await store.administer(`CREATE CONSTRAINT factstream_${label.toLowerCase()}_id IF NOT EXISTS
      FOR (n:${OWN_PREFIX}${label}) REQUIRE n.id IS UNIQUE`);
  for (const [name, [label, properties]] of Object.entries(INDEXES))
    await store.administer(
      `CREATE INDEX factstream_${name} IF NOT EXISTS FOR (n:${OWN_PREFIX}${label}) ON (${properties})`,
    );
  await store.administer(
    `CREATE TEXT INDEX factstream_entity_words IF NOT EXISTS FOR (n:${OWN_PREFIX}Entity) ON (n.words)`,
  );
}

/** Those of the labels that no node of the user's has. The schema of any other is the user's to decide. */
async function oursAlone(store: Neo4jStore, labels: string[]): Promise<string[]> {
  const alone: string[] = [];
  for (const label of labels) {
    const others = `MATCH (n:${label}) WHERE NOT n:${OWN_PREFIX}${label} RETURN 1 LIMIT 1`;
    if (!(await store.administer(others)).length) alone.push(label);
  }
  return alone;
}

/** Format 1 constrained the model's labels, and so the user's nodes too. */
async function dropFormat1Constraints(store: Neo4jStore): Promise<void> {
  const labels = await oursAlone(store, LABELS);
  const constraints = await store.administer<{ name: string; label: string }>(
    `SHOW UNIQUE CONSTRAINTS YIELD name, labelsOrTypes, properties
     WHERE properties = ['id'] AND name = toLower(labelsOrTypes[0]) + '_id' RETURN name, labelsOrTypes[0] AS label`,
  );
  for (const { name } of constraints.filter(({ label }) => labels.includes(label)))
    await store.administer(`DROP CONSTRAINT ${name} IF EXISTS`);
}

async function createLookups(store: Neo4jStore): Promise<void> {
  const labels = await oursAlone(store, LOOKED_UP);
  if (labels.includes('Entity'))
    await store.administer(
      'CREATE INDEX factstream_canonical_lookup IF NOT EXISTS FOR (n:Entity) ON (n.canonical)',
    );
  for (const label of labels)
    await store.administer(
      `CREATE INDEX factstream_${label.toLowerCase()}_lookup IF NOT EXISTS FOR (n:${label}) ON (n.id)`,
    );
}

/** Sets a database up, or migrates its graph. Each step is safe to repeat, also beside another worker. */
export async function setUp(store: Neo4jStore, uri: string): Promise<void> {
  const format = formatOf(await store.administer(READ_FORMAT, 'READ'), uri);
  if (format === GRAPH_FORMAT) return;
  // Neo4j lists a node's labels in the order in which it met them, and queries take `labels(n)[0]` for its kind.
  await store.administer(`CREATE (n:${LABELS.join(':')}) DELETE n`);
  await createOwnSchema(store);
  if (format === 1) {
    await markFormat1Nodes(store);
    await dropFormat1Constraints(store);
    await completeFormat1(store);
  }
  await createLookups(store);
  await store.write(createIdentity);
}
