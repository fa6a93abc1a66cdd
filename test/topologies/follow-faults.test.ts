import { describe, expect, test } from 'vitest';
import { Tally } from '../../src/app/tally.js';
import { range } from '../../src/core/lists.js';
import { SILENT } from '../../src/core/ports/logger.js';
import { setUp } from '../support/follower.js';
import { itemJson } from '../support/stand-in.js';

describe('faults', () => {
  test('a page that the wiki fails on is postponed and named, and holds up no other', async () => {
    const { wiki, faults, start, pass, held, events } = setUp();
    await start();
    for (const i of range(8)) wiki.edit({ title: `Page ${i}`, text: 'x' });
    faults.always('wiki', 'html', {
      status: 500,
      when: ({ revids = '' }) => revids.split('|').includes('3'),
    });
    await pass(180);
    expect(Object.keys(await held())).toHaveLength(7);
    expect(events).toContainEqual({
      type: 'notice',
      message: expect.stringContaining('Page enwiki:3 is postponed'),
    });
    faults.restore();
    await pass(130);
    expect(Object.keys(await held())).toHaveLength(8);
  });

  test('what must be erased waits for no outage, wherever the page has gone, and though it is restored', async () => {
    const { wiki, faults, builders, start, pass, kinds } = setUp();
    await start();
    for (const title of ['A', 'B', 'C']) wiki.edit({ title, text: 'Libel.' });
    await pass(30);
    wiki.move('C', 'User:C', { redirect: false });
    await pass(30);
    faults.always('wiki', 'drop');
    builders.lag = 1000;
    wiki.edit({ title: 'A', text: 'Mended.' });
    wiki.hide(1);
    wiki.delete('B', { suppress: true });
    wiki.undelete('B');
    wiki.hide(3);
    await pass(2);
    expect(new Set((await kinds()).slice(4))).toEqual(new Set(['suppress 1', 'suppress 2', 'suppress 3']));
  });

  test('an item that a lagging replica gave is fetched again', async () => {
    const { wiki, wikidata, faults, connect, settled, start, pass } = setUp();
    await start({}, { coalesceMs: 0 });
    wiki.edit({ title: 'Runa Holm', text: 'A keeper.' });
    await pass(5);
    faults.replicaLag('wikidata', 3000);
    wikidata.edit(itemJson('Q1', 'Runa Holm'));
    await pass(20);
    expect((await settled(connect().kb.subjects(['Q1']))).get('Q1')?.statements).toEqual([]);
  });

  test('the stream is left alone for as long as it asks, and ever longer while it only fails', async () => {
    const { stream, faults, log, start, pass } = setUp();
    faults.next('events', 429, { retryAfter: 90 });
    await start();
    await pass(80);
    expect(log.requests.events.stream).toBe(1);
    for (let i = 0; i < 120; i++) await pass(0.5).then(() => stream.error());
    expect(log.requests.events.stream).toBeLessThan(10);
  });
});

test('when it can’t keep up it says so, with its lag, and drops nothing', async () => {
  const { wiki, builders, start, pass, held, events } = setUp();
  await start();
  builders.lag = 1000;
  for (const i of range(70)) wiki.edit({ title: `Page ${i}`, text: 'x' });
  await pass(650);
  const warnings: string[] = [];
  const tally = new Tally({ ...SILENT, warn: (line) => warnings.push(line) });
  for (const event of events) tally.note(event);
  expect(warnings).toEqual([
    expect.stringContaining('Not keeping up with enwiki: 10 min behind, 70 changed pages waiting'),
  ]);
  builders.lag = 0;
  await pass(20);
  expect(Object.keys(await held())).toHaveLength(70);
});
