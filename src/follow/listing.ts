import { chunk } from '../core/lists.js';
import { UsageError } from '../core/ports/errors.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Wiki } from '../core/ports/wiki.js';
import type { PageScope } from './scope.js';

/** A few levels below any broad category lies most of Wikipedia. */
const MAX_CATEGORIES = 5000;
const TITLES_AT_ONCE = 500;

/** Adds to a scope what only the wiki can tell: where its titles lead, and its subcategories. Says what it could not find. */
export async function completeScope(scope: PageScope, wiki: Wiki, kb: KnowledgeBase): Promise<string[]> {
  const { titles, categories, categoryDepth, types } = scope.rules;
  const pages = await wiki.find(titles);
  for (const [title, { pageId }] of pages) scope.list(pageId, title);

  const found = new Set(categories);
  for (let [level, depth] = [categories, 0]; depth < categoryDepth && level.length; depth++) {
    const below: string[] = [];
    for (const category of level) {
      below.push(
        ...(await wiki.subcategories(category)).filter((name) => !found.has(name) && found.add(name)),
      );
      if (found.size > MAX_CATEGORIES)
        throw new UsageError(`The scope has over ${MAX_CATEGORIES} categories: lower --category-depth`);
    }
    level = below;
  }
  for (const category of found) scope.categories.add(category);

  const described = await wiki.find(categories.map((name) => `Category:${name}`));
  const classes = await kb.entities(types);
  return [
    ...titles
      .filter((title) => !pages.has(title))
      .map((title) => `The wiki has no page "${title}": it is followed if it is made`),
    ...categories
      .filter((name) => !described.has(`Category:${name}`))
      .map((name) => `The wiki has no page "Category:${name}": check its spelling`),
    ...types
      .filter((id) => !classes.has(id))
      .map((id) => `The knowledge base has no item ${id}: check --type`),
  ];
}

export interface ListedPages {
  pageIds: string[];
  /** A title from which a listing that is stopped here can go on. */
  resumeFrom?: string;
}

/** The pages that the scope holds now. */
export async function* listScope(
  scope: PageScope,
  wiki: Wiki,
  kb: KnowledgeBase,
  from?: string,
): AsyncGenerator<ListedPages> {
  const ids = (pages: Iterable<{ pageId: string }>): string[] => [...pages].map(({ pageId }) => pageId);
  if (scope.isWhole) {
    for await (const pages of wiki.articles(from))
      yield { pageIds: ids(pages), resumeFrom: pages.at(-1)?.title ?? from };
    return;
  }
  for (const pageIds of chunk([...scope.listed.keys()], TITLES_AT_ONCE)) yield { pageIds };
  for (const category of scope.categories)
    for await (const pages of wiki.categoryMembers(category)) yield { pageIds: ids(pages) };
  if (!scope.rules.types.length) return;
  const titles: string[] = [];
  const flush = async (): Promise<ListedPages> => ({
    pageIds: ids((await wiki.find(titles.splice(0))).values()),
  });
  for await (const items of kb.articles(scope.rules.types)) {
    for (const item of items) if (item.title && (await scope.hasType(item))) titles.push(item.title);
    yield titles.length < TITLES_AT_ONCE ? { pageIds: [] } : await flush();
  }
  yield await flush();
}
