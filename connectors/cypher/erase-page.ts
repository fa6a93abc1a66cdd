import { PageNode } from '../../schemas/graph.js';
import { pageHead } from '../../src/graph/page-nodes.js';
import { storableId, storableText } from '../../src/graph/storable.js';
import { at } from '../../src/lists.js';
import type { EraseResult, PageHead } from '../../src/ports/graph.js';
import { columns, names } from './fragments.js';
import { draftPages } from './pages.js';
import type { Transaction } from './store.js';
import { storeDrafts } from './write-pages.js';

const FIND = `MATCH (p:Page) WHERE p.id = $id OR p.title = $title RETURN ${columns('p', names(PageNode))} ORDER BY id`;

export async function findPages(tx: Transaction, name: string): Promise<PageHead[]> {
  return (await tx.run<PageNode>(FIND, { id: storableId(name), title: storableText(name) })).map(pageHead);
}

export async function erasePage(tx: Transaction, { page, version }: PageHead): Promise<EraseResult> {
  const { pages, steps } = await draftPages(tx, [
    { page, version: { ...version, kind: 'suppress' }, facts: [] },
  ]);
  const draft = at(pages, 0);
  const { facts } = await storeDrafts(tx, pages, [...steps, draft.dropRetired()]);
  return {
    current: draft.node.kind === 'suppress',
    evidence: draft.stored.evidence.length - draft.evidence.length,
    facts: facts.dropped.length,
  };
}
