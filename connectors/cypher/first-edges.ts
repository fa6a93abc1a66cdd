import { notRejected } from '../../src/graph/browse/not-rejected.js';
import { writeDirectEdges, type Restated } from './direct-edges.js';
import { READ_ENDS } from './facts.js';
import type { CypherStore, Transaction } from './store.js';

const BATCH = 2000;
const STANDING = `MATCH (f:Fact) WHERE f.id > $after AND f.status = 'active' AND ${notRejected('f')}
  RETURN f.id AS id, f.label AS label ORDER BY id LIMIT ${BATCH}`;

async function addAfter(tx: Transaction, after: string): Promise<string | undefined> {
  const facts = await tx.run<{ id: string; label: string }>(STANDING, { after });
  const labels = new Map(facts.map(({ id, label }) => [id, label]));
  const relations = await tx.each<Restated>(READ_ENDS, facts);
  await writeDirectEdges(
    tx,
    relations.map((one) => ({ ...one, is: labels.get(one.id) })),
  );
  return facts.at(-1)?.id;
}

/** Format 1 had no typed edges. It is safe to repeat. */
export async function addDirectEdges(store: CypherStore): Promise<void> {
  for (let last: string | undefined = ''; last !== undefined;) {
    const after: string = last;
    last = await store.write((tx) => addAfter(tx, after));
  }
}
