import { join } from 'node:path';
import { concatMap, defer, lastValueFrom, Subject, takeUntil, tap, toArray } from 'rxjs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openLocalState } from '../../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../../connectors/embedded/sqlite-log.js';
import type { Topic } from '../../../schemas/topics.js';
import { range } from '../../../src/core/lists.js';
import { DeadLetters } from '../../../src/log/dead-letters.js';
import { BadMessageError, OutageError, RequestFault } from '../../../src/core/ports/errors.js';
import type { LogRecord } from '../../../src/core/ports/log.js';
import type { StreamEvent } from '../../../topologies/events.js';
import { BATCH, Batches } from '../../../topologies/sources/batches.js';
import { consume } from '../../../topologies/sources/consume.js';
import { scratchFolder } from '../../support/scratch.js';

const numbers = (count: number) => range(count).map(String);

async function open(values: string[], topic: Topic = 'revisions') {
  const folder = scratchFolder();
  const [log, state] = [openSqliteLog(join(folder, 'log')), openLocalState(join(folder, 'state'))];
  onTestFinished(async () => void (await Promise.all([log.close(), state.close()])));
  await log.append(
    topic,
    values.map((value) => ({ key: 'k', value: Buffer.from(value) })),
  );
  const tried: string[] = [];
  const disk = { isFull: false };
  let ranOut = false;

  /** One process's life. `work` sees each batch, and may throw, or have the process die or be stopped. */
  function live(
    work: (batch: string[]) => 'dies' | 'runs out of memory' | 'is stopped' | Promise<void> | void = () => {},
    onEvent: () => unknown = () => {},
  ) {
    let isDead = false;
    const end = new Subject<void>();
    const checkpoints = {
      get: (key: string) => state.checkpoints.get(key),
      set(counts: Record<string, number>) {
        if (disk.isFull) throw new OutageError('full');
        if (!isDead) state.checkpoints.set(counts);
      },
    };
    let isWatched = false;
    const memory = {
      ranOut: () => ranOut,
      async start() {
        [isWatched, ranOut] = [true, false];
        return { stop: () => (isWatched = false) };
      },
    };
    const handleBatch = (records: LogRecord[]) =>
      defer(async (): Promise<StreamEvent> => {
        const batch = records.map(({ value }) => value.toString());
        tried.push(batch.join(' '));
        const fate = await work(batch);
        isDead = fate === 'dies' || fate === 'runs out of memory';
        if (isWatched) ranOut = fate === 'runs out of memory';
        if (fate) end.next();
        return { type: 'out-of-scope' };
      });
    const consumer = { topic, group: 'g', upstreamEnded: () => true, batchSize: BATCH.records };
    return lastValueFrom(
      consume({ log, checkpoints, memory }, consumer, concatMap(handleBatch)).pipe(
        tap(onEvent),
        takeUntil(end),
        toArray(),
      ),
    );
  }
  return {
    log,
    tried,
    disk,
    live,
    progress: () => log.progress(topic, 'g'),
    letters: () => new DeadLetters(log).list(),
  };
}

function stopClock() {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe('Batches', () => {
  async function sizes(values: string[], msEach: number) {
    stopClock();
    const batches = new Batches(await (await open(values)).log.subscribe('revisions', 'g'), BATCH.records);
    const lengths = [];
    for (let batch; (batch = await batches.next(0)).length;) {
      lengths.push(batch.length);
      vi.advanceTimersByTime(msEach * batch.length);
    }
    return lengths;
  }

  test('double up to the most, and the last is what is left', async () =>
    expect(await sizes(numbers(200), 0)).toEqual([1, 2, 4, 8, 16, 32, 64, 64, 9]));

  test('hold what fits their time, and one record however slow', async () => {
    expect(await sizes(numbers(12), BATCH.ms / 3.5)).toEqual([1, 2, 3, 3, 3]);
    expect(await sizes(numbers(3), BATCH.ms * 10)).toEqual([1, 1, 1]);
  });

  test('close at their bytes', async () =>
    expect(await sizes(Array(7).fill('x'.repeat(BATCH.bytes / 2)), 0)).toEqual([1, 2, 2, 2]));

  test('keep the records taken before an error', async () => {
    stopClock();
    const subscription = await (await open(numbers(3))).log.subscribe('revisions', 'g');
    const batches = new Batches(subscription, 2);
    await batches.next(0);
    const next = subscription.next;
    vi.spyOn(subscription, 'next')
      .mockImplementationOnce(next)
      .mockRejectedValueOnce(new OutageError('down'));
    expect([await batches.next(0), await batches.next(0)]).toMatchObject([[{ offset: 1 }], [{ offset: 2 }]]);
  });
});

describe('consume', () => {
  test('commits a batch only once it is handled', async () => {
    stopClock();
    const { live, progress, tried } = await open(numbers(7));
    const consumed: number[] = [];
    await live(async () => void consumed.push((await progress()).consumed));
    expect([tried, consumed, await progress()]).toEqual([
      ['0', '1 2', '3 4 5 6'],
      [0, 1, 3],
      { consumed: 7, lag: 0 },
    ]);
  });

  test('repeats a whole batch after an outage', async () => {
    stopClock();
    const { live, tried } = await open(numbers(3));
    await live(() => {
      if (tried.length === 2) throw new OutageError('down');
    });
    expect(tried).toEqual(['0', '1 2', '1 2']);
  });

  test('postpones a record that a server keeps failing on, until it is the last', async () => {
    stopClock();
    const { live, tried, letters, progress } = await open(['a', 'faulty', 'b']);
    const events = await live((batch) => {
      if (batch.includes('faulty') && tried.length < 10) throw new RequestFault('500');
    });
    expect(tried).toEqual(['a', 'faulty b', ...Array(3).fill('faulty'), 'b', ...Array(4).fill('faulty')]);
    expect(events.filter(({ type }) => type === 'notice')).toHaveLength(1);
    expect([await letters(), await progress()]).toEqual([[], { consumed: 4, lag: 0 }]);
  });

  test('rejects only the bad record of a batch', async () => {
    stopClock();
    const { live, tried, letters, progress } = await open(numbers(7));
    await live((batch) => {
      if (batch.includes('4')) throw new BadMessageError('bad');
    });
    expect(tried.slice(2)).toEqual(['3 4 5 6', '3', '4', '5', '6']);
    expect([await letters(), await progress()]).toMatchObject([[{ position: { offset: 4 } }], { lag: 0 }]);
  });

  test('commits a dead letter before it emits it, and makes it once through an outage of its topic', async () => {
    const { log, tried, live, progress } = await open(['bad']);
    const append = vi.spyOn(log, 'append').mockRejectedValueOnce(new OutageError('down'));
    const lags: Promise<unknown>[] = [];
    await live(
      () => Promise.reject(new BadMessageError('bad')),
      () => lags.push(progress()),
    );
    expect([tried, append.mock.calls.length, await Promise.all(lags)]).toMatchObject([
      ['bad'],
      2,
      [{ lag: 1 }, { lag: 0 }],
    ]);
  });

  test('finds the record of a batch that uses up the memory, and rejects it', async () => {
    stopClock();
    const { live, tried, letters, progress } = await open(['a', 'b', 'poison', 'c']);
    while ((await progress()).lag)
      await live((batch) => (batch.includes('poison') ? 'runs out of memory' : undefined));
    expect(tried).toEqual(['a', 'b poison', 'b', 'poison', 'poison', 'poison', 'c']);
    expect(await letters()).toMatchObject([
      { position: { offset: 2 }, reason: expect.stringContaining('memory') },
    ]);
  });

  test('never gives up a record that is in hand at every kill, and lets the others pass it', async () => {
    stopClock();
    const { live, letters, progress } = await open(['slow', 'a']);
    const handled: string[] = [];
    const handle = (batch: string[]) => void handled.push(...batch);
    for (let kills = 0; kills < 30; kills++)
      await live((batch) => (batch.includes('slow') ? 'dies' : handle(batch)));
    expect(handled).toEqual(['a']);
    const [notice] = await live(handle);
    expect(notice).toMatchObject({ message: expect.stringMatching(/died \d+ times at revisions offset 2/) });
    expect([handled, await letters(), (await progress()).lag]).toEqual([['a', 'slow'], [], 0]);
  });

  test('blames no record for kills that come soon after each start', async () => {
    const { live, letters } = await open(numbers(4));
    for (let kills = 0; kills < 40; kills++) await live(() => 'dies');
    const handled: string[] = [];
    await live((batch) => void handled.push(...batch));
    expect([handled.sort(), await letters()]).toEqual([numbers(4), []]);
  });

  test('never moves a record of an ordered topic, and does not count a stop as a crash', async () => {
    const { live, tried, letters, progress } = await open(['first', 'second'], 'verdicts');
    for (let stops = 0; stops < 4; stops++) await live(() => 'is stopped');
    for (let kills = 0; kills < 2; kills++) await live(() => 'dies');
    expect(await live(() => 'dies')).toEqual([]);
    await live();
    expect([tried.slice(-2), await letters(), await progress()]).toEqual([
      ['first', 'second'],
      [],
      { consumed: 2, lag: 0 },
    ]);
  });

  test('does not count as crashes the attempts that a full disk cut short', async () => {
    const { live, tried, disk, letters, progress } = await open(['a']);
    await live(() => {
      if (tried.length > 3) return;
      disk.isFull = true;
      setTimeout(() => (disk.isFull = false));
      throw new OutageError('full');
    });
    expect([tried.length, await letters(), await progress()]).toEqual([4, [], { consumed: 1, lag: 0 }]);
  });
});
