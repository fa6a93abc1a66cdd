import { PageNode } from '../../schemas/graph.js';
import { pageHead, storedPage } from '../../src/graph/page-nodes.js';
import { storableId, storableText } from '../../src/graph/storable.js';
import type { PageHead, StalePage, StoredPage } from '../../src/core/ports/graph.js';
import { columns, names } from './fragments.js';
import type { ReadTransaction } from './store.js';

const RETURN_PAGE = `RETURN ${columns('p', names(PageNode))}`;
export const ALL_PAGES = `MATCH (p:Page) ${RETURN_PAGE}`;
const BY_NAME = `MATCH (p:Page) WHERE p.id = $id OR p.title = $title ${RETURN_PAGE} ORDER BY id`;
const olderBy = (name: string): string =>
  `MATCH (p:Page) WHERE p.deleted = false AND p.${name} < $${name} ${RETURN_PAGE} LIMIT $limit`;

async function withProse(tx: ReadTransaction, pages: PageNode[]): Promise<StoredPage[]> {
  const prose = await tx.readProse(pages);
  return pages.flatMap((page, index) => {
    const packed = prose[index];
    return packed === undefined ? [] : [storedPage(page, packed)];
  });
}

export async function readPages(tx: ReadTransaction, ids: string[]): Promise<StoredPage[]> {
  const found = new Map((await tx.read('Page', ids)).map((page) => [page.id, page]));
  return withProse(
    tx,
    ids.flatMap((id) => found.get(id) ?? []).filter(({ deleted }) => !deleted),
  );
}

export async function readStalePages(
  tx: ReadTransaction,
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

export async function findPages(tx: ReadTransaction, name: string): Promise<PageHead[]> {
  return (await tx.run<PageNode>(BY_NAME, { id: storableId(name), title: storableText(name) })).map(pageHead);
}
