import type { SentPage, WaitingPage } from '../../schemas/following.js';
import type { Revision } from '../../schemas/revision.js';
import { isRemoval } from '../core/version.js';
import type { WikiPage, WikiRevision } from '../core/ports/wiki.js';

/** A waiting page, what was last sent of it, and how the wiki shows it now. */
export interface PageState {
  source: string;
  waiting: WaitingPage;
  sent?: SentPage;
  page?: WikiPage;
  /** Every page is in scope, so the graph may hold one that we never sent. */
  followsAll: boolean;
}

export type PageAction = 'fetch' | 'delete' | 'suppress' | 'nothing';

/** No replica is taken to be further behind than this. */
export const REPLICA_LAG_MS = 10 * 60 * 1000;

const iso = (time: number): string => new Date(time).toISOString();
const timeOf = (sent: Pick<SentPage, 'timestamp'> | undefined): number =>
  sent ? Date.parse(sent.timestamp) : 0;

function mayBeInGraph({ sent, followsAll }: PageState): boolean {
  return sent ? !isRemoval(sent) : followsAll;
}

/** Whether the wiki does not yet show what its own events told. */
export function isBehind({ waiting: { latest }, page }: PageState): boolean {
  return latest !== undefined && (!page || Number(page.revisionId) < Number(latest.revisionId));
}

/** What to send for a page as the wiki shows it. */
export function actionForPage(state: PageState, inScope: boolean): PageAction {
  const { waiting, sent, page } = state;
  if (!page || !inScope) return mayBeInGraph(state) && (sent || waiting.latest) ? 'delete' : 'nothing';
  if (waiting.hidden.includes(page.revisionId) && waiting.latest?.kind !== 'restore')
    return mayBeInGraph(state) ? 'suppress' : 'nothing';
  const isSent = sent && !isRemoval(sent) && sent.revisionId === page.revisionId && sent.title === page.title;
  return isSent && !waiting.reread ? 'nothing' : 'fetch';
}

/** What to send on the word of a deletion or a hiding alone. */
export function actionForRemoval(state: PageState): Exclude<PageAction, 'fetch'> {
  const {
    waiting: { latest, hidden },
    sent,
  } = state;
  if (sent?.kind === 'suppress') return 'nothing';
  // Events have whole seconds.
  const isNews = latest !== undefined && latest.at / 1000 >= Math.floor(timeOf(sent) / 1000);
  if (isNews && latest.kind === 'suppress' && (sent || state.followsAll)) return 'suppress';
  if (sent && hidden.includes(sent.revisionId)) return 'suppress';
  return isNews && latest.kind === 'delete' && mayBeInGraph(state) ? 'delete' : 'nothing';
}

export function removal({ source, waiting, sent, page }: PageState, kind: 'delete' | 'suppress'): Revision {
  const { pageId, latest, changed } = waiting;
  // Any later and it would outrank the edit that replaces a hidden text.
  const isPageGone = kind === 'delete' || latest?.kind === 'suppress';
  return {
    source,
    pageId,
    revisionId: page?.revisionId ?? (isPageGone ? latest?.revisionId : undefined) ?? sent?.revisionId ?? '0',
    timestamp: iso(Math.max(isPageGone ? (latest?.at ?? changed ?? 0) : 0, timeOf(sent) + 1)),
    kind,
    format: 'wikitext',
    text: '',
    title: kind === 'delete' ? (page?.title ?? sent?.title) : undefined,
  };
}

/**
 * A page's present state. It has its revision's time, unless that would not outrank what was sent: a restore, for
 * one, brings an old revision back. The same state keeps its version, so that sending it again changes no history.
 */
export function present(
  { source, waiting, sent }: PageState,
  page: WikiPage,
  revision: WikiRevision,
): Revision {
  const { pageId, revisionId, title, url } = page;
  const held = sent && !isRemoval(sent) ? sent : undefined;
  const restored = waiting.latest?.kind === 'restore' ? waiting.latest.at : 0;
  const time = Math.max(Date.parse(revision.timestamp), restored, timeOf(sent) + 1);
  const version =
    held?.revisionId === revisionId && held.title === title
      ? { timestamp: held.timestamp, kind: held.kind }
      : { timestamp: iso(time), kind: held && held.title !== title ? ('move' as const) : ('edit' as const) };
  return {
    source,
    pageId,
    revisionId,
    ...version,
    format: 'wikitext',
    text: revision.text ?? '',
    title,
    url,
  };
}

/** Suppressions that are older than any state of the page, and so erase only its retired evidence. */
export function erasuresOf({ source, waiting: { pageId, hidden }, sent, followsAll }: PageState): Revision[] {
  const wanted = sent || followsAll ? hidden.filter((revisionId) => !sent?.erased.includes(revisionId)) : [];
  return wanted.map((revisionId) => ({
    source,
    pageId,
    revisionId,
    timestamp: iso(0),
    kind: 'suppress',
    format: 'wikitext',
    text: '',
  }));
}
