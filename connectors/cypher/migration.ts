import type { NodeLabel } from '../../schemas/graph.js';
import { entityWords } from '../../src/graph/name-words.js';
import { countFormat1, forgetCounts } from './counts.js';
import { writeDirectEdges } from './direct-edges.js';
import { relationsOf, restatedAs, stands } from './facts.js';
import type { CypherStore, Transaction } from './store.js';

const BATCH = 2000;

/** A transaction for each batch of the label's nodes. */
async function inBatches(
  store: CypherStore,
  label: NodeLabel,
  work: (tx: Transaction, ids: string[]) => Promise<void>,
): Promise<void> {
  const next = `MATCH (n:${label}) WHERE n.id > $after RETURN n.id AS id ORDER BY id LIMIT ${BATCH}`;
  for (let after: string | undefined = ''; after !== undefined;) {
    const parameters: object = { after };
    const ids = (await store.read((tx) => tx.run<{ id: string }>(next, parameters))).map(({ id }) => id);
    await store.write((tx) => work(tx, ids));
    after = ids.at(-1);
  }
}

async function addWords(tx: Transaction, ids: string[]): Promise<void> {
  const entities = (await tx.lock('Entity', ids)).filter(({ words }) => !words);
  await tx.update(
    'Entity',
    entities.map(({ id, label }) => ({ id, words: entityWords({ label, aliases: [] }) })),
  );
}

async function addDirectEdges(tx: Transaction, ids: string[]): Promise<void> {
  const relations = await relationsOf(tx, (await tx.lock('Fact', ids)).filter(stands));
  await writeDirectEdges(
    tx,
    relations.map((one) => restatedAs(one, undefined, one.label)),
  );
}

/** Works out what format 1 lacked: the entities' words, the typed edges and the counts. It is safe to repeat. */
export async function completeFormat1(store: CypherStore): Promise<void> {
  await inBatches(store, 'Entity', addWords);
  await inBatches(store, 'Fact', addDirectEdges);
  await countFormat1(store);
}

/** Works out the typed edges and the counts anew, for a graph that has no typed edge and no other writer. */
export async function rederive(store: CypherStore): Promise<void> {
  await store.write(forgetCounts);
  await completeFormat1(store);
}
