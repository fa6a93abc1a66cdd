import { isEmptyObject } from 'es-toolkit';
import { ApiRefusal, type Params } from '../mediawiki/action-api.js';
import type { Result } from '../mediawiki/query.js';
import type { PageSet } from './page-set.js';
import { textOf, type SavedRevision } from './page-store.js';

const FIELDS = ['ids', 'flags', 'timestamp', 'user', 'size', 'sha1', 'comment', 'content'];

/** `prop=revisions`: the named revisions, or each page's latest. */
export function revisions(params: Params, { found, revisions: named }: PageSet): string | undefined {
  const fields = params.choices('revisions', 'rvprop', FIELDS, 'ids|timestamp|flags|comment|user');
  if (params.has('rvlimit') || params.has('rvslots') !== fields.includes('content'))
    throw new ApiRefusal('stand-in', 'The stand-in lists no history, and gives content only in slots.');
  const from = parseInt(params.continuation('rvcontinue', named ? /^\d+$/ : /^\d+\|\d+$/) ?? '0');
  const selected =
    named?.filter(({ id }) => id >= from) ??
    found.flatMap(({ page }) => (page.id >= from ? page.latest : []));
  for (const revision of selected) {
    const row = describe(revision, fields);
    if (!params.fits(row)) return named ? String(revision.id) : `${revision.pageId}|${revision.id}`;
    for (const { page, entry } of found) if (page.id === revision.pageId) (entry.revisions ??= []).push(row);
  }
  return undefined;
}

function describe(
  { id, parentId, timestamp, size, sha1, text, hidden = {}, lost }: SavedRevision,
  fields: string[],
): Result {
  const parts: Record<string, Result> = {
    ids: { revid: id, parentid: parentId },
    flags: { minor: false },
    timestamp: { timestamp },
    user: hidden.user ? { userhidden: true } : { user: 'Example' },
    size: { size },
    sha1: hidden.text ? { sha1hidden: true } : { sha1 },
    comment: hidden.comment ? { commenthidden: true } : { comment: '' },
  };
  const row = fields.reduce<Result>((all, field) => ({ ...all, ...parts[field] }), {});
  let main = {};
  if (fields.includes('content')) {
    const content = { contentmodel: 'wikitext', contentformat: 'text/x-wiki', content: textOf(text) };
    main = hidden.text ? { texthidden: true } : lost ? { textmissing: true } : content;
  }
  if (hidden.suppressed && Object.keys({ ...row, ...main }).some((key) => key.endsWith('hidden')))
    row.suppressed = true;
  return isEmptyObject(main) ? row : { ...row, slots: { main } };
}
