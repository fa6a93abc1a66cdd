import { pickBy } from 'es-toolkit';
import { inSeconds, type HostedPage, type RevisionHead } from '../mediawiki/pages.js';
import { underscored, type HostedSite } from '../mediawiki/titles.js';

export const PAGE_CHANGE = 'mediawiki.page_change.v1';
export const VISIBILITY_CHANGE = 'mediawiki.revision-visibility-change';

const USER = { user_text: 'Example', user_id: 1, groups: ['*', 'user'], is_bot: false, is_temp: false };

export type Event = Record<string, unknown> & { meta: object };

export interface SavedChange {
  kind: 'create' | 'edit' | 'move' | 'delete' | 'undelete' | 'visibility_change';
  /** The page after the change, or as it was deleted. */
  page: HostedPage;
  before?: HostedPage;
  item?: string;
  createdRedirect?: HostedPage;
  suppress?: boolean;
  revisionCount?: number;
}

export function pageChange(site: HostedSite, change: SavedChange, time: number): Event {
  const { kind, page, item, createdRedirect, suppress, revisionCount } = change;
  const suppressed = { ...identity(page.latest), ...visibility({ text: true, user: true, comment: true }) };
  return {
    $schema: '/mediawiki/page/change/1.11.0',
    meta: meta(site, page),
    changelog_kind:
      kind === 'delete' ? 'delete' : ['create', 'undelete'].includes(kind) ? 'insert' : 'update',
    page_change_kind: kind,
    dt: ['create', 'edit', 'move'].includes(kind) ? page.latest.timestamp : inSeconds(time),
    wiki_id: site.id,
    page: { ...pageFields(page), revision_count: revisionCount, wikibase_item_id: item },
    performer: suppress ? undefined : USER,
    revision: suppress && kind === 'delete' ? suppressed : revisionFields(page),
    created_redirect_page: createdRedirect && pageFields(createdRedirect),
    prior_state: priorState(change),
  };
}

export function visibilityChange(
  site: HostedSite,
  page: HostedPage,
  revision: RevisionHead,
  before: RevisionHead,
): Event {
  const shown = ({ hidden = {} }: RevisionHead): object => ({
    text: !hidden.text,
    user: !hidden.user,
    comment: !hidden.comment,
  });
  return {
    $schema: '/mediawiki/revision/visibility-change/1.0.0',
    meta: meta(site, page),
    database: site.id,
    page_id: page.id,
    page_title: underscored(page.title),
    page_namespace: page.ns,
    page_is_redirect: Boolean(page.redirect),
    rev_id: revision.id,
    rev_parent_id: revision.parentId || undefined,
    rev_timestamp: revision.timestamp,
    rev_len: revision.size,
    performer: revision.hidden?.suppressed ? undefined : { user_text: USER.user_text, user_is_bot: false },
    visibility: shown(revision),
    prior_state: { visibility: shown(before) },
  };
}

function priorState({ kind, page, before = page, suppress }: SavedChange): object | undefined {
  const now = visibility(page.latest.hidden);
  switch (kind) {
    case 'edit':
      return { revision: revisionFields(before) };
    case 'move':
      return {
        page: {
          page_title: underscored(before.title),
          namespace_id: before.ns === page.ns ? undefined : before.ns,
        },
        revision: revisionFields(before),
      };
    case 'undelete':
      return before.id === page.id ? undefined : { page: { page_id: before.id } };
    case 'delete':
      return suppress ? { revision: now } : undefined;
    case 'visibility_change':
      return { revision: pickBy(visibility(before.latest.hidden), (value, name) => value !== now[name]) };
  }
}

const pageFields = ({ id, title, ns, redirect }: HostedPage): object => ({
  page_id: id,
  page_title: underscored(title),
  namespace_id: ns,
  is_redirect: Boolean(redirect),
  redirect_page_link: redirect && { page_title: underscored(redirect.title), namespace_id: redirect.ns },
});

const identity = ({ id, timestamp, parentId }: RevisionHead): object => ({
  rev_id: id,
  rev_dt: timestamp,
  is_minor_edit: false,
  rev_parent_id: parentId || undefined,
});

const visibility = (hidden: RevisionHead['hidden'] = {}): Record<string, boolean> => ({
  is_content_visible: !hidden.text,
  is_editor_visible: !hidden.user,
  is_comment_visible: !hidden.comment,
});

const revisionFields = ({ latest, model = 'wikitext' }: HostedPage): object => ({
  ...identity(latest),
  ...visibility(latest.hidden),
  rev_sha1: BigInt(`0x${latest.sha1}`).toString(36).padStart(31, '0'),
  rev_size: latest.size,
  comment: latest.hidden?.comment ? undefined : '',
  editor: latest.hidden?.user ? undefined : USER,
  content_slots: { main: { slot_role: 'main', content_model: model, content_size: latest.size } },
});

const meta = ({ domain }: HostedSite, { title }: HostedPage): object => ({
  uri: `https://${domain}/wiki/${encodeURI(underscored(title))}`,
  domain,
});
