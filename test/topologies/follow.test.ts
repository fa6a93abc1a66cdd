import { join } from 'node:path';
import fc from 'fast-check';
import { lastValueFrom, type Subscription } from 'rxjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import type { Revision } from '../../schemas/revision.js';
import { Tally } from '../../src/cli/tally.js';
import { compareVersions, isRemoval } from '../../src/facts/version.js';
import { remember } from '../../src/following/admit.js';
import type { ScopeRules } from '../../src/following/scope.js';
import { range } from '../../src/lists.js';
import { versionOf } from '../../src/pipeline/page-steps.js';
import { SILENT } from '../../src/ports/logger.js';
import { parseRevision } from '../../src/text/revision.js';
import type { StreamEvent } from '../../topologies/events.js';
import { follow, type FollowSettings } from '../../topologies/follow.js';
import { admission } from '../support/following.js';
import { itemJson, virtualSites } from '../support/stand-in.js';

const DAY_MS = 24 * 60 * 60 * 1000;
const ENTITIES = [
  itemJson('Q1', 'Runa Holm', { P31: ['Q11'] }),
  itemJson('Q2', 'Lunsby', { P31: ['Q12'] }),
  itemJson('Q10', 'Person'),
  itemJson('Q11', 'Keeper', { P279: ['Q10'] }),
  itemJson('Q12', 'Town', { P279: ['Q12'] }),
];

function setUp(limits = {}) {
  const sites = virtualSites({ entities: ENTITIES, limits });
  const topics = openSqliteLog(join(sites.folder, 'log'));
  const events: StreamEvent[] = [];
  const builders = { lag: 0 };
  let running: Subscription | undefined;
  onTestFinished(async () => {
    running?.unsubscribe();
    await topics.close();
    expect(sites.standIn.log.violations).toEqual([]);
  });

  function open(rules: Partial<ScopeRules> = {}, settings: Partial<FollowSettings> = {}) {
    const { services, wiki, kb } = sites.connect();
    const log = { ...topics, progress: async () => ({ consumed: 0, ...builders }) };
    const ports = { log, wiki, feeds: () => services.feeds(), ...admission(rules, kb, sites.folder) };
    const defaults = {
      setting: JSON.stringify(rules),
      coalesceMs: 15_000,
      backfill: false,
      drain: false,
      prefetch: true,
    };
    return follow(ports, { ...defaults, ...settings });
  }
  const stop = () => running?.unsubscribe();
  async function start(...given: Parameters<typeof open>) {
    stop();
    running = open(...given).subscribe((event) => events.push(event));
    await sites.pass(5);
  }
  async function sent() {
    const revisions: Revision[] = [];
    for await (const { value } of topics.read('revisions')) revisions.push(parseRevision(value.toString()));
    return revisions;
  }
  /** What a graph would hold: the text of each page whose newest version is no removal. */
  async function held() {
    const inOrder = (await sent()).sort((a, b) => compareVersions(versionOf(a), versionOf(b)));
    const newest = [...new Map(inOrder.map((revision) => [revision.pageId, revision])).values()];
    return Object.fromEntries(
      newest.filter((revision) => !isRemoval(revision)).map(({ title, text }) => [title, text]),
    );
  }
  const kinds = async () => (await sent()).map(({ kind, revisionId }) => `${kind} ${revisionId}`);
  return { ...sites, ...sites.standIn, events, builders, open, start, stop, sent, held, kinds };
}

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

describe('faults', () => {
  test('a page that the wiki fails on is put off and named, and holds up no other', async () => {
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
      message: expect.stringContaining('Page enwiki:3 is put off'),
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

describe('resuming', () => {
  test('a cut within one millisecond’s events loses none, nor does a quiet data centre waking up meanwhile', async () => {
    const { wiki, stream, start, stop, pass, held, kinds } = setUp();
    await start();
    stream.cut({ after: 1 });
    stream.sameMillisecond(() => ['A', 'B', 'C'].map((title) => wiki.edit({ title, text: 'x' })));
    await pass(30);
    stop();
    stream.switchover();
    wiki.hide(wiki.edit({ title: 'D', text: 'x' }).revisionId - 1, { text: true });
    await pass(30);
    await start();
    await pass(30);
    expect(Object.keys(await held()).sort()).toEqual(['A', 'B', 'D']);
    expect((await kinds()).filter((kind) => kind.startsWith('edit'))).toHaveLength(4);
  });

  test('the 15-minute cut is no outage, and a silent connection is given up', async () => {
    const { wiki, stream, start, pass, held, events } = setUp({ streamCutMs: 20_000 });
    await start();
    await pass(50);
    stream.stall();
    wiki.edit({ title: 'A', text: 'x' });
    await pass(90);
    expect([await held(), events.filter(({ type }) => type === 'outage')]).toEqual([{ A: 'x' }, []]);
  });

  test('after longer than the stream’s history, it says so and checks every page', async () => {
    const { wiki, stream, start, stop, pass, jump, held, events } = setUp();
    await start();
    for (const title of ['A', 'B']) wiki.edit({ title, text: 'Old.' });
    await pass(30);
    stop();
    wiki.edit({ title: 'A', text: 'New.' });
    wiki.delete('B');
    stream.expire();
    jump(8 * DAY_MS);
    await start();
    expect(await held()).toEqual({ A: 'New.' });
    expect(events).toContainEqual({ type: 'notice', message: expect.stringContaining('--backfill') });
  });

  test('it takes over the pages that a file loaded, and fetches only those that have changed', async () => {
    const { wiki, folder, start, kinds } = setUp();
    const filed = admission({}, undefined, folder);
    for (const title of ['A', 'B']) {
      const page = wiki.edit({ title, text: 'Old.', silent: true });
      await remember(filed, parseRevision(JSON.stringify({ source: 'enwiki', ...page, text: '' })));
    }
    wiki.edit({ title: 'B', text: 'New.', silent: true });
    await start();
    expect(await kinds()).toEqual(['edit 3']);
  });

  const title = fc.constantFrom('A', 'B', 'C', 'Runa Holm');
  const act = fc.tuple(
    fc.constantFrom(
      'edit',
      'edit',
      'edit',
      'move',
      'delete',
      'undelete',
      'cut',
      'drop',
      'error',
      'switchover',
      'restart',
      '429',
      'outage',
      'lag',
    ),
    title,
    title,
    fc.constantFrom(0, 0, 0.3, 2, 7),
  );
  test.for(
    fc
      .sample(fc.array(act, { minLength: 40, maxLength: 40 }), { seed: 3, numRuns: 8 })
      .map((acts, run) => ({ run, acts })),
  )('random acts and faults end with the wiki’s own pages: run $run', async ({ acts }) => {
    const { wiki, stream, faults, start, pass, held } = setUp();
    const [live, deleted] = [new Map<string, string>(), new Map<string, string>()];
    const transfer = (from: typeof live, title: string, to: typeof live, as = title) =>
      to.set(as, from.get(title)!) && from.delete(title);
    await start({}, { coalesceMs: 1000 });
    for (const [step, [kind, title, to, seconds]] of acts.entries()) {
      if (kind === 'edit') wiki.edit({ title, text: live.set(title, `Text ${step}.`).get(title)! });
      if (kind === 'move' && live.has(title) && !live.has(to) && transfer(live, title, live, to))
        wiki.move(title, to, { redirect: false });
      if (kind === 'delete' && live.has(title) && transfer(live, title, deleted)) wiki.delete(title);
      if (kind === 'undelete' && deleted.has(title) && !live.has(title) && transfer(deleted, title, live))
        wiki.undelete(title);
      if (kind === 'cut' || kind === 'drop' || kind === 'error' || kind === 'switchover') stream[kind]();
      if (kind === 'restart') await start({}, { coalesceMs: 1000 });
      if (kind === '429') faults.next('wiki', 429, { retryAfter: 3 });
      if (kind === 'outage') faults.next('wikidata', 'drop', { times: 5 });
      if (kind === 'lag') faults.replicaLag('wiki', 4000);
      await pass(seconds);
    }
    await pass(100);
    expect(await held()).toEqual(Object.fromEntries(live));
  });
});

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
