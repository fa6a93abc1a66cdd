import { concat, defer, lastValueFrom, map, NEVER, of, throwError, timer, take } from 'rxjs';
import { TestScheduler } from 'rxjs/testing';
import { describe, expect, test } from 'vitest';
import { BadMessageError, OutageError, UsageError } from '../../src/core/ports/errors.js';
import { feed } from '../../topologies/operators/feed.js';
import { pull } from '../../topologies/operators/pull.js';
import { settingAside } from '../../topologies/operators/set-aside.js';
import { waitOutOutages } from '../../topologies/operators/wait-out-outages.js';
import { writeFacts } from '../../topologies/operators/write-facts.js';

const inVirtualTime: TestScheduler['run'] = (body) =>
  new TestScheduler((actual, expected) => expect(actual).toEqual(expected)).run(body);

/** Work that fails with each error in turn, and then gives `x`. */
const failing = (...errors: Error[]) =>
  defer(() => (errors.length ? throwError(() => errors.shift()) : of('x')));

describe('pull', () => {
  const source = (items: string) => {
    const iterator = items[Symbol.iterator]();
    return () => of(iterator.next());
  };

  test('takes the next item only when the last is handled', () =>
    inVirtualTime(({ cold, expectObservable, expectSubscriptions }) => {
      const work = cold('-x-|');
      expectObservable(pull(source('ab'), (item) => work.pipe(map(() => item)))).toBe('-a--b-|');
      expectSubscriptions(work.subscriptions).toBe(['^--!', '---^--!']);
    }));

  test('ends at once on an empty source, and at an error of the handler', () =>
    inVirtualTime(({ cold, expectObservable }) => {
      expectObservable(pull(source(''), () => NEVER)).toBe('|');
      expectObservable(pull(source('ab'), () => cold('--#'))).toBe('--#');
    }));

  test('stops an endless source when unsubscribed', () =>
    inVirtualTime(({ cold, expectObservable, expectSubscriptions }) => {
      const work = cold('-x|');
      expectObservable(
        pull(
          () => of({ value: 0 }),
          () => work,
        ),
        '^---!',
      ).toBe('-x-x');
      expectSubscriptions(work.subscriptions).toBe(['^-!', '--^-!']);
    }));
});

describe('waitOutOutages', () => {
  const outage = (waitMs: number) => ({ type: 'outage', message: 'down', waitMs });

  test('waits longer each time, and reports each wait', () =>
    inVirtualTime(({ expectObservable }) => {
      const work = failing(new OutageError('down'), new OutageError('down'));
      expectObservable(waitOutOutages(work)).toBe('a 499ms b 999ms (x|)', {
        a: outage(500),
        b: outage(1000),
        x: 'x',
      });
    }));

  test('never gives up, nor waits over half a minute', () =>
    inVirtualTime(({ flush }) => {
      const seen: unknown[] = [];
      waitOutOutages(throwError(() => new OutageError('down')))
        .pipe(take(20_000))
        .subscribe((event) => seen.push(event));
      flush();
      expect([seen.length, seen.at(-1)]).toEqual([20_000, outage(30_000)]);
    }));

  test('lets other errors through', () =>
    inVirtualTime(({ expectObservable }) => {
      const error = new Error('bug');
      expectObservable(waitOutOutages(failing(error))).toBe('#', undefined, error);
    }));
});

describe('settingAside', () => {
  const crash = new Error('boom');

  test.each([
    ['a bad message at once', [new BadMessageError('no text')], 'no text'],
    ['nothing after two crashes', [crash, crash], 'x'],
    ['the third crash', [crash, crash, crash], 'it failed 3 times: boom'],
  ])('gives up on %s', (_, errors, outcome) =>
    inVirtualTime(({ expectObservable }) => {
      expectObservable(failing(...errors).pipe(settingAside()((reason) => of(reason)))).toBe('(a|)', {
        a: outcome,
      });
    }),
  );

  test('blames the machine for the third message in a row that fails', async () => {
    const setAside = settingAside();
    const outcome = (fails: boolean) =>
      lastValueFrom((fails ? throwError(() => crash) : of('done')).pipe(setAside(() => of('set aside'))));
    const outcomes = [];
    for (const fails of [true, true, false, true, true]) outcomes.push(await outcome(fails));
    expect(outcomes).toEqual(['set aside', 'set aside', 'done', 'set aside', 'set aside']);
    await expect(outcome(true)).rejects.toThrow('3 pages in a row failed: boom');
  });

  test.each([new OutageError('down'), new UsageError('wrong')])('never blames the message for %s', (error) =>
    inVirtualTime(({ expectObservable }) => {
      expectObservable(failing(error).pipe(settingAside()((reason) => of(reason)))).toBe(
        '#',
        undefined,
        error,
      );
    }),
  );
});

test('feed runs both at once, and tells the second when the first has ended', () =>
  inVirtualTime(({ cold, expectObservable }) => {
    const downstream = (ended: () => boolean) =>
      timer(2, 3).pipe(
        take(2),
        map(() => (ended() ? 'y' : 'n')),
      );
    expectObservable(cold('-a-|').pipe(feed(downstream))).toBe('-an--(y|)');
  }));

test('a batch fails only once the write of its last part has ended', async () => {
  let isWritten = false;
  const writePages = async () => {
    await lastValueFrom(timer(10));
    isWritten = true;
    return [];
  };
  const ports = {
    log: { append: async () => 0 },
    graph: { writePages },
    verdicts: { catchUp: async () => {} },
  };
  const parts = concat(of([]), failing(new OutageError('down')));
  await expect(lastValueFrom(parts.pipe(writeFacts(ports, 'built')))).rejects.toThrow('down');
  expect(isWritten).toBe(true);
});
