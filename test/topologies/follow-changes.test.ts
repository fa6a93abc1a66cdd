import { describe, expect, test } from 'vitest';
import { range } from '../../src/core/lists.js';
import { versionOf } from '../../src/graph/page-steps.js';
import { setUp } from '../support/follower.js';
import { itemJson } from '../support/stand-in.js';

describe('changes', () => {
  test('edits coalesce, and canaries, other wikis and other namespaces cost no request', async () => {
    const { wiki, stream, log, start, pass, sent } = setUp();
    await start();
    for (const text of ['One.', 'Two.', 'Three.']) wiki.edit({ title: 'Runa Holm', text });
    await pass(30);
    expect(await sent()).toMatchObject([
      {
        source: 'enwiki',
        revisionId: '3',
        text: 'Three.',
        subject: 'Q1',
        url: 'https://en.wikipedia.org/wiki/Runa_Holm',
      },
    ]);
    const requests = log.total;
    stream.canary();
    stream.foreign();
    wiki.edit({ title: 'Talk:Runa Holm', text: 'Hm.' });
    await pass(30);
    expect(log.total).toBe(requests);
  });

  test('a move, a delete and a restore each outrank the last', async () => {
    const { wiki, start, pass, held, kinds } = setUp();
    await start({}, { coalesceMs: 0 });
    const states = [];
    for (const act of [
      () => wiki.edit({ title: 'Ås', text: 'A hill.' }),
      () => wiki.move('Ås', 'Åsen', { redirect: false }),
      () => wiki.delete('Åsen'),
      () => wiki.undelete('Åsen'),
      () => [wiki.delete('Åsen'), wiki.undelete('Åsen', { newPageId: true })],
      () => wiki.move('Åsen', 'User:Åsen', { redirect: false }),
    ]) {
      act();
      await pass(3);
      states.push(Object.keys(await held()).join());
    }
    expect(states).toEqual(['Ås', 'Åsen', '', 'Åsen', 'Åsen', '']);
    expect((await kinds()).slice(0, 4)).toEqual(['edit 1', 'move 2', 'delete 2', 'edit 2']);
  });

  test('a hidden revision is erased, and a suppressed page keeps no title', async () => {
    const { wiki, start, pass, held, kinds, sent } = setUp();
    await start();
    wiki.edit({ title: 'Ås', text: 'Libel.' });
    await pass(30);
    wiki.edit({ title: 'Ås', text: 'A hill.' });
    wiki.hide(1);
    await pass(30);
    expect([await kinds(), await held()]).toEqual([
      ['edit 1', 'suppress 1', 'suppress 1', 'edit 2'],
      { Ås: 'A hill.' },
    ]);
    await start();
    await pass(30);
    expect(await kinds(), 'the rewound event is not acted on again').toHaveLength(4);
    wiki.hide(2);
    await pass(30);
    expect(await held()).toEqual({});
    wiki.hide(2, { text: false });
    await pass(30);
    expect(await held()).toEqual({ Ås: 'A hill.' });
    wiki.delete('Ås', { suppress: true });
    await pass(30);
    expect([await held(), (await sent()).at(-1)?.kind, (await sent()).at(-1)?.title]).toEqual([
      {},
      'suppress',
      undefined,
    ]);
  });

  test('a lagging replica is asked again, and a text that is lost becomes a dead letter', async () => {
    const { wiki, faults, start, pass, held, kinds, events } = setUp();
    for (const title of ['Ås', 'Tide']) wiki.edit({ title, text: 'Old.', silent: true });
    await start({}, { backfill: true });
    faults.replicaLag('wiki', 50_000);
    wiki.edit({ title: 'Ås', text: 'New.' });
    wiki.edit({ title: 'Fell', text: 'Made.' });
    wiki.delete('Tide');
    wiki.loseText(wiki.edit({ title: 'Gap', text: 'Lost.' }).revisionId);
    await pass(200);
    expect(await held()).toEqual({ Ås: 'New.', Fell: 'Made.' });
    expect(await kinds()).toHaveLength(5);
    expect(events.filter(({ type }) => type === 'dead-letter')).toMatchObject([
      { letter: { position: { page: 'enwiki:4', revision: '5' } } },
    ]);
  });

  test('text that is over the size of one answer comes in parts', async () => {
    const { wiki, start, pass, held } = setUp({ resultBytes: 30_000 });
    await start();
    for (const i of range(60)) wiki.edit({ title: `Page ${i}`, text: 'x'.repeat(4000) });
    await pass(60);
    expect(Object.keys(await held())).toHaveLength(60);
  });

  test('a change to a subject’s item sends its page again, under the same version', async () => {
    const { wiki, wikidata, start, pass, sent } = setUp();
    await start();
    wiki.edit({ title: 'Runa Holm', text: 'A keeper.' });
    await pass(30);
    wikidata.edit(itemJson('Q2', 'Lunsby'));
    await pass(30);
    expect(await sent()).toHaveLength(1);
    wikidata.edit(itemJson('Q20', 'Runa', {}, { sitelinks: {} }));
    wikidata.merge('Q1', 'Q20');
    await pass(30);
    wikidata.edit({ ...wikidata.get('Q20'), claims: {} });
    await pass(30);
    const revisions = await sent();
    expect(revisions.map(({ subject }) => subject)).toEqual(['Q1', 'Q20', 'Q20']);
    expect(new Set(revisions.map((revision) => JSON.stringify(versionOf(revision)))).size).toBe(1);
    expect(new Set(revisions.map(({ subjectAsOf }) => subjectAsOf)).size).toBe(3);
  });
});
