import { WaitingPage, type SentPage } from '../../schemas/following.js';

import type { FollowStore } from '../core/ports/follow-store.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import type { WikiChange, ItemChange, PageChange } from '../core/ports/wiki.js';
import type { PageScope } from './scope.js';

/** A Wikibase passes over a replica that is more than some five seconds behind. */
const ITEM_LAG_MS = 10_000;

export interface Following {
  /** The wiki's id. */
  source: string;
  store: FollowStore;
  scope: PageScope;
  kb: KnowledgeBase;
  /** How long a changed page waits for more changes before it is fetched. */
  coalesceMs: number;
}

/** Puts the pages that a change concerns on the backlog. A change may come twice, or before an earlier one. */
export function noteChange(following: Following, change: WikiChange): void {
  if (change.kind === 'item') noteItem(following, change);
  else notePage(following, change);
}

function noteItem(following: Following, { id, at, replaced }: ItemChange): void {
  const pageIds = following.store.sent.about(id);
  if (replaced || pageIds.length) following.kb.expire({ id });
  for (const pageId of pageIds)
    update(following, pageId, at, () => ({ reread: true, itemSettles: Date.now() + ITEM_LAG_MS }));
}

function notePage(following: Following, change: PageChange): void {
  const { store, scope, kb } = following;
  const { kind, at, pageId, title, formerTitle = title, revisionId, elsewhere } = change;
  const sent = pageId === undefined ? undefined : store.sent.get(pageId);
  const erases = kind === 'hide' || kind === 'suppress';
  // The graph keeps the retired evidence of a page that was an article once.
  if (elsewhere && !(erases && sent)) return;
  if (kind !== 'edit' && kind !== 'hide') kb.expire({ titles: [title, formerTitle] });
  const erasing = ({ hidden }: WaitingPage): Partial<WaitingPage> =>
    erases && revisionId ? { hidden: [...new Set([...hidden, revisionId])], urgent: true } : {};
  if (pageId === undefined) {
    for (const id of store.sent.withTitle(formerTitle)) update(following, id, at, erasing);
    return;
  }

  const isKnown = sent !== undefined || store.backlog.get(pageId) !== undefined;
  if (!isKnown && !scope.mayHold(pageId, title) && !scope.mayHold(pageId, formerTitle)) return;
  if (sent && isRepeat(change, sent)) return;
  update(following, pageId, at, (page) => ({
    urgent: page.urgent || kind === 'delete',
    ...erasing(page),
    latest: later(page.latest, change),
  }));
}

function isRepeat({ kind, revisionId = '' }: PageChange, sent: SentPage): boolean {
  if (kind === 'hide') return revisionId !== sent.revisionId && sent.erased.includes(revisionId);
  return (
    ['create', 'edit', 'move'].includes(kind) &&
    Number(revisionId) > 0 &&
    Number(revisionId) <= Number(sent.revisionId)
  );
}

function later(held: WaitingPage['latest'], { kind, at, revisionId }: PageChange): WaitingPage['latest'] {
  if (kind === 'hide' || (held && held.at > at)) return held;
  if (kind === 'delete' || kind === 'suppress') return { kind, at, revisionId };
  // Times are in whole seconds, and an edit that follows a restore must still outrank the deletion before it.
  const newest = Number(held?.revisionId) > Number(revisionId ?? 0) ? held?.revisionId : revisionId;
  return {
    kind: kind === 'restore' || held?.kind === 'restore' ? 'restore' : 'edit',
    at,
    revisionId: newest,
  };
}

function update(
  { store: { backlog }, coalesceMs }: Following,
  pageId: string,
  at: number,
  changes: (page: WaitingPage) => Partial<WaitingPage>,
): void {
  const page = backlog.get(pageId) ?? WaitingPage.parse({ pageId, due: 0 });
  backlog.put({
    ...page,
    ...changes(page),
    changed: Math.min(page.changed ?? at, at),
    due: page.changed === undefined ? Date.now() + coalesceMs : page.due,
    touched: at,
    stamp: page.stamp + 1,
  });
}
