import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { range } from '../../../src/core/lists.js';
import { OutageError, UsageError } from '../../../src/core/ports/errors.js';
import { CONTACT, itemJson, virtualSites } from '../../support/stand-in.js';

function setUp() {
  const sites = virtualSites({ entities: [itemJson('Q1', 'Lunsby')], limits: { latencyMs: 40 } });
  sites.standIn.wiki.edit({ title: 'Lunsby', text: 'A town.' });
  return { ...sites, ...sites.connect(), log: sites.standIn.log };
}

test('two gateways on one machine keep one budget between them, and use most of it', async () => {
  const { wiki, connect, settled, log } = setUp();
  const other = connect().kb;
  const started = Date.now();
  await settled(
    Promise.all(range(120).flatMap((i) => [wiki.find([`Page ${i}`]), other.entities([`Q${i + 1}`])])),
  );
  expect(log.violations).toEqual([]);
  expect(log.total / ((Date.now() - started) / 60_000)).toBeGreaterThan(180);
  expect(log.recent[0]!.headers['user-agent']).toMatch(new RegExp(`^factstream/\\S+ \\(${CONTACT}\\) node/`));
});

test('page text overtakes lookups that are waiting', async () => {
  const { wiki, kb, settled, log } = setUp();
  await settled(
    Promise.all([
      ...range(3).map((i) => kb.entities([`Q${i + 1}`])),
      setImmediate().then(() => wiki.revisions(['1'])),
    ]),
  );
  expect(log.recent.map(({ action }) => action)).toEqual([
    'wbgetentities',
    'revisions',
    'wbgetentities',
    'wbgetentities',
  ]);
});

test.for([
  [429, { retryAfter: 17 }, 17],
  [429, { retryAfter: null }, 60],
  [503, {}, 60],
  ['maxlag', { retryAfter: 1 }, 5],
  ['maxlag', { retryAfter: 9 }, 9],
  ['html', {}, 5],
  ['drop', {}, 0],
  ['cut-json', {}, 0],
] as const)('after %s %j it waits %i s, and asks again', async ([fault, options, seconds]) => {
  const { standIn, wiki, settled, log, warnings } = setUp();
  standIn.faults.next('wiki', fault, options);
  expect((await settled(wiki.revisions(['1']))).get('1')?.text).toBe('A town.');
  expect(Math.floor((log.recent[1]!.time - log.recent[0]!.time) / 1000)).toBe(seconds);
  expect(log.violations).toEqual([]);
  expect(warnings).toEqual(seconds ? [expect.stringContaining(`waiting ${seconds} s`)] : []);
});

test('rests after a slow reply, and keeps a pause across a restart', async () => {
  const { standIn, wiki, connect, settled, log } = setUp();
  standIn.faults.next('wiki', 'slow');
  standIn.faults.next('wiki', 429, { times: 4, retryAfter: 30 });
  await settled(wiki.revisions(['1']));
  await expect(settled(wiki.revisions(['1']))).rejects.toThrow(OutageError);
  await settled(connect().wiki.revisions(['1']));
  expect([log.total, log.violations]).toEqual([6, []]);
});

test('a wrong URL is the user’s mistake, but the same answer from an API that worked is an outage', async () => {
  const { standIn, wiki, connect, settled } = setUp();
  const wrong = connect({ wiki: 'http://127.0.0.1/elsewhere' }).wiki.identify();
  await expect(settled(wrong)).rejects.toThrow(
    new UsageError("http://127.0.0.1/elsewhere/w/api.php answered 404: give the URL of the site's api.php"),
  );
  await settled(wiki.identify());
  standIn.faults.always('wiki', 'html', { status: 404 });
  await expect(settled(wiki.revisions(['1']))).rejects.toThrow(OutageError);
});

test('posts a query that is too long for a URL', async () => {
  const { standIn, wiki, settled, log } = setUp();
  const titles = range(50).map((i) => `${'Ж'.repeat(100)} ${i}`);
  for (const title of titles) standIn.wiki.edit({ title, text: 'Long.' });
  expect((await settled(wiki.find(titles))).size).toBe(50);
  expect(log.violations).toEqual([]);
});

test('the lag of Wikidata’s query service holds up neither reads nor the start', async () => {
  const { standIn, services, kb, settled, pass, log, warnings } = setUp();
  standIn.faults.always('wikidata', 'query-service', { lag: 3 * 60 * 60 });
  expect(await settled(services.feeds())).toHaveLength(1);
  expect((await settled(kb.entities(['Q1']))).get('Q1')?.label).toBe('Lunsby');
  expect([log.violations, warnings]).toEqual([[], [expect.stringContaining('The query service of')]]);

  standIn.faults.restore();
  await pass(600);
  await settled(kb.entities(['Q2']));
  const sent = log.recent.map(({ service, params }) => `${service} ${params.maxlag}`);
  expect(sent).toEqual(['wiki 5', 'wikidata 5', 'wikidata 195', 'wikidata 195', 'wikidata 5']);
});
