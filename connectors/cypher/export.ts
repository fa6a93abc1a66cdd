import type { Fact } from '../../schemas/fact.js';
import { EntityNode } from '../../schemas/graph.js';
import { rebuildFacts, type EvidenceRow, type FactRow } from '../../src/graph/rebuild-facts.js';
import { readValues } from './fact-records.js';
import { columns, names } from './fragments.js';
import type { ReadTransaction } from './store.js';

/** Facts a batch. LadybugDB scans for each batch, so smaller ones cost time, and larger ones memory. */
export const EXPORT_BATCH = 2000;

export interface FactBatch {
  facts: Fact[];
  /** Where the next batch starts; absent after the last. */
  next?: string;
}

const FACTS = `MATCH (f:Fact) WHERE f.id > $after AND f.status = 'active'
  RETURN ${columns('f', ['id', 'property', 'label', 'wikidata', 'inferred', 'verdict', 'violations'])} ORDER BY id LIMIT ${EXPORT_BATCH}`;
const IN_RANGE = "f.id > $after AND f.id <= $last AND f.status = 'active'";
const SUBJECTS = `MATCH (f:Fact)-[:SUBJECT]->(t:Entity) WHERE ${IN_RANGE}
  RETURN f.id AS factId, ${columns('t', names(EntityNode))}`;
const EVIDENCE = `MATCH (f:Fact)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page) WHERE ${IN_RANGE} AND e.live
  RETURN ${columns('e', ['factId', 'text', 'sentences', 'marks', 'revisionId', 'url', 'confidence'])},
    ${columns('p', ['source', 'pageId', 'title'])}`;

/** The first active facts whose ids come after `after`. */
export async function readFactBatch(tx: ReadTransaction, after: string): Promise<FactBatch> {
  const facts = await tx.run<FactRow>(FACTS, { after });
  const last = facts.at(-1)?.id;
  if (last === undefined) return { facts: [] };
  const range = { after, last };
  const subjectRows = await tx.run<EntityNode & { factId: string }>(SUBJECTS, range);
  const subjects = subjectRows.map(({ factId, ...node }) => ({ factId, node }));
  const values = await readValues(
    (edge) => `MATCH (f:Fact)${edge} WHERE ${IN_RANGE}`,
    (cypher) => tx.run(cypher, range),
  );
  const evidence = await tx.run<EvidenceRow>(EVIDENCE, range);
  return {
    facts: rebuildFacts({ facts, subjects, ...values, evidence }),
    ...(facts.length === EXPORT_BATCH && { next: last }),
  };
}

/** No transaction stays open between batches, so a slow reader holds up no writer. */
export async function* streamFacts(
  batchAfter: (id: string) => Promise<FactBatch>,
  { rejected = false } = {},
): AsyncGenerator<Fact> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const batch: FactBatch = await batchAfter(after);
    yield* batch.facts.filter(({ verdict }) => rejected || verdict !== 'rejected');
    after = batch.next;
  }
}
