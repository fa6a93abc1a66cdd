import { EvidenceNode } from '../../schemas/graph.js';
import type { EvidenceDiff, StoredEvidence } from '../../src/graph/evidence-diff.js';
import type { Support } from '../../src/graph/fact-diff.js';
import { assignments, columns, names, propertyMap } from './fragments.js';
import type { Transaction } from './store.js';

const STORED = names(
  EvidenceNode.omit({ text: true, sentences: true, marks: true, addedAt: true, addedBy: true }),
);
const BY_ID = 'MATCH (e:Evidence {id: $id})';

const READ = `MATCH (:Page {id: $id})<-[:ON_PAGE]-(e:Evidence) RETURN ${columns('e', STORED)}`;
const READ_SUPPORT = `MATCH (:Fact {id: $id})<-[:SUPPORTS]-(e:Evidence)
  RETURN ${columns('e', ['id', 'factId', 'live', 'confidence', 'violations'])}`;
const ADD = `MATCH (f:Fact {id: $factId}), (p:Page {id: $page})
  CREATE (f)<-[:SUPPORTS]-(:Evidence ${propertyMap(names(EvidenceNode))})-[:ON_PAGE]->(p)`;
const RENEW = `${BY_ID} SET ${assignments('e', ['revisionId', 'url', 'model', 'confidence', 'violations'])}`;
const RETIRE = `${BY_ID} SET ${assignments('e', ['live', 'removedAt', 'removedBy', 'removedReason'])}`;
const ERASE = `${BY_ID} SET e.text = '', e.sentences = [], e.marks = '[]', e.url = NULL`;
const DROP = `${BY_ID} DETACH DELETE e`;

export function readEvidence(tx: Transaction, pageId: string): Promise<StoredEvidence[]> {
  return tx.each(READ, [{ id: pageId }]);
}

/** The evidence of these facts, from every page. */
export function readSupport(tx: Transaction, facts: { id: string }[]): Promise<Support[]> {
  return tx.each(READ_SUPPORT, facts);
}

export async function writeEvidence(tx: Transaction, page: string, diff: EvidenceDiff): Promise<void> {
  const added = diff.added.map((node) => ({ ...node, page }));
  await tx.each(ADD, added);
  await tx.each(RENEW, diff.renewed);
  await tx.each(RETIRE, diff.retired);
  await tx.each(ERASE, diff.erased);
  await tx.each(DROP, diff.dropped);
}
