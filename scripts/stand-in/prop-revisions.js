import { ApiError } from './action-api.js';
import { continuationOf } from './query.js';
import { textOf } from './revisions.js';

const FIELDS = ['ids', 'flags', 'timestamp', 'user', 'size', 'sha1', 'contentmodel', 'comment', 'content'];
const SINGLE_PAGE_PARAMETERS = ['rvlimit', 'rvstartid', 'rvendid', 'rvdir'];

/** `prop=revisions`: the named revisions, each page's latest, or one page's history. */
export function revisions(store, params, { found, revisions: named }) {
  const fields = params.choices('revisions', 'rvprop', FIELDS, 'ids|timestamp|flags|comment|user');
  const inSlots = params.list('rvslots').length > 0;
  if (!inSlots && fields.includes('content')) {
    params.warn(
      'revisions',
      'Because "rvslots" was not specified, a legacy format has been used for the output.',
    );
  }
  const isHistory = SINGLE_PAGE_PARAMETERS.some((name) => params.has(name));
  if (isHistory && (named?.length > 0 || found.length > 1)) {
    throw new ApiError(
      'invalidparammix',
      `${SINGLE_PAGE_PARAMETERS.join(', ')} may only be used on a single page.`,
    );
  }
  const max = fields.includes('content') ? params.limits.values : params.limits.listItems;
  const limit = isHistory ? params.limit('revisions', 'rvlimit', { max }) : Infinity;
  const from = continuationOf(params, 'rvcontinue', named ? /^\d+$/ : /^\d+\|\d+$/)
    ?.split('|')
    .map(Number);
  const entries = new Map(found.map(({ page, entry }) => [page.id, entry]));

  let selected, positionOf;
  if (isHistory) {
    selected = found.flatMap(({ page }) => history(store, page, params, from?.[1]));
    positionOf = ({ id, timestamp }) => `${timestamp.replace(/\D/g, '')}|${id}`;
  } else if (named) {
    selected = named.filter(({ id }) => !from || id >= from[0]);
    positionOf = ({ id }) => String(id);
  } else {
    selected = found.map(({ page }) => page.latest).filter(({ pageId }) => !from || pageId >= from[0]);
    positionOf = ({ id, pageId }) => `${pageId}|${id}`;
  }
  for (const [count, revision] of selected.entries()) {
    const row = describe(revision, fields, inSlots);
    if (count === limit || !params.fits(row)) return positionOf(revision);
    (entries.get(revision.pageId).revisions ??= []).push(row);
  }
  return undefined;
}

function history(store, page, params, continueAt) {
  const isForward = params.choice('rvdir', ['older', 'newer']) === 'newer';
  const [start, end] = [continueAt ?? params.integers('rvstartid')[0], params.integers('rvendid')[0]];
  const [low = 0, high = Infinity] = isForward ? [start, end] : [end, start];
  const selected = [...store.history(page)].filter(({ id }) => id >= low && id <= high);
  return isForward ? selected.reverse() : selected;
}

function describe(revision, fields, inSlots) {
  const { id, parentId, timestamp, size, sha1, hidden = {}, lost } = revision;
  const parts = {
    ids: { revid: id, parentid: parentId },
    flags: { minor: false },
    timestamp: { timestamp },
    user: hidden.user ? { userhidden: true } : { user: 'Example' },
    size: { size },
    sha1: hidden.text ? { sha1hidden: true } : { sha1 },
    comment: hidden.comment ? { commenthidden: true } : { comment: '' },
  };
  const main = fields.includes('contentmodel') ? { contentmodel: 'wikitext' } : {};
  if (fields.includes('content')) {
    if (hidden.text) main.texthidden = true;
    else if (lost) main.textmissing = true;
    else
      Object.assign(main, {
        contentmodel: 'wikitext',
        contentformat: 'text/x-wiki',
        content: textOf(revision),
      });
  }
  const row = Object.assign({}, ...fields.map((field) => parts[field]));
  if (hidden.suppressed && Object.keys({ ...row, ...main }).some((key) => key.endsWith('hidden'))) {
    row.suppressed = true;
  }
  return { ...row, ...(inSlots && Object.keys(main).length > 0 ? { slots: { main } } : main) };
}
