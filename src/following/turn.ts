import type { WaitingPage } from '../../schemas/following.js';
import type { Revision } from '../../schemas/revision.js';
import { isRemoval } from '../facts/version.js';
import type { Backlog } from '../ports/follow-store.js';
import type { Wiki } from '../ports/wiki.js';
import { asSent } from './admit.js';
import type { Following } from './note-changes.js';
import { erasuresOf, judge, MAX_TRIES, present, removal, type PageState } from './page-state.js';
import { subjectIds } from './scope.js';

/** As many as one request may name. */
const PAGES_A_TURN = 50;
const FIRST_RETRY_MS = 2000;
const REMEMBERED_ERASURES = 100;

export interface Outcome {
  waiting: WaitingPage;
  /** The page's new state, if it has one, and then the revisions to erase. */
  state?: Revision;
  erasures: Revision[];
  /** The wiki is behind its own events, and must be asked again. */
  retry?: true;
  /** The revision whose text the wiki would not give. */
  lost?: string;
}

/** Changes and a backfill share a turn, so that neither can starve the other. */
export function nextPages(backlog: Backlog): WaitingPage[] {
  const changed = backlog.changed(Date.now(), PAGES_A_TURN);
  const loading = backlog.loading(Date.now(), Math.max(PAGES_A_TURN / 2, PAGES_A_TURN - changed.length));
  return [...changed.slice(0, PAGES_A_TURN - loading.length), ...loading];
}

/** Asks the wiki how these pages stand now, and fetches the text of those that are in scope and have changed. */
export async function fetchPages(following: Following, wiki: Wiki, pages: WaitingPage[]): Promise<Outcome[]> {
  const { source, store, scope } = following;
  const described = await wiki.pages(
    pages.map(({ pageId }) => pageId),
    scope.categories.size > 0,
  );
  const inScope = new Set(await scope.select([...described.values()].filter(({ isArticle }) => isArticle)));
  const judged = pages.map((waiting) => {
    const state: PageState = {
      waiting,
      sent: store.sent.get(waiting.pageId),
      page: described.get(waiting.pageId),
    };
    return {
      ...state,
      verdict: judge(state, state.page !== undefined && inScope.has(state.page), scope.isWhole),
    };
  });
  const wanted = judged.flatMap(({ page, verdict }) => (page && verdict === 'fetch' ? [page] : []));
  const texts = await wiki.revisions(wanted.map(({ revisionId }) => revisionId));
  const subjects = await fetchSubjects(following, wanted);

  return judged.map(({ verdict, ...pageState }): Outcome => {
    const { waiting, page, sent } = pageState;
    const settled = (state?: Revision): Outcome => ({
      waiting,
      state,
      erasures: erasuresOf(source, waiting, state ?? sent),
    });
    if (verdict === 'nothing') return settled();
    if (verdict === 'delete' || verdict === 'suppress') return settled(removal(source, pageState, verdict));
    const revision = verdict === 'fetch' && page ? texts.get(page.revisionId) : undefined;
    if (!page || !revision)
      return waiting.tries < MAX_TRIES
        ? { waiting, erasures: [], retry: true }
        : { ...settled(), lost: page?.revisionId };
    const state = present(source, pageState, page, revision);
    if (revision.text === undefined)
      return settled({ ...state, kind: 'suppress', title: undefined, url: undefined });
    return settled({ ...state, ...subjects.get(page.pageId) });
  });
}

async function fetchSubjects(
  { store, kb }: Following,
  pages: { pageId: string; title: string; item?: string }[],
): Promise<Map<string, Pick<Revision, 'subject' | 'subjectAsOf'>>> {
  const ids = await subjectIds(pages, kb);
  // Watched before it is fetched, so that no change to an item can fall between the two.
  store.atomically(() => pages.forEach((page) => store.sent.watch(page.pageId, ids.get(page))));
  const subjectAsOf = new Date().toISOString();
  const items = await kb.subjects(ids.values(), subjectAsOf);
  return new Map(
    pages.map((page) => {
      const subject = items.get(ids.get(page) ?? '')?.id;
      if (subject && subject !== ids.get(page)) store.sent.watch(page.pageId, subject);
      return [page.pageId, { subject, subjectAsOf }];
    }),
  );
}

/** Takes a page off the backlog once its revisions are on the topic, unless it changed again meanwhile. */
export function settle({ store, coalesceMs }: Following, { waiting, state, erasures, retry }: Outcome): void {
  const { backlog, sent } = store;
  store.atomically(() => {
    const held = sent.get(waiting.pageId);
    const newest = state ? asSent(state) : held;
    const erased = [...(held?.erased ?? []), ...erasures.map(({ revisionId }) => revisionId)].slice(
      -REMEMBERED_ERASURES,
    );
    if (newest) sent.put({ ...newest, erased });
    if (state && isRemoval(state)) sent.watch(waiting.pageId, undefined);
    const now = backlog.get(waiting.pageId) ?? waiting;
    if (retry)
      backlog.put({ ...now, tries: now.tries + 1, due: Date.now() + FIRST_RETRY_MS * 2 ** now.tries });
    else if (now.stamp === waiting.stamp) backlog.remove(waiting.pageId);
    else backlog.put({ ...now, tries: 0, changed: now.touched, due: Date.now() + coalesceMs });
  });
}
