import { EvidenceNode } from '../../schemas/graph.js';
import { changed, type NodeUpdate } from '../../src/graph/changes.js';
import type { Support } from '../../src/graph/fact-draft.js';
import type { DraftEvidence, PageDraft, StoredEvidence } from '../../src/graph/page-draft.js';
import { columns, names, propertyMap, update } from './fragments.js';
import type { Transaction } from './store.js';

const STORED = names(EvidenceNode.omit({ text: true, sentences: true }));
/** Properties that change together. LadybugDB pays for each that is set, changed or not. */
const CHANGING = [
  ['revisionId', 'url'],
  ['marks'],
  ['writtenOn'],
  ['model', 'confidence', 'inferred', 'violations'],
  ['live', 'removedAt', 'removedBy', 'removedTimestamp', 'removedReason'],
] as const;
/** Erased, or dropped and then added under the same id. */
const REWORD = update('Evidence', ['text', 'sentences', 'addedAt', 'addedBy', 'addedTimestamp']);

const READ = `MATCH (p:Page {id: $id})<-[:ON_PAGE]-(e:Evidence) RETURN p.id AS page, ${columns('e', STORED)}`;
const READ_SUPPORT = `MATCH (:Fact {id: $id})<-[:SUPPORTS]-(e:Evidence)
  RETURN ${columns('e', ['id', 'factId', 'live', 'confidence', 'inferred', 'violations', 'writtenOn'])}`;
const ADD = `MATCH (f:Fact {id: $factId}), (p:Page {id: $page})
  CREATE (f)<-[:SUPPORTS]-(:Evidence ${propertyMap(names(EvidenceNode))})-[:ON_PAGE]->(p)`;

export function readEvidence(
  tx: Transaction,
  pages: { id: string }[],
): Promise<(StoredEvidence & { page: string })[]> {
  return tx.each(READ, pages);
}

/** The evidence of these facts, from every page. */
export function readSupport(tx: Transaction, facts: { id: string }[]): Promise<Support[]> {
  return tx.each(READ_SUPPORT, facts);
}

export async function writeEvidence(tx: Transaction, pages: PageDraft[]): Promise<void> {
  const gone = new Map(pages.flatMap(({ stored }) => stored.evidence).map((one) => [one.id, one]));
  const added: object[] = [];
  const kept: NodeUpdate<StoredEvidence, DraftEvidence>[] = [];
  for (const { node, evidence } of pages) {
    for (const after of evidence) {
      const before = gone.get(after.id);
      gone.delete(after.id);
      if (before) kept.push({ before, after });
      else added.push({ ...after, page: node.id });
    }
  }
  await tx.each(ADD, added);
  for (const properties of CHANGING) await tx.each(update('Evidence', properties), changed(kept, properties));
  await tx.each(
    REWORD,
    kept.map(({ after }) => after).filter((evidence) => 'text' in evidence),
  );
  await tx.drop('Evidence', [...gone.keys()], 'is emptied');
}
