import type { SentPage } from '../../schemas/following.js';
import type { Revision } from '../../schemas/revision.js';
import { displaces, isRemoval } from '../core/version.js';
import type { FollowStore } from '../core/ports/follow-store.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { normalizeTitle } from '../parse/wikitext/links.js';
import { subjectIds, type PageScope } from './scope.js';

export interface Admission {
  scope: PageScope;
  kb: KnowledgeBase;
  storeOf: (source: string) => FollowStore;
}

export function asSent({ pageId, title, timestamp, revisionId, kind }: Revision): SentPage {
  return { pageId, title: kind === 'suppress' ? undefined : title, timestamp, revisionId, kind, erased: [] };
}

/** Those that the wikitext itself names. A template may add more, which only the wiki knows. */
function categoriesOf({ format, text }: Revision): string[] {
  if (format !== 'wikitext') return [];
  return [...text.matchAll(/\[\[ ?category ?:([^[\]|]{1,255})[|\]]/gi)].map(([, name = '']) =>
    normalizeTitle(name),
  );
}

/** What to send for a file's revision: itself, a deletion if it takes its page out of the scope, or nothing. */
export async function admit(
  { scope, storeOf }: Admission,
  revision: Revision,
): Promise<Revision | undefined> {
  if (scope.isWhole || isRemoval(revision)) return revision;
  const { source, pageId, title, subject: item } = revision;
  // Files may hold many sources, whose ids must not be taken for the wiki's.
  const page = { pageId: `${source}:${pageId}`, title: title && normalizeTitle(title), item };
  if ((await scope.select([{ ...page, categories: categoriesOf(revision) }])).length) return revision;
  const sent = storeOf(source).sent.get(pageId);
  if (!sent || isRemoval(sent) || !displaces({ ...revision, ...revision.factstream }, sent)) return undefined;
  // Under the revision's own id, the deletion would outrank it for good, also once the scope takes it in.
  const revisionId = `${revision.revisionId.slice(0, 100)} out of scope`;
  return { ...revision, revisionId, kind: 'delete', text: '', mentions: undefined };
}

/** Notes a file's revision as sent, so that a live wiki can take over its page. */
export async function remember({ kb, storeOf }: Admission, revision: Revision): Promise<void> {
  const { pageId, title, subject: item } = revision;
  const store = storeOf(revision.source);
  const held = store.sent.get(pageId);
  if (held && !displaces({ ...revision, ...revision.factstream }, held)) return;
  const [subject] = (await subjectIds(isRemoval(revision) ? [] : [{ title, item }], kb.offline)).values();
  store.atomically(() => {
    store.sent.put({ ...held, ...asSent(revision) });
    store.sent.watch(pageId, subject);
    if (store.notes().followed) store.note({ followed: false });
  });
}
