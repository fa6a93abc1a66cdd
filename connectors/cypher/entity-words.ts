import type { EntityNode } from '../../schemas/graph.js';
import { entityWords } from '../../src/graph/name-words.js';
import { update } from './fragments.js';
import type { CypherStore, Transaction } from './store.js';

const BATCH = 10_000;
const WITHOUT_WORDS = `MATCH (e:Entity) WHERE e.words IS NULL RETURN e.id AS id, e.label AS label LIMIT ${BATCH}`;

async function fillBatch(tx: Transaction): Promise<number> {
  const entities = await tx.run<Pick<EntityNode, 'id' | 'label'>>(WITHOUT_WORDS);
  await tx.each(
    update('Entity', ['words']),
    entities.map(({ id, label }) => ({ id, label, words: entityWords({ label, aliases: [] }) })),
  );
  return entities.length;
}

/** Format 1 had none. */
export async function fillEntityWords(store: CypherStore): Promise<void> {
  while ((await store.write(fillBatch)) === BATCH);
}
