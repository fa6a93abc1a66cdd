import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { StandIn, urlsOf } from '../../tools/stand-in/index.js';

const URLS = urlsOf('http://127.0.0.1');
const HEADERS = { 'user-agent': 'test/1 (test@example.org)', 'accept-encoding': 'gzip' };
const PAGE_CHANGE = 'mediawiki.page_change.v1';
const QUERY = { action: 'query', format: 'json', formatversion: '2', maxlag: '5' };

type Fields = Record<string, string>;
let peers: StandIn;

const call = (service: 'wiki' | 'wikidata', params: Fields = {}, headers: Fields = {}) =>
  peers.fetch(`${URLS[service]}?${new URLSearchParams({ ...QUERY, ...params })}`, {
    headers: { ...HEADERS, ...headers },
  });
const ask = async (service: 'wiki' | 'wikidata', params: Fields) => (await call(service, params)).json();
const connect = (query = '', headers: Fields = {}) =>
  peers.fetch(`${URLS.events}/${PAGE_CHANGE}${query}`, { headers: { ...HEADERS, ...headers } });
const broken = () => peers.log.violations.map(({ rule }) => rule);

const item = (id: string, title: string) => ({
  id,
  labels: { en: { language: 'en', value: title } },
  sitelinks: { enwiki: { site: 'enwiki', title } },
});

/** The next `count` events of the one open connection. */
async function read(response: Response, count: number) {
  peers.stream.cut({ after: count });
  const frames: EventSourceMessage[] = [];
  createParser({ onEvent: (frame) => frames.push(frame) }).feed(await response.text());
  return frames.map(({ id, data }) => ({ id: id!, ...JSON.parse(data) }));
}

beforeEach(() => {
  vi.useFakeTimers();
  peers = new StandIn({ entities: [item('Q1', 'Ada'), item('Q2', 'Bo'), item('Q3', 'Cy')] });
});
afterEach(async () => {
  vi.useRealTimers();
  await peers.close();
});

describe("the stand-in's log of violations", () => {
  it('stays empty for a client that uses the whole budget', async () => {
    for (let i = 0; i < 450; i++) {
      expect((await call(i % 2 ? 'wiki' : 'wikidata')).status).toBe(200);
      vi.advanceTimersByTime(300);
    }
    expect(broken()).toEqual([]);
    expect(peers.log.requests).toEqual({ wiki: { query: 225 }, wikidata: { query: 225 }, events: {} });
  });

  it.each([
    [10, 'test/1'],
    [200, HEADERS['user-agent']],
  ])('notes the request after %i in a minute from "%s", over both APIs', async (limit, agent) => {
    for (let i = 0; i < limit; i++) {
      await call('wiki', {}, { 'user-agent': agent });
      vi.advanceTimersByTime(250);
    }
    const refusal = await call('wikidata', {}, { 'user-agent': agent });
    expect(refusal.status).toBe(429);
    expect(refusal.headers.get('retry-after')).toBe(String(Math.ceil(60 - limit / 4)));
    expect(broken()).toEqual(['per-minute']);
  });

  it.each<[string, () => Promise<unknown>]>([
    ['in-flight', () => Promise.all([call('wiki'), call('wikidata')])],
    ['no-maxlag', () => call('wiki', { maxlag: '' })],
    ['no-gzip', () => call('wiki', {}, { 'accept-encoding': 'identity' })],
    ['user-agent', () => call('wiki', {}, { 'user-agent': 'node' })],
    ['too-many-values', () => call('wiki', { pageids: [...Array(51).keys()].join('|') })],
    ['url-length', () => call('wiki', { titles: 'é'.repeat(2_000) })],
    ['stream-connections', () => Promise.all([connect(), connect(), connect()])],
  ])('notes %s', async (rule, act) => {
    await act();
    expect(broken()).toEqual([rule]);
  });

  it('notes the fifth request in a second', async () => {
    for (let i = 0; i < 5; i++) await call('wiki');
    expect(broken()).toEqual(['per-second']);
  });

  it.each([
    ['retry-after', 429, { retryAfter: 5 }],
    ['retry-after', 503, { retryAfter: 5 }],
    ['maxlag-wait', 'maxlag', { retryAfter: null }],
    ['slow-reply-wait', 'slow', { ms: 1_001 }],
  ] as const)('notes %s until the wait after a %s reply is over', async (rule, kind, options) => {
    peers.faults.next('wiki', kind, options);
    await Promise.all([call('wiki'), vi.runAllTimersAsync()]);
    vi.advanceTimersByTime(4_999);
    await call('wiki');
    vi.advanceTimersByTime(1);
    await call('wiki');
    expect(broken()).toEqual([rule]);
  });
});

describe("the stand-in's stream", () => {
  it('skips the rest of a millisecond, and all of a topic at -1, for a client that trusts the id', async () => {
    const first = await connect();
    for (const pageId of [2, 4]) peers.wiki.edit({ title: `Page ${pageId}`, text: 'a', pageId });
    const [{ id }] = await read(first, 1);
    expect(JSON.parse(id)).toEqual([
      { topic: `eqiad.${PAGE_CHANGE}`, partition: 0, timestamp: Date.now() + 1 },
      { topic: `codfw.${PAGE_CHANGE}`, partition: 0, offset: -1 },
    ]);
    vi.advanceTimersByTime(1);
    for (const pageId of [5, 6]) peers.wiki.edit({ title: `Page ${pageId}`, text: 'a', pageId });

    const resumed = await connect('?since=0', { 'last-event-id': id });
    peers.wiki.edit({ title: 'Page 7', text: 'a' });
    expect((await read(resumed, 2)).map(({ page }) => page.page_id)).toEqual([6, 7]);
    expect(await read(await connect('?since=0'), 5)).toHaveLength(5);
  });

  it("tells a page's life", async () => {
    peers.wiki.edit({ title: 'Old name', text: 'a' });
    peers.wiki.edit({ title: 'Old name', text: 'a' });
    peers.wiki.hide(peers.wiki.move('Old name', 'New name').revisionId);
    peers.wiki.delete('New name', { suppress: true });
    peers.wiki.undelete('New name', { newPageId: 9 });
    expect(await read(await connect('?since=0'), 5)).toMatchObject([
      { page_change_kind: 'create', revision: { rev_id: 1 } },
      { page_change_kind: 'move', prior_state: { page: { page_title: 'Old_name' } } },
      { page_change_kind: 'visibility_change', revision: { rev_id: 2, is_content_visible: false } },
      { page_change_kind: 'delete', revision: { rev_id: 2 } },
      { page_change_kind: 'undelete', page: { page_id: 9 }, prior_state: { page: { page_id: 1 } } },
    ]);
  });

  it('cuts a connection at 15 minutes, unless it has stalled', async () => {
    await connect();
    peers.stream.stall();
    const healthy = await connect();
    vi.advanceTimersByTime(15 * 60_000);
    expect(await healthy.text()).toBe(':ok\n\n');
    expect(peers.stream.connections).toBe(1);
  });
});

describe("the stand-in's APIs", () => {
  it('shows the earlier state of a page while the replica lags', async () => {
    peers.wiki.edit({ title: 'Ada', text: 'a' });
    peers.faults.replicaLag('wiki', 2_000);
    peers.wiki.edit({ title: 'Ada', text: 'b' });
    expect((await ask('wiki', { revids: '2' })).query).toEqual({
      badrevids: { 2: { revid: 2, missing: true } },
    });
    vi.advanceTimersByTime(2_000);
    expect((await ask('wiki', { revids: '2', prop: 'info' })).query.pages).toMatchObject([{ lastrevid: 2 }]);
  });

  it('answers for merged, doubly redirected, absent and malformed ids', async () => {
    peers.wikidata.merge('Q1', 'Q2');
    peers.wikidata.merge('Q2', 'Q3');
    expect((await ask('wikidata', { action: 'wbgetentities', ids: 'Q1|Q2|Q4', props: '' })).entities).toEqual(
      {
        Q1: { id: 'Q1', missing: '' },
        Q2: { id: 'Q3', type: 'item', redirects: { from: 'Q2', to: 'Q3' } },
        Q4: { id: 'Q4', missing: '' },
      },
    );
    const { error } = await ask('wikidata', { action: 'wbgetentities', ids: 'Q3|Q2147483648' });
    expect(error).toMatchObject({ code: 'no-such-entity', id: 'Q2147483648' });
  });

  it('drops the entities that do not fit, with only a warning', async () => {
    peers.limits.resultBytes = 15;
    const reply = await ask('wikidata', { action: 'wbgetentities', ids: 'Q1|Q2', props: 'labels' });
    expect(Object.keys(reply.entities)).toEqual(['Q1']);
    expect(Object.keys(reply)).toEqual(['warnings', 'entities', 'success']);
  });

  it('generates what was never stored, until it is deleted', async () => {
    const pageByTitle = (title: string) =>
      title === 'Dee' ? { pageId: 7, text: () => 'a' } : { pageId: 8, text: '#REDIRECT [[Dee]]' };
    peers = new StandIn({ fallbacks: { pageByTitle, entityByTitle: (title) => item('Q7', title) } });
    const pages = async () =>
      (await ask('wiki', { titles: 'd', redirects: '1', prop: 'pageprops' })).query.pages;
    expect(await pages()).toEqual([{ pageid: 7, ns: 0, title: 'Dee', pageprops: { wikibase_item: 'Q7' } }]);
    peers.wiki.delete('Dee');
    expect(await pages()).toEqual([{ ns: 0, title: 'Dee', missing: true }]);
  });

  it('serves, and hangs up, over HTTP', async () => {
    vi.useRealTimers();
    const urls = await peers.listen();
    const post = () =>
      fetch(urls.wikidata, {
        method: 'POST',
        headers: HEADERS,
        body: new URLSearchParams({ ...QUERY, action: 'wbsearchentities', search: 'aD', language: 'en' }),
      });
    peers.faults.next('wikidata', 'drop');
    await expect(post()).rejects.toThrow('fetch failed');
    expect((await (await post()).json()).search).toMatchObject([{ id: 'Q1', match: { text: 'Ada' } }]);

    const leaving = new AbortController();
    onTestFinished(() => leaving.abort());
    const open = () => fetch(`${urls.events}/${PAGE_CHANGE}`, { headers: HEADERS, signal: leaving.signal });
    const response = await open();
    peers.stream.canary();
    expect(await read(response, 1)).toMatchObject([{ wiki_id: 'enwiki', meta: { domain: 'canary' } }]);
    await open();
    leaving.abort();
    await expect.poll(() => peers.stream.connections).toBe(0);
  });
});
