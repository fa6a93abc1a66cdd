import { isEmptyObject } from 'es-toolkit';
import { ApiRefusal, type Params } from './action-api.js';
import { inSeconds, type HostedPage } from './pages.js';
import type { HostedSite } from './titles.js';

export type Result = Record<string, unknown>;

/** The prefix of a module's parameters, and what fills in the result. That gives its continuation, if it has one. */
type Modules = Record<string, [prefix: string, run: (result: Result) => string | void]>;

interface Offer {
  list: Modules;
  /** Finds the pages that the request names, noting them in the result, and gives the modules that describe them. */
  prop?: (result: Result) => Modules;
}

/** `action=query`. */
export function query(params: Params, site: HostedSite, { list, prop }: Offer): object {
  if (params.get('formatversion') !== '2' || params.has('generator'))
    throw new ApiRefusal('stand-in', 'The stand-in answers only formatversion=2, and has no generators.');
  const [pagesState, finishedBefore = ''] = params.get('continue')?.split('||') ?? [];
  const arePagesDone = pagesState === '-';
  const finished = finishedBefore.split('|').filter(Boolean);
  const [result, continuation]: [Result, Result] = [{}, {}];
  const meta: Modules = { siteinfo: ['si', () => void (result.general = siteInfo(site))] };
  let isBatchComplete = true;

  for (const [group, modules] of Object.entries({
    prop: prop?.(arePagesDone ? {} : result) ?? {},
    list,
    meta,
  })) {
    const asked = params.choices('query', group, Object.keys(modules));
    for (const [name, [prefix, run]] of Object.entries(modules).filter(([name]) => asked.includes(name))) {
      if (finished.includes(name) || (group === 'prop' && arePagesDone)) {
        params.ignore(prefix);
        continue;
      }
      const next = run(result);
      if (next === undefined) finished.push(name);
      else continuation[`${prefix}continue`] = next;
      if (next !== undefined && group === 'prop') isBatchComplete = false;
    }
  }
  const state = `${isBatchComplete ? '-' : ''}||${finished.join('|')}`;
  return {
    batchcomplete: isBatchComplete || undefined,
    continue: isEmptyObject(continuation) ? undefined : { ...continuation, continue: state },
    query: isEmptyObject(result) ? undefined : result,
  };
}

export function redirectFilter(params: Params, name: string): (page: HostedPage) => boolean {
  const wanted = params.choice(name, ['all', 'redirects', 'nonredirects']);
  return (page) => wanted === 'all' || Boolean(page.redirect) === (wanted === 'redirects');
}

export function namespaceFilter(params: Params, name: string): (page: HostedPage) => boolean {
  const wanted = params.integers(name);
  return ({ ns }) => wanted.length === 0 || wanted.includes(ns);
}

const siteInfo = ({ id, lang, domain }: HostedSite): object => ({
  mainpage: 'Main Page',
  base: `https://${domain}/wiki/Main_Page`,
  case: 'first-letter',
  lang,
  articlepath: '/wiki/$1',
  scriptpath: '/w',
  server: `//${domain}`,
  servername: domain,
  wikiid: id,
  time: inSeconds(Date.now()),
});
