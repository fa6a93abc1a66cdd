import { lastValueFrom } from 'rxjs';
import { describe, expect, test } from 'vitest';
import type { ScopeRules } from '../../src/follow/scope.js';
import { setUp } from '../support/follower.js';
import { itemJson } from '../support/stand-in.js';

describe('scope', () => {
  function withPages() {
    const world = setUp();
    const pages = {
      'Runa Holm': '[[Category:Keepers]]',
      Lunsby: '[[Category:Towns]]',
      'Ivar Ek': '[[Category:Night keepers]]',
      Holm: '#REDIRECT [[Runa Holm]]',
      'Category:Night keepers': '[[Category:Keepers]]',
      'Category:Keepers': '[[Category:Night keepers]]',
    };
    for (const [title, text] of Object.entries(pages)) world.wiki.edit({ title, text, silent: true });
    return { ...world, titles: async () => Object.keys(await world.held()).sort() };
  }

  test.for([
    [{}, ['Ivar Ek', 'Lunsby', 'Runa Holm']],
    [{ titles: ['Holm', 'Nobody'] }, ['Runa Holm']],
    [{ categories: ['Keepers'] }, ['Runa Holm']],
    [{ categories: ['Keepers'], categoryDepth: 9 }, ['Ivar Ek', 'Runa Holm']],
    [{ types: ['Q10'] }, ['Runa Holm']],
    [{ types: ['Q12'], titles: ['Ivar Ek'] }, ['Ivar Ek', 'Lunsby']],
  ] as [Partial<ScopeRules>, string[]][])('a backfill of %j loads %j, once', async ([rules, expected]) => {
    const { open, settled, titles, sent } = withPages();
    for (let run = 0; run < 2; run++)
      await settled(lastValueFrom(open(rules, { backfill: true, drain: true })));
    expect([await titles(), (await sent()).length]).toEqual([expected, expected.length]);
  });

  test('a listed page is followed under a new title, and others cost no request', async () => {
    const { wiki, log, start, pass, titles } = withPages();
    await start({ titles: ['Lunsby', 'Nobody'] });
    const requests = log.total;
    wiki.edit({ title: 'Ivar Ek', text: 'x' });
    await pass(30);
    expect(log.total).toBe(requests);
    wiki.move('Lunsby', 'Lunsby (town)');
    wiki.edit({ title: 'Nobody', text: 'x' });
    await pass(30);
    expect(await titles()).toEqual(['Lunsby (town)', 'Nobody']);
    wiki.edit({ title: 'Lunsby', text: 'Now about something else.', silent: true });
    await start({ titles: ['Lunsby', 'Nobody'] });
    wiki.edit({ title: 'Lunsby (town)', text: 'x' });
    await pass(30);
    expect(await titles()).toEqual(['Lunsby (town)', 'Nobody']);
  });

  test('pages join and leave by their category, by their item’s type, and by a change of the scope', async () => {
    const { wiki, wikidata, start, pass, titles } = withPages();
    await start({ categories: ['Keepers'], types: ['Q12'] }, { backfill: true });
    await pass(10);
    expect(await titles()).toEqual(['Lunsby', 'Runa Holm']);
    wiki.edit({ title: 'Runa Holm', text: 'None.' });
    wiki.edit({ title: 'Ivar Ek', text: '[[Category:Keepers]]' });
    wikidata.edit(itemJson('Q2', 'Lunsby'));
    await pass(30);
    expect(await titles()).toEqual(['Ivar Ek']);
    await start({ titles: ['Lunsby'] }, { backfill: true });
    expect(await titles()).toEqual(['Lunsby']);
  });
});
