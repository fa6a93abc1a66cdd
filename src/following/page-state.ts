import type { SentPage, WaitingPage } from '../../schemas/following.js';
import type { Revision } from '../../schemas/revision.js';
import { isRemoval } from '../facts/version.js';
import type { WikiPage, WikiRevision } from '../ports/wiki.js';

/** A waiting page, what was last sent of it, and how the wiki shows it now. */
export interface PageState {
  waiting: WaitingPage;
  sent?: SentPage;
  page?: WikiPage;
}

export type Verdict = 'fetch' | 'delete' | 'suppress' | 'behind' | 'nothing';

/** With doubling waits from two seconds, a replica has two minutes to catch up. */
export const MAX_TRIES = 6;

type Timed = Pick<SentPage, 'timestamp'>;

const iso = (time: number): string => new Date(time).toISOString();
const timeOf = (sent: Timed | undefined): number => (sent ? Date.parse(sent.timestamp) : -Infinity);

/** `followsAll` means that the graph may hold a page though we never sent it. */
export function judge({ waiting, sent, page }: PageState, inScope: boolean, followsAll: boolean): Verdict {
  const { latest, tries, reread } = waiting;
  const isHeld = sent ? !isRemoval(sent) : followsAll && latest !== undefined;
  if (latest?.kind === 'delete' || latest?.kind === 'suppress') {
    // The event is believed over a replica that still shows the page, unless it is older than what we sent.
    if (!page || Math.floor(timeOf(sent) / 1000) <= latest.at / 1000) {
      const erases = latest.kind === 'suppress' && sent !== undefined && sent.kind !== 'suppress';
      return isHeld || erases ? latest.kind : 'nothing';
    }
  } else if (latest && tries < MAX_TRIES && (!page || Number(page.revisionId) < Number(latest.revisionId))) {
    return 'behind';
  }
  if (!page || !inScope) return isHeld && (sent || !page) ? 'delete' : 'nothing';
  if (waiting.hidden.includes(page.revisionId) && latest?.kind !== 'restore') return 'suppress';
  const isSame = isHeld && sent?.revisionId === page.revisionId && sent.title === page.title;
  return isSame && !reread ? 'nothing' : 'fetch';
}

export function removal(
  source: string,
  { waiting, sent, page }: PageState,
  kind: 'delete' | 'suppress',
): Revision {
  const { pageId, latest, changed } = waiting;
  return {
    source,
    pageId,
    revisionId: latest?.revisionId ?? page?.revisionId ?? sent?.revisionId ?? '0',
    timestamp: iso(Math.max(latest?.at ?? changed ?? 0, timeOf(sent) + 1)),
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
  source: string,
  { waiting, sent }: PageState,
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

/** Hidden revisions go last, and older than the page's state: they erase the evidence that it retired, and no more. */
export function erasuresOf(
  source: string,
  { pageId, hidden }: WaitingPage,
  newest: Timed | undefined,
): Revision[] {
  if (!newest) return [];
  const timestamp = iso(timeOf(newest) - 1);
  return hidden.map((revisionId) => ({
    source,
    pageId,
    revisionId,
    timestamp,
    kind: 'suppress',
    format: 'wikitext',
    text: '',
  }));
}
