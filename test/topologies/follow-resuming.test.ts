import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { remember } from '../../src/follow/admit.js';
import { parseRevision } from '../../src/parse/revision.js';
import { setUp } from '../support/follower.js';
import { admission } from '../support/following.js';

const DAY_MS = 24 * 60 * 60 * 1000;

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
