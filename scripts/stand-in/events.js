import { inSeconds } from './revisions.js';
import { underscored } from './titles.js';

export const PAGE_CHANGE = 'mediawiki.page_change.v1';
export const VISIBILITY_CHANGE = 'mediawiki.revision-visibility-change';

const CHANGELOG_KINDS = { create: 'insert', undelete: 'insert', delete: 'delete' };
const USER = {
  user_text: 'Example',
  groups: ['*', 'user'],
  is_bot: false,
  is_system: false,
  is_temp: false,
  user_id: 1,
  registration_dt: '2020-01-01T00:00:00Z',
  edit_count: 1,
};

/** @returns {{ id: string, lang: string, domain: string }} */
export function siteOf(id) {
  if (id === 'wikidatawiki') return { id, lang: 'en', domain: 'www.wikidata.org' };
  const prefix = id.replace(/wiki$/, '');
  return { id, lang: prefix.length <= 3 ? prefix : 'en', domain: `${prefix}.wikipedia.org` };
}

/**
 * @param {object} change
 * @param {string} change.kind The `page_change_kind`.
 * @param {object} change.page The page after the change, or as it was deleted.
 * @param {object} [change.before] The page before it.
 */
export function pageChange(
  site,
  { kind, page, before, item, createdRedirect, suppress, revisionCount },
  time,
) {
  const hidden = { text: true, user: true, comment: true };
  const isNewRevision = ['create', 'edit', 'move'].includes(kind);
  return {
    changelog_kind: CHANGELOG_KINDS[kind] ?? 'update',
    page_change_kind: kind,
    dt: isNewRevision ? page.latest.timestamp : inSeconds(time),
    wiki_id: site.id,
    page: { ...pageFields(page), revision_count: revisionCount, wikibase_item_id: item },
    performer: suppress ? undefined : USER,
    comment: ['move', 'delete', 'undelete'].includes(kind) ? '' : undefined,
    revision:
      suppress && kind === 'delete'
        ? { ...revisionIdentity(page.latest), ...visibilityFields(hidden) }
        : revisionFields(page),
    created_redirect_page: createdRedirect && pageFields(createdRedirect),
    prior_state: priorState(kind, page, before, suppress),
    $schema: '/mediawiki/page/change/1.11.0',
    meta: meta(site, page),
  };
}

export function visibilityChange(site, { page, revision, before }) {
  const visibility = ({ hidden = {} }) => ({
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
    rev_sha1: base36(revision.sha1),
    rev_minor_edit: false,
    rev_len: revision.size,
    rev_content_model: 'wikitext',
    rev_content_format: 'text/x-wiki',
    performer: revision.hidden.suppressed ? undefined : { user_text: USER.user_text, user_is_bot: false },
    visibility: visibility(revision),
    prior_state: { visibility: visibility(before) },
  };
}

function priorState(kind, page, before, suppress) {
  if (kind === 'edit') return { revision: revisionFields(before) };
  if (kind === 'move') {
    const namespace_id = before.ns === page.ns ? undefined : before.ns;
    return {
      page: { page_title: underscored(before.title), namespace_id },
      revision: revisionFields(before),
    };
  }
  if (kind === 'undelete' && before.id !== page.id) return { page: { page_id: before.id } };
  if (kind === 'delete' && suppress) return { revision: visibilityFields(page.latest.hidden) };
  if (kind !== 'visibility_change') return undefined;
  const now = visibilityFields(page.latest.hidden);
  const earlier = Object.entries(visibilityFields(before.latest.hidden));
  return { revision: Object.fromEntries(earlier.filter(([name, value]) => value !== now[name])) };
}

const pageFields = ({ id, title, ns, redirect }) => ({
  page_id: id,
  page_title: underscored(title),
  namespace_id: ns,
  is_redirect: Boolean(redirect),
  redirect_page_link: redirect && { page_title: underscored(redirect.title), namespace_id: redirect.ns },
});

const revisionIdentity = ({ id, timestamp, parentId }) => ({
  rev_id: id,
  rev_dt: timestamp,
  is_minor_edit: false,
  rev_parent_id: parentId || undefined,
});

const visibilityFields = (hidden = {}) => ({
  is_content_visible: !hidden.text,
  is_editor_visible: !hidden.user,
  is_comment_visible: !hidden.comment,
});

function revisionFields({ latest, model = 'wikitext' }) {
  const sha1 = base36(latest.sha1);
  const main = {
    slot_role: 'main',
    content_model: model,
    content_sha1: sha1,
    content_size: latest.size,
    content_format: model === 'wikitext' ? 'text/x-wiki' : 'application/json',
    origin_rev_id: latest.id,
  };
  return {
    ...revisionIdentity(latest),
    rev_sha1: sha1,
    rev_size: latest.size,
    comment: latest.hidden?.comment ? undefined : '',
    editor: latest.hidden?.user ? undefined : USER,
    ...visibilityFields(latest.hidden),
    content_slots: { main },
  };
}

const base36 = (hex) => BigInt(`0x${hex}`).toString(36).padStart(31, '0');

const meta = ({ domain }, { title }) => ({
  uri: `https://${domain}/wiki/${encodeURI(underscored(title))}`,
  domain,
});
