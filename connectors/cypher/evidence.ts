import { EvidenceNode } from '../../schemas/graph.js';
import { patchesOf, type NodeUpdate } from '../../src/graph/changes.js';
import type { Support } from '../../src/graph/fact-draft.js';
import type { DraftEvidence, PageDraft, StoredEvidence } from '../../src/graph/page-draft.js';
import { ON_PAGE, SUPPORTS, type Edge } from './links.js';
import type { Transaction } from './store.js';

const STORED = EvidenceNode.omit({ text: true, sentences: true }).keyof().options;
const SUPPORT = ['factId', 'live', 'confidence', 'inferred', 'violations', 'writtenOn'] as const;

const idsOf = (nodes: { id: string }[]): string[] => nodes.map(({ id }) => id);

/** Each with the page that it leads `to`. */
export function readEvidence(
  tx: Transaction,
  pages: { id: string }[],
): Promise<(StoredEvidence & { to: string })[]> {
  return tx.evidenceAt(ON_PAGE, idsOf(pages), STORED);
}

/** The evidence of these facts, from every page. */
export function readSupport(tx: Transaction, facts: { id: string }[]): Promise<Support[]> {
  return tx.evidenceAt(SUPPORTS, idsOf(facts), SUPPORT);
}

export async function writeEvidence(tx: Transaction, pages: PageDraft[]): Promise<void> {
  const gone = new Map(pages.flatMap(({ stored }) => stored.evidence).map((one) => [one.id, one]));
  const [added, onPages]: [EvidenceNode[], Edge[]] = [[], []];
  const kept: NodeUpdate<StoredEvidence, DraftEvidence>[] = [];
  for (const { node, evidence } of pages) {
    for (const after of evidence) {
      const before = gone.get(after.id);
      gone.delete(after.id);
      if (before) kept.push({ before, after });
      else {
        added.push(after as EvidenceNode);
        onPages.push({ from: after.id, to: node.id });
      }
    }
  }
  await tx.create('Evidence', added);
  await tx.link(ON_PAGE, onPages);
  await tx.link(
    SUPPORTS,
    added.map(({ id, factId }) => ({ from: id, to: factId })),
  );
  await tx.update('Evidence', patchesOf(kept));
  await tx.drop('Evidence', [...gone.keys()], 'is emptied');
}
