import type { WaitingPage } from '../../schemas/following.js';
import type { Revision } from '../../schemas/revision.js';
import type { Backlog } from '../core/ports/follow-store.js';
import type { Wiki, WikiPage } from '../core/ports/wiki.js';
import type { Following } from './note-changes.js';
import {
  erasuresOf,
  isBehind,
  actionForPage,
  actionForRemoval,
  present,
  removal,
  REPLICA_LAG_MS,
  type PageState,
} from './page-state.js';
import { subjectIds } from './scope.js';
import type { FetchOutcome } from './settle.js';

/** As many as one request may name. */
export const PAGES_A_TURN = 50;
/** With doubling waits, two minutes. */
const TRIES_FOR_TEXT = 6;

function stateOf({ source, store, scope }: Following, waiting: WaitingPage, page?: WikiPage): PageState {
  return { source, waiting, sent: store.sent.get(waiting.pageId), page, followsAll: scope.isWhole };
}

/** Deletions and hidings need no request, so they wait for no outage and no other page. */
export function removals(following: Following): FetchOutcome[] {
  return following.store.backlog.urgent(PAGES_A_TURN).map((waiting) => {
    const state = stateOf(following, waiting);
    const verdict = actionForRemoval(state);
    return {
      waiting,
      next: 'confirm',
      state: verdict === 'nothing' ? undefined : removal(state, verdict),
      erasures: erasuresOf(state),
    };
  });
}

/** Changes and a backfill share a turn, so that neither can starve the other. A page that has failed goes alone. */
export function nextPages(backlog: Backlog, size: number): WaitingPage[] {
  const changed = backlog.changed(Date.now(), size);
  const loading = backlog.loading(Date.now(), Math.max(Math.floor(size / 2), size - changed.length));
  const pages = [...changed.slice(0, size - loading.length), ...loading];
  const suspect = pages.find(({ failures }) => failures);
  return suspect ? [suspect] : pages;
}

/** Asks the wiki how these pages stand now, and fetches the text of those that are in scope and have changed. */
export async function fetchPages(
  following: Following,
  wiki: Wiki,
  pages: WaitingPage[],
): Promise<FetchOutcome[]> {
  const { scope } = following;
  const described = await wiki.pages(
    pages.map(({ pageId }) => pageId),
    scope.categories.size > 0,
  );
  const states = pages.map((waiting) => stateOf(following, waiting, described.get(waiting.pageId)));
  for (const { sent } of states) if (sent?.listedAs) scope.list(sent.pageId, sent.listedAs);
  const inScope = new Set<WikiPage | undefined>(
    await scope.select([...described.values()].filter(({ isArticle }) => isArticle)),
  );
  const isEarly = (state: PageState): boolean =>
    isBehind(state) && Date.now() - (state.waiting.latest?.at ?? 0) < REPLICA_LAG_MS;
  const judged = states.map((state) => ({
    state,
    verdict: isEarly(state) ? undefined : actionForPage(state, inScope.has(state.page)),
  }));
  const wanted = judged.flatMap(({ state: { page }, verdict }) =>
    page && verdict === 'fetch' ? [page] : [],
  );
  // Subjects first, so that no text is fetched over and over while the Wikibase is down.
  const subjects = await fetchSubjects(following, wanted);
  const texts = await wiki.revisions(wanted.map(({ revisionId }) => revisionId));

  return judged.map(({ state, verdict }): FetchOutcome => {
    const { waiting, page } = state;
    if (!verdict) return { waiting, next: 'retry' };
    const done: FetchOutcome = {
      waiting,
      next: 'done',
      lost: isBehind(state) && waiting.tries ? waiting.latest?.revisionId : undefined,
    };
    if (verdict === 'delete' || verdict === 'suppress') return { ...done, state: removal(state, verdict) };
    if (verdict === 'nothing' || !page) return done;
    const revision = texts.get(page.revisionId);
    if (!revision)
      return waiting.tries < TRIES_FOR_TEXT ? { waiting, next: 'retry' } : { ...done, lost: page.revisionId };
    const hidden =
      revision.text === undefined && ({ kind: 'suppress', title: undefined, url: undefined } as const);
    return {
      ...done,
      state: { ...present(state, page, revision), ...(hidden || subjects.get(page.pageId)) },
    };
  });
}

async function fetchSubjects(
  { store, kb }: Following,
  pages: WikiPage[],
): Promise<Map<string, Pick<Revision, 'subject' | 'subjectAsOf'>>> {
  const ids = await subjectIds(
    pages.filter(({ isRedirect }) => !isRedirect),
    kb,
  );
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
