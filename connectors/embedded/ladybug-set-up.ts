import { GRAPH_FORMAT } from '../../schemas/graph.js';
import { formatOf, MARK_ENDED, READ_FORMAT, UNJOINED, UNRELATE_REJECTED } from '../cypher/format.js';
import { createIdentity } from '../cypher/identity.js';
import { completeFormat1 } from '../cypher/migration.js';
import type { CypherStore } from '../cypher/store.js';
import type { LadybugFile } from './ladybug-file.js';
import { FIRST_TABLES, TABLES } from './ladybug-schema.js';

const FROM_FORMAT_1 = [
  ...['arrival STRING', 'snapshot BOOLEAN', 'otherLanguage STRING', 'generation INT64 DEFAULT 0'].map(
    (column) => `ALTER TABLE Page ADD IF NOT EXISTS ${column}`,
  ),
  ...['graphId STRING', 'logId STRING', 'knowledgeBase STRING', 'generation INT64', 'built INT64'].map(
    (column) => `ALTER TABLE Meta ADD IF NOT EXISTS ${column}`,
  ),
  'ALTER TABLE Fact ADD IF NOT EXISTS overturnedAt STRING',
  'ALTER TABLE Entity ADD IF NOT EXISTS words STRING',
  ...['Fact', 'Evidence'].map(
    (table) => `ALTER TABLE ${table} ADD IF NOT EXISTS inferred BOOLEAN DEFAULT false`,
  ),
  ...['name STRING', 'kind STRING', 'aliases STRING[]', 'canonical STRING', 'joined BOOLEAN'].map(
    (column) => `ALTER TABLE Entity ADD IF NOT EXISTS ${column}`,
  ),
  `MATCH (n:Entity) SET ${UNJOINED}`,
  ...['addedTimestamp', 'removedTimestamp'].map(
    (column) => `ALTER TABLE Evidence ADD IF NOT EXISTS ${column} STRING`,
  ),
  ...['Fact', 'Evidence'].map((table) => `ALTER TABLE ${table} ADD IF NOT EXISTS writtenOn STRING`),
  'ALTER TABLE Fact ADD IF NOT EXISTS ended BOOLEAN DEFAULT false',
  MARK_ENDED,
  UNRELATE_REJECTED,
];

/** Makes a new database's tables, or migrates its graph. Each step is safe to repeat. */
export async function setUp(store: CypherStore, file: LadybugFile): Promise<void> {
  await file.connection.runAll(FIRST_TABLES);
  const format = formatOf(await file.connection.run(READ_FORMAT), file.path);
  if (format === GRAPH_FORMAT) return;
  // A set-up of format 1 that was cut short has its tables too.
  const statements = [...TABLES, ...FROM_FORMAT_1];
  if (format === 1) {
    await file.atOnce(statements);
    await completeFormat1(store);
  } else await file.connection.runAll(statements);
  await store.write(createIdentity);
  // The format must be in LadybugDB before any page is, and a statement brings it there.
  await store.read((tx) => tx.run(READ_FORMAT));
}
