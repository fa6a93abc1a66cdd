import { expect, test, vi } from 'vitest';
import { setUp } from '../support/follower.js';

test('a page that is suppressed on a polled wiki leaves the graph within a day', async () => {
  const { wiki, fetch, log, start, pass, jump, held } = setUp({}, { events: undefined });
  // MediaWiki's recent changes have no row for it.
  vi.stubGlobal('fetch', (url: string, init: RequestInit) =>
    url.includes('list=recentchanges') ? Response.json({ query: { recentchanges: [] } }) : fetch(url, init),
  );
  for (const title of ['A', 'B']) wiki.edit({ title, text: 'x' });
  await start({}, { backfill: true });
  wiki.delete('B', { suppress: true });
  await pass(10);
  const requests = log.total;
  await pass(30);
  expect([await held(), log.total]).toEqual([{ A: 'x', B: 'x' }, requests]);

  jump(24 * 60 * 60 * 1000);
  await pass(30);
  expect([await held(), log.total]).toEqual([{ A: 'x' }, requests + 1]);
});
