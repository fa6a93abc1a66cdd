import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { Entity } from '../../schemas/entity.js';
import { typesOf } from '../core/classes.js';
import { descends, loadHierarchy } from '../core/hierarchy.js';

/** A page is in scope if any one of these holds it. With none given, every page is. */
export interface ScopeRules {
  titles: string[];
  /** Without their namespace. */
  categories: string[];
  /** How many levels of subcategories count. */
  categoryDepth: number;
  types: string[];
}

interface ScopedPage {
  pageId: string;
  title?: string;
  categories: string[];
  /** The page's subject, if it is known already. */
  item?: string;
}

/** Which pages are wanted. */
export class PageScope {
  readonly isWhole: boolean;
  readonly titles: Set<string>;
  readonly categories: Set<string>;
  /** By page id, the title that listed it. Such a page stays in scope under any other. */
  readonly listed = new Map<string, string>();

  constructor(
    readonly rules: ScopeRules,
    private readonly kb: KnowledgeBase,
  ) {
    this.isWhole = !rules.titles.length && !rules.categories.length && !rules.types.length;
    this.titles = new Set(rules.titles);
    this.categories = new Set(rules.categories);
  }

  /** False if a page's name already tells that it is not wanted. */
  mayHold(pageId: string, title: string): boolean {
    return (
      this.isWhole || this.categories.size > 0 || this.rules.types.length > 0 || this.list(pageId, title)
    );
  }

  async select<Page extends ScopedPage>(pages: Page[]): Promise<Page[]> {
    if (this.isWhole) return pages;
    const wanted = new Set(
      pages.filter(
        ({ pageId, title, categories }) =>
          this.list(pageId, title) || categories.some((name) => this.categories.has(name)),
      ),
    );
    const others = this.rules.types.length ? pages.filter((page) => !wanted.has(page)) : [];
    const subjects = await subjectIds(others, this.kb);
    const items = await this.kb.entities(subjects.values());
    for (const [page, id] of subjects) if (await this.hasType(items.get(id))) wanted.add(page);
    return pages.filter((page) => wanted.has(page));
  }

  /** Whether an item is an instance of one of the scope's types, or of a subclass. */
  async hasType(item: Entity | undefined): Promise<boolean> {
    const { types } = this.rules;
    for (const type of typesOf(item))
      if (descends(await loadHierarchy(this.kb, [type], types), [type], types)) return true;
    return false;
  }

  /** Whether the page is listed, by this title or by another. */
  list(pageId: string, title = ''): boolean {
    if (this.titles.has(title)) this.listed.set(pageId, title);
    return this.listed.has(pageId);
  }
}

/** The item that each page names as its subject, or else the one that has its title. */
export async function subjectIds<Page extends Pick<ScopedPage, 'title' | 'item'>>(
  pages: Page[],
  kb: Pick<KnowledgeBase, 'itemsByTitle'>,
): Promise<Map<Page, string>> {
  const byTitle = await kb.itemsByTitle(pages.flatMap(({ item, title }) => (item ? [] : (title ?? []))));
  return new Map(
    pages.flatMap((page) => {
      const id = page.item ?? byTitle.get(page.title ?? '');
      return id ? [[page, id]] : [];
    }),
  );
}
