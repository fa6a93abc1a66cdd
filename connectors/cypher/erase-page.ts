import { at } from '../../src/core/lists.js';
import type { EraseResult, PageHead } from '../../src/core/ports/graph.js';
import { readIdentity } from './identity.js';
import { draftPages } from './pages.js';
import type { Transaction } from './store.js';
import { storeDrafts } from './write-pages.js';

export async function erasePage(tx: Transaction, { page, version }: PageHead): Promise<EraseResult> {
  const { generation } = await readIdentity(tx);
  const drafts = await draftPages(
    tx,
    [{ page, version: { ...version, kind: 'suppress' }, facts: [] }],
    generation,
  );
  const draft = at(drafts.pages, 0);
  const { facts } = await storeDrafts(tx, { ...drafts, steps: [...drafts.steps, draft.dropRetired()] });
  return {
    current: draft.node.kind === 'suppress',
    evidence: draft.stored.evidence.length - draft.evidence.length,
    facts: facts.dropped.length,
  };
}
