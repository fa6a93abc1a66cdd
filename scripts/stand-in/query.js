import { ApiError } from './action-api.js';
import { inSeconds } from './revisions.js';

const CANONICAL_NAMES = { 4: 'Project', 5: 'Project talk' };

/**
 * `action=query`. Each module has the `prefix` of its parameters, and a `run` that fills in the result and gives
 * its continuation, if it has one.
 */
export function query(params, { site, namespaces, props = {}, lists = {}, resolvePages }) {
  if (params.get('formatversion') !== '2' || params.has('generator')) {
    throw new ApiError('stand-in', 'The stand-in answers only formatversion=2, and has no generators.');
  }
  const metas = {
    siteinfo: { prefix: 'si', run: (_, result) => siteinfo(params, result, site, namespaces) },
  };
  const [pagesState, finishedBefore = ''] = params.get('continue')?.split('||') ?? [];
  const finished = finishedBefore.split('|').filter(Boolean);
  const result = {};
  const pages = resolvePages?.(params, pagesState === '-' ? {} : result);
  const continuation = {};
  let batchcomplete = true;

  for (const [group, modules] of Object.entries({ prop: props, list: lists, meta: metas })) {
    for (const name of params.choices('query', group, Object.keys(modules))) {
      const { prefix, run } = modules[name];
      if (finished.includes(name) || (group === 'prop' && pagesState === '-')) {
        params.ignore(prefix);
        continue;
      }
      const next = run(params, result, pages);
      if (next === undefined) finished.push(name);
      else continuation[`${prefix}continue`] = next;
      if (next !== undefined && group === 'prop') batchcomplete = undefined;
    }
  }
  const state = `${batchcomplete ? '-' : ''}||${finished.join('|')}`;
  return {
    batchcomplete,
    continue: Object.keys(continuation).length > 0 ? { ...continuation, continue: state } : undefined,
    query: Object.keys(result).length > 0 ? result : undefined,
  };
}

/** The first `limit` of the `[position, row]` pairs, and the position of the next. */
export function takeRows(pairs, limit) {
  const rows = [];
  for (const [position, row] of pairs) {
    if (rows.length === limit) return { rows, next: position };
    rows.push(row);
  }
  return { rows };
}

export function continuationOf(params, name, pattern) {
  const value = params.get(name);
  if (value === undefined || pattern.test(value)) return value;
  const info = 'Invalid continue param. You should pass the original value returned by the previous query.';
  throw new ApiError('badcontinue', info);
}

export function redirectFilter(params, name) {
  const wanted = params.choice(name, ['all', 'redirects', 'nonredirects']);
  return (page) => wanted === 'all' || Boolean(page.redirect) === (wanted === 'redirects');
}

function siteinfo(params, result, { id, lang, domain }, namespaces) {
  const wanted = params.choices(
    'siteinfo',
    'siprop',
    ['general', 'namespaces', 'namespacealiases'],
    'general',
  );
  if (wanted.includes('general')) {
    result.general = {
      mainpage: 'Main Page',
      base: `https://${domain}/wiki/Main_Page`,
      sitename: id === 'wikidatawiki' ? 'Wikidata' : 'Wikipedia',
      generator: 'MediaWiki 1.45.0',
      case: 'first-letter',
      lang,
      articlepath: '/wiki/$1',
      scriptpath: '/w',
      script: '/w/index.php',
      server: `//${domain}`,
      servername: domain,
      wikiid: id,
      time: inSeconds(Date.now()),
    };
  }
  if (wanted.includes('namespaces')) {
    const describe = (ns, name) => {
      const canonical = CANONICAL_NAMES[ns] ?? (name || undefined);
      return { id: ns, case: 'first-letter', name, canonical, content: ns === 0 };
    };
    result.namespaces = Object.fromEntries([...namespaces].map(([ns, name]) => [ns, describe(ns, name)]));
  }
  if (wanted.includes('namespacealiases')) result.namespacealiases = [{ id: 6, alias: 'Image' }];
}
