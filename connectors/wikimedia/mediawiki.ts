import { z } from 'zod';
import { chunk } from '../../src/core/lists.js';
import type { FoundPage, Wiki, WikiPage, WikiRevision } from '../../src/core/ports/wiki.js';
import { pageUrl } from '../../src/parse/page-url.js';
import { Id, isPossibleTitle, MAX_VALUES, type ActionApi } from './action-api.js';
import { PRIORITY } from './gateway.js';

const Revision = z.object({
  revid: Id,
  timestamp: z.string(),
  slots: z
    .object({
      main: z.object({ content: z.string().optional(), texthidden: z.boolean().optional() }).optional(),
    })
    .optional(),
});

/** Each part of a continued answer lists every page, but with only some of its properties. */
const Page = z.object({
  pageid: Id.optional(),
  ns: z.int().optional(),
  title: z.string().optional(),
  contentmodel: z.string().optional(),
  lastrevid: Id.optional(),
  redirect: z.boolean().optional(),
  pageprops: z.object({ wikibase_item: z.string().optional() }).optional(),
  categories: z.array(z.object({ title: z.string() })).optional(),
  revisions: z.array(Revision).optional(),
});
type Page = z.infer<typeof Page>;

const Renaming = z.object({
  from: z.string(),
  to: z.string(),
  fromencoded: z.boolean().optional(),
  tofragment: z.string().optional(),
});
type Renaming = z.infer<typeof Renaming>;

const Pages = z.object({
  pages: z.array(Page).default([]),
  normalized: z.array(Renaming).default([]),
  redirects: z.array(Renaming).default([]),
});

const Listed = z.array(z.object({ pageid: Id, title: z.string() }));
type Listing = AsyncGenerator<Pick<WikiPage, 'pageId' | 'title'>[]>;

const withoutNamespace = (title: string): string => title.slice(title.indexOf(':') + 1);

/** The title at the end of a chain of renamings. Redirects may form a loop. */
function follow(title: string, renamings: Map<string, Renaming>): { title: string; isSection: boolean } {
  const passed = new Set<Renaming>();
  for (let step = renamings.get(title); step && !passed.has(step); step = renamings.get(step.to))
    passed.add(step);
  return {
    title: [...passed].at(-1)?.to ?? title,
    isSection: [...passed].some(({ tofragment }) => tofragment),
  };
}

export class MediaWiki implements Wiki {
  constructor(private readonly api: ActionApi) {}

  async identify(): Promise<{ id: string; time: number }> {
    const { id, skewMs } = await this.api.site();
    return { id, time: Date.now() + skewMs };
  }

  async pages(pageIds: string[], withCategories: boolean): Promise<Map<string, WikiPage>> {
    const found = new Map<string, WikiPage>();
    const categories = withCategories ? { prop: 'info|pageprops|categories', cllimit: 'max' } : undefined;
    for (const batch of chunk(
      pageIds.filter((id) => /^\d+$/.test(id)),
      MAX_VALUES,
    )) {
      const { pages } = await this.#describe({ pageids: batch.join('|'), ...categories }, PRIORITY.text);
      for (const page of pages) found.set(page.pageId, page);
    }
    return found;
  }

  async find(titles: string[]): Promise<Map<string, FoundPage>> {
    const found = new Map<string, FoundPage>();
    for (const batch of chunk([...new Set(titles)].filter(isPossibleTitle), MAX_VALUES)) {
      const { pages, renamings } = await this.#describe(
        { titles: batch.join('|'), redirects: '1' },
        PRIORITY.lookup,
      );
      for (const asked of batch) {
        const { title, isSection } = follow(asked, renamings);
        const page = pages.find((candidate) => candidate.title === title);
        if (page) found.set(asked, { ...page, isSection });
      }
    }
    return found;
  }

  async revisions(revisionIds: string[]): Promise<Map<string, WikiRevision>> {
    const found = new Map<string, WikiRevision>();
    const wanted = { prop: 'revisions', rvslots: 'main', rvprop: 'ids|timestamp|content' };
    for (const batch of chunk(revisionIds, MAX_VALUES)) {
      for await (const { pages } of this.api.query(
        { ...wanted, revids: batch.join('|') },
        Pages,
        PRIORITY.text,
      )) {
        for (const { revid, timestamp, slots } of pages.flatMap(({ revisions = [] }) => revisions)) {
          const { content, texthidden } = slots?.main ?? {};
          if (texthidden) found.set(revid, { timestamp });
          else if (content !== undefined) found.set(revid, { timestamp, text: content });
        }
      }
    }
    return found;
  }

  articles(from = ''): Listing {
    const parameters = { apnamespace: '0', apfilterredir: 'nonredirects', aplimit: 'max' };
    return this.#list('allpages', { ...parameters, ...(from && { apfrom: from }) });
  }

  categoryMembers(category: string): Listing {
    return this.#members(category, { cmtype: 'page', cmnamespace: '0' });
  }

  async subcategories(category: string): Promise<string[]> {
    const names: string[] = [];
    for await (const members of this.#members(category, { cmtype: 'subcat' }))
      names.push(...members.map(({ title }) => withoutNamespace(title)));
    return names;
  }

  #members(category: string, which: Record<string, string>): Listing {
    return this.#list('categorymembers', { cmtitle: `Category:${category}`, cmlimit: 'max', ...which });
  }

  async *#list(list: 'allpages' | 'categorymembers', parameters: Record<string, string>): Listing {
    for await (const part of this.api.query(
      { list, ...parameters },
      z.object({ [list]: Listed }),
      PRIORITY.listing,
    ))
      yield (part[list] ?? []).map(({ pageid, title }) => ({ pageId: pageid, title }));
  }

  async #describe(
    parameters: Record<string, string>,
    priority: number,
  ): Promise<{ pages: WikiPage[]; renamings: Map<string, Renaming> }> {
    const { articleUrl } = await this.api.site();
    const merged = new Map<string, Page>();
    const renamings = new Map<string, Renaming>();
    const wanted = { prop: 'info|pageprops', ppprop: 'wikibase_item', ...parameters };
    for await (const { pages, normalized, redirects } of this.api.query(wanted, Pages, priority)) {
      for (const step of [...normalized, ...redirects])
        renamings.set(step.fromencoded ? decodeURIComponent(step.from) : step.from, step);
      for (const { pageid = '', categories = [], ...page } of pages) {
        const earlier = merged.get(pageid);
        merged.set(pageid, {
          ...earlier,
          ...page,
          categories: [...(earlier?.categories ?? []), ...categories],
        });
      }
    }
    const pages = [...merged].flatMap(([pageId, page]): WikiPage[] => {
      const { title, lastrevid, ns, contentmodel = 'wikitext', pageprops, categories = [] } = page;
      if (!pageId || title === undefined || lastrevid === undefined || lastrevid === '0') return [];
      return [
        {
          pageId,
          title,
          url: pageUrl(articleUrl, title),
          isArticle: ns === 0 && contentmodel === 'wikitext',
          isRedirect: page.redirect === true,
          revisionId: lastrevid,
          item: pageprops?.wikibase_item,
          categories: categories.map((category) => withoutNamespace(category.title)),
        },
      ];
    });
    return { pages, renamings };
  }
}
