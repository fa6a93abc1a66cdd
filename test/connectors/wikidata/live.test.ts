import { expect, test } from 'vitest';
import { cachesIn } from '../../../connectors/wikidata/answer-cache.js';
import { resolveTargets } from '../../../src/link/targets.js';
import { range } from '../../../src/core/lists.js';
import { OutageError } from '../../../src/core/ports/errors.js';
import { item, knowledgeBase } from '../../support/pages.js';
import { claim, itemJson, virtualSites } from '../../support/stand-in.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const term = (language: string, value: string) => ({ language, value });
const ENTITIES = [
  itemJson('Q1', 'Runa Holm', { P19: ['Q3'] }),
  itemJson('Q2', 'Lunsby'),
  itemJson('Q3', 'Old Lunsby'),
  itemJson('Q4', 'Lunsby Harbour'),
  itemJson(
    'Q5',
    'Velmark',
    {},
    { labels: { mul: term('mul', 'Velmark') }, aliases: { mul: [term('mul', 'Velmarken')] } },
  ),
];
const seedOf = (...items: ReturnType<typeof item>[]) => ({
  ...knowledgeBase(items),
  fingerprint: () => 'seed',
});

function setUp(limits = {}, entities = ENTITIES) {
  const sites = virtualSites({ entities, limits });
  return { ...sites, ...sites.standIn, kb: sites.connect().kb };
}

test('a link finds the redirect’s own item, or else its target’s, but never that of a page it names a section of', async () => {
  const { wiki, kb, settled } = setUp();
  const pages = {
    Lunsby: 'A town.',
    'Lunsby Harbour': '#REDIRECT [[Lunsby#Harbour]]',
    'Lunsby Church': '#REDIRECT [[Lunsby#Church]]',
    Lunsbye: '#REDIRECT [[Lunsby]]',
    Loop: '#REDIRECT [[Loop]]',
    Stub: 'No item.',
  };
  for (const [title, text] of Object.entries(pages)) wiki.edit({ title, text });
  expect(await settled(kb.itemsByTitle([...Object.keys(pages), 'Red link', 'A|B', 'lunsby']))).toEqual(
    new Map([
      ['Lunsby', 'Q2'],
      ['Lunsby Harbour', 'Q4'],
      ['Lunsby Church', undefined],
      ['Lunsbye', 'Q2'],
      ['Stub', undefined],
      ['lunsby', 'Q2'],
    ]),
  );
});

test('a section redirect stays unlinked, though a seed has its title as an alias', async () => {
  const { wiki, connect, settled } = setUp();
  wiki.edit({ title: 'Lunsby', text: 'A town.' });
  wiki.edit({ title: 'Lunsby Church', text: '#REDIRECT [[Lunsby#Church]]' });
  const { kb } = connect({}, seedOf(item('Q2', 'Lunsby', { aliases: ['Lunsby Church'] })));
  const link = { title: 'Lunsby Church' };
  const resolve = await settled(resolveTargets({ source: 'w', pageId: '1' }, [{}, link], kb, undefined));
  expect(resolve(link, 'the church').value).toMatchObject({ id: 'local:w:title:Lunsby Church' });
});

test('missing and malformed ids cost the others nothing, and `mul` gives a label', async () => {
  const { kb, settled } = setUp({ maxEntityNumber: 500 });
  const found = await settled(kb.entities(['Q0', 'Q99', 'Q9999999999', 'Q501', 'local:x', 'Q5']));
  expect([...found]).toEqual([
    ['Q5', { id: 'Q5', label: 'Velmark', aliases: ['Velmarken'], title: 'Velmark', statements: [] }],
  ]);
});

test('a merged item is the one that it became, also in statements that still name it', async () => {
  const { wikidata, kb, settled } = setUp();
  wikidata.merge('Q3', 'Q2');
  expect((await settled(kb.subjects(['Q1']))).get('Q1')?.statements).toMatchObject([{ value: { id: 'Q2' } }]);
  expect((await settled(kb.entities(['Q3']))).get('Q3')?.id).toBe('Q2');
});

test('asks again for what a large answer left out, by id and by title', async () => {
  const claims = { P1: range(20).map(() => claim('Q1')) };
  const large = range(60).map((i) => itemJson(`Q${i + 1}`, `Page ${i}`, {}, { claims }));
  const { kb, settled, log } = setUp({ resultBytes: 20_000 }, large);
  expect((await settled(kb.entities(range(60).map((i) => `Q${i + 1}`)))).size).toBe(60);
  expect((await settled(kb.itemsByTitle(range(70).map((i) => `Page ${i}`)))).size).toBe(60);
  expect(log.requests.wikidata.wbgetentities).toBeGreaterThan(4);
  expect(log.violations).toEqual([]);
});

test('after slow replies it tries smaller batches, and loses no item', async () => {
  const many = range(200).map((i) => itemJson(`Q${i + 1}`, `Page ${i}`));
  const { kb, settled, log } = setUp({ latencyMs: 1500 }, many);
  expect((await settled(kb.itemsByTitle(range(200).map((i) => `Page ${i}`)))).size).toBe(200);
  expect(log.requests.wikidata.wbgetentities).toBeGreaterThan(4);
  expect(log.violations).toEqual([]);
});

test('answers, and the lack of one, are kept on disk until they expire or are known to be old', async () => {
  const { wikidata, connect, kb, settled, log, jump } = setUp();
  const label = async (lookup: ReturnType<typeof kb.entities>) => (await settled(lookup)).get('Q2')?.label;
  await label(kb.entities(['Q2', 'Q99']));
  wikidata.edit(itemJson('Q2', 'Second'));
  jump(6 * DAY_MS);
  expect([await label(connect().kb.entities(['Q2', 'Q99'])), log.total]).toEqual(['Lunsby', 1]);
  jump(2 * DAY_MS);
  expect(await label(kb.entities(['Q2']))).toBe('Second');
  wikidata.edit(itemJson('Q2', 'Third'));
  jump(1000);
  expect(await label(kb.subjects(['Q2'], new Date().toISOString()))).toBe('Third');
});

test('a seed answers with no request, and never again for an item that has changed', async () => {
  const { wikidata, connect, settled, log, jump } = setUp();
  const { kb } = connect({}, seedOf(item('Q3', 'Old Lunsby')));
  expect((await settled(kb.itemsByTitle(['Old Lunsby']))).get('Old Lunsby')).toBe('Q3');
  expect([(await settled(kb.entities(['Q3']))).get('Q3')?.id, log.total]).toEqual(['Q3', 0]);
  wikidata.merge('Q3', 'Q2');
  kb.expire({ id: 'Q3' });
  await settled(kb.entities(['Q3']));
  jump(30 * DAY_MS);
  await settled(kb.entities(['Q1']));
  expect((await settled(kb.entities(['Q3']))).get('Q3')?.id).toBe('Q2');
});

test('an answer is not kept if a change was heard of while it was on its way', async () => {
  const { folder, kb, settled } = setUp();
  const lookups = Promise.all([kb.entities(['Q1', 'Q3']), kb.itemsByTitle(['Lunsby', 'Velmark'])]);
  await Promise.race([lookups, new Promise((resolve) => process.nextTick(resolve))]);
  for (const id of ['Q1', 'Q2']) kb.expire({ id, titles: ['Lunsby'] });
  await settled(lookups);
  const [cache] = cachesIn(folder);
  expect(cache!.get('entity', ['Q1', 'Q2', 'Q3', 'Q5']).unknown).toEqual(['Q1', 'Q2']);
  expect(cache!.get('title', ['Lunsby', 'Velmark']).unknown).toEqual(['Lunsby']);
  cache!.close();
});

test('an outage is never cached as "no such item"', async () => {
  const { faults, kb, settled } = setUp();
  faults.always('wikidata', 'drop');
  await expect(settled(kb.itemsByTitle(['Lunsby']))).rejects.toThrow(OutageError);
  faults.restore();
  expect((await settled(kb.itemsByTitle(['Lunsby']))).get('Lunsby')).toBe('Q2');
});

test('a name finds only the items that are called exactly so', async () => {
  const { kb, settled } = setUp();
  expect(await settled(kb.itemsByName(['Lunsby', 'Luns', 'lunsby']))).toEqual(new Map([['Lunsby', ['Q2']]]));
});

test('a purge erases the words that only a page can have supplied', async () => {
  const { folder, kb, settled, log } = setUp();
  await settled(kb.itemsByTitle(['Lunsby', 'Runa Holm', 'A slur']));
  const [cache] = cachesIn(folder);
  cache!.eraseWords(['Runa Holm']);
  expect(cache!.get('title', ['Lunsby', 'Runa Holm', 'A slur']).unknown).toEqual(['Runa Holm', 'A slur']);
  cache!.close();
  expect(log.violations).toEqual([]);
});
