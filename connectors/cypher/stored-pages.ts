import { PageNode } from '../../schemas/graph.js';
import { pageHead, storedPage } from '../../src/graph/page-nodes.js';
import { storableId, storableText } from '../../src/graph/storable.js';
import type { PageHead, StalePage, StoredPage } from '../../src/core/ports/graph.js';
import { columns, names } from './fragments.js';
import type { Statements, Transaction } from './store.js';

const RETURN_PAGE = `RETURN ${columns('p', names(PageNode))}`;
const BY_ID = `MATCH (p:Page {id: $id}) WHERE p.deleted = false ${RETURN_PAGE}`;
const BY_NAME = `MATCH (p:Page) WHERE p.id = $id OR p.title = $title ${RETURN_PAGE} ORDER BY id`;
const olderBy = (name: string): string =>
  `MATCH (p:Page) WHERE p.deleted = false AND p.${name} < $${name} ${RETURN_PAGE} LIMIT $limit`;

async function withProse(tx: Transaction, pages: PageNode[]): Promise<StoredPage[]> {
  const prose = await tx.readProse(pages);
  return pages.flatMap((page, index) => {
    const packed = prose[index];
    return packed === undefined ? [] : [storedPage(page, packed)];
  });
}

export async function readPages(tx: Transaction, ids: string[]): Promise<StoredPage[]> {
  const wanted = ids.map((id) => ({ id }));
  return withProse(tx, await tx.each<PageNode>(BY_ID, wanted));
}

export async function readStalePages(
  tx: Transaction,
  { epoch, generation }: Pick<PageNode, 'epoch' | 'generation'>,
  limit: number,
): Promise<StalePage[]> {
  // Apart, since no index serves both.
  const pages = [
    ...(await tx.run<PageNode>(olderBy('epoch'), { epoch, limit })),
    ...(generation ? await tx.run<PageNode>(olderBy('generation'), { generation, limit }) : []),
  ];
  const some = [...new Map(pages.map((page) => [page.id, page])).values()].slice(0, limit);
  const [earlier, current] = [
    await withProse(
      tx,
      some.filter((page) => page.generation < generation),
    ),
    await withProse(
      tx,
      some.filter((page) => page.generation >= generation),
    ),
  ];
  return [...earlier.map((page): StalePage => ({ ...page, needsLabels: true })), ...current];
}

export async function findPages(tx: Transaction, name: string): Promise<PageHead[]> {
  return (await tx.run<PageNode>(BY_NAME, { id: storableId(name), title: storableText(name) })).map(pageHead);
}

export function allPages(tx: Statements): Promise<PageNode[]> {
  return tx.run(`MATCH (p:Page) ${RETURN_PAGE}`);
}
