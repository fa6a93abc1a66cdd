import { expect, test } from 'vitest';
import { readScope } from '../../../src/app/scope.js';
import { sitesOf } from '../../../src/app/sites.js';
import { scratchFile } from '../../support/scratch.js';

const shown = (settings: Parameters<typeof sitesOf>[0]) => JSON.parse(JSON.stringify(sitesOf(settings)));

test.for([
  ['enwiki', 'https://en.wikipedia.org/w/api.php', 'enwiki'],
  ['SimpleWiki', 'https://simple.wikipedia.org/w/api.php', 'simplewiki'],
  ['zh_min_nanwiki', 'https://zh-min-nan.wikipedia.org/w/api.php', 'zh_min_nanwiki'],
  ['enwikivoyage', 'https://en.wikivoyage.org/w/api.php', 'enwikivoyage'],
  ['en.wikipedia.org', 'https://en.wikipedia.org/w/api.php', 'enwiki'],
  ['https://en.wikipedia.org/wiki/Main_Page#Top', 'https://en.wikipedia.org/w/api.php', 'enwiki'],
])('%s is a Wikimedia wiki, with Wikidata and EventStreams', ([wiki, api, site]) => {
  expect(shown({ wiki })).toEqual({
    wiki: api,
    site,
    wikibase: 'https://www.wikidata.org/w/api.php',
    events: 'https://stream.wikimedia.org/',
  });
});

test.for([
  ['http://127.0.0.1:81', 'http://127.0.0.1:81/w/api.php'],
  ['http://127.0.0.1/w/', 'http://127.0.0.1/w/api.php'],
  ['http://127.0.0.1/api.php?action=help', 'http://127.0.0.1/api.php'],
  ['http://127.0.0.1/mw/index.php/Main_Page', 'http://127.0.0.1/mw/api.php'],
])('%s brings in no site of Wikimedia’s', ([wiki, api]) => {
  expect(shown({ wiki })).toEqual({ wiki: api, site: 'enwiki' });
  expect(shown({ wikidata: wiki })).toEqual({ wikibase: api, site: 'enwiki' });
});

test('a dump replaces the live Wikidata, and a seed stands behind it', () => {
  expect(shown({ wiki: 'enwiki', wikidata: 'all.json' })).not.toHaveProperty('wikibase');
  expect(shown({ wiki: 'enwiki', wikidataSeed: 'all.json' })).toMatchObject({
    wikibase: /wikidata/,
    dump: 'all.json',
  });
  expect(() => sitesOf({ wikidataSeed: 'all.json' })).toThrow('seeds a live Wikibase');
  expect(() => sitesOf({ wiki: 'english' })).toThrow('a name such as enwiki');
  expect(() => sitesOf({ wiki: 'http://me:secret@127.0.0.1' })).toThrow(
    /^--wiki must hold no user or password$/,
  );
});

test('titles and categories are read as people write them', async () => {
  const lines = [
    '\uFEFFruna_Holm ',
    '',
    'https://en.wikipedia.org/wiki/%C3%85s_(town)#History',
    '"Lunsby, Velmark"',
    '* [[Tide|the tide]]',
    '"Heroes"',
  ];
  const scope = await readScope({
    page: ['Runa Holm'],
    pageList: scratchFile('titles.txt', lines.join('\r\n')),
    category: ['category:lighthouse_keepers'],
  });
  expect(scope.titles).toEqual(['"Heroes"', 'Lunsby, Velmark', 'Runa Holm', 'Tide', 'Ås (town)']);
  expect(scope.categories).toEqual(['Lighthouse keepers']);
  await expect(readScope({ pageList: scratchFile('empty.txt', '\n') })).rejects.toThrow('lists no title');
  await expect(readScope({ pageList: scratchFile('table.tsv', 'Ås\t7') })).rejects.toThrow(
    'line 1 is no title',
  );
});
