import { PageNode } from '../../schemas/graph.js';
import { dropRetired, untouched } from '../../src/graph/evidence-diff.js';
import { pageHead, pageNode } from '../../src/graph/page-nodes.js';
import { storableId, storableText } from '../../src/graph/storable.js';
import type { EraseResult, PageHead, PageWrite } from '../../src/ports/graph.js';
import { readEvidence } from './evidence.js';
import { readFacts } from './facts.js';
import { columns, names } from './fragments.js';
import type { Transaction } from './store.js';
import { settle, writePage } from './write-page.js';

const FIND = `MATCH (p:Page) WHERE p.id = $id OR p.title = $title RETURN ${columns('p', names(PageNode))} ORDER BY id`;

export async function findPages(tx: Transaction, name: string): Promise<PageHead[]> {
  return (await tx.run<PageNode>(FIND, { id: storableId(name), title: storableText(name) })).map(pageHead);
}

export async function erasePage(tx: Transaction, { page, version }: PageHead): Promise<EraseResult> {
  const write: PageWrite = { page, version: { ...version, kind: 'suppress' }, facts: [] };
  const { id } = pageNode(write);
  await tx.lock('Page', [id]);
  const before = await readEvidence(tx, id);
  const factIds = new Set(before.map(({ factId }) => factId));
  // All at once, or the second step below would take locks out of order.
  await tx.lock('Fact', factIds);

  await writePage(tx, write);
  const suppressed = await readEvidence(tx, id);
  const evidence = dropRetired(untouched(suppressed));
  await settle(tx, id, new Map(), suppressed, evidence);
  const [stored] = await tx.each<{ kind: string }>('MATCH (p:Page {id: $id}) RETURN p.kind AS kind', [
    { id },
  ]);
  return {
    current: stored?.kind === 'suppress',
    evidence: before.length - evidence.kept.length,
    facts: factIds.size - (await readFacts(tx, factIds)).length,
  };
}
