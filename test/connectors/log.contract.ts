import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { openLocalState } from '../../connectors/embedded/local-state.js';
import { MAX_MESSAGE_BYTES } from '../../schemas/topics.js';
import { sendDeadLetter } from '../../src/log/dead-letters.js';
import { purge } from '../../src/graph/erasure/purge.js';
import { BadMessageError } from '../../src/core/ports/errors.js';
import type { GraphEraser } from '../../src/core/ports/graph.js';
import type { Log, LogRecord, Message, Subscription } from '../../src/core/ports/log.js';

/** Far longer than any record takes to arrive. */
export const PATIENCE_MS = 60_000;

const NO_GRAPH: GraphEraser = {
  findPages: async () => [],
  erasePage: async () => ({ current: true, evidence: 0, facts: 0 }),
  scrub: async () => true,
};

export const message = (key: string, value: string): Message => ({ key, value: Buffer.from(value) });
export const texts = (records: Message[]): string[] => records.map(({ value }) => value.toString());

/** Messages whose values count up from `first`, each with a key of its own unless `key` is given. */
export function numbered(
  count: number,
  { key, first = 0 }: { key?: string; first?: number } = {},
): Message[] {
  return Array.from({ length: count }, (_, index) =>
    message(key ?? `page:${first + index}`, `${first + index}`),
  );
}

export async function take(subscription: Subscription, count: number): Promise<LogRecord[]> {
  const records: LogRecord[] = [];
  while (records.length < count) {
    const record = await subscription.next(PATIENCE_MS);
    if (!record) throw new Error(`Only ${records.length} of ${count} records came`);
    records.push(record);
  }
  return records;
}

export async function commitBatch(subscription: Subscription, batch: LogRecord[]): Promise<void> {
  const lasts = new Map(batch.map((record) => [record.partition, record]));
  await Promise.all([...lasts.values()].map((record) => subscription.commit(record)));
}

export async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const collected: T[] = [];
  for await (const item of items) collected.push(item);
  return collected;
}

/** What every log must do. `createStore` makes an empty store, and returns the way to open it. */
export function logContract(createStore: () => () => Promise<Log>): void {
  let open: () => Promise<Log>;
  let log: Log;

  beforeEach(async () => {
    open = createStore();
    log = await open();
  });
  afterEach(() => log.close());

  it('delivers any messages unchanged, in order within each key and without gaps in each partition', async () => {
    const subscription = await log.subscribe('revisions', 'build');
    const key = fc.oneof(fc.constantFrom('', 'a', 'b', 'nul\0'), fc.string({ unit: 'grapheme' }));
    const value = fc.uint8Array().map((bytes) => Buffer.from(bytes));
    const nextOffsets = new Map<number, number>();
    const valuesOf = (key: string, messages: Message[]) =>
      messages.filter((each) => each.key === key).map((each) => each.value);

    await fc.assert(
      fc.asyncProperty(fc.array(fc.array(fc.record({ key, value }))), async (appends) => {
        await Promise.all(appends.map((messages) => log.append('revisions', messages)));
        const sent = appends.flat();
        const received = await take(subscription, sent.length);
        for (const { key } of sent) expect(valuesOf(key, received)).toEqual(valuesOf(key, sent));
        for (const { partition, offset } of received) {
          expect(offset).toBe(nextOffsets.get(partition) ?? 0);
          nextOffsets.set(partition, offset + 1);
        }
      }),
      { seed: 1, numRuns: 15, endOnFailure: true },
    );
  });

  it('gives nothing while the topic is empty, then what arrives during a wait', async () => {
    const subscription = await log.subscribe('revisions', 'build');
    expect(await subscription.next(0)).toBeUndefined();
    expect(await subscription.next(50)).toBeUndefined();
    const waiting = subscription.next(PATIENCE_MS);
    await log.append('revisions', [message('enwiki:1', 'text')]);
    expect(await waiting).toMatchObject({ topic: 'revisions', offset: 0, ...message('enwiki:1', 'text') });
  });

  it('resumes after the last commit when it is opened again', async () => {
    await log.append('revisions', numbered(5, { key: 'one page' }));
    const subscription = await log.subscribe('revisions', 'build');
    const [first, , third] = await take(subscription, 4);
    await subscription.commit(third!);
    await subscription.commit(first!);
    await log.close();

    log = await open();
    expect(texts(await take(await log.subscribe('revisions', 'build'), 2))).toEqual(['3', '4']);
  });

  it('fills a batch without waiting, and commits it through the last record of each partition', async () => {
    await log.append('revisions', numbered(300));
    const subscription = await log.subscribe('revisions', 'build');
    const batch = await take(subscription, 1);
    while (batch.length < 200) batch.push((await subscription.next(0))!);
    expect(new Set(texts(batch)).size).toBe(200);
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 0, lag: 300 });

    await commitBatch(subscription, batch);
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 200, lag: 100 });
    const uncommitted: LogRecord[] = [];
    for (let record; (record = await subscription.next(0));) uncommitted.push(record);
    expect(uncommitted).toHaveLength(100);
    await log.close();

    log = await open();
    const again = await take(await log.subscribe('revisions', 'build'), 100);
    expect(texts(again).sort()).toEqual(texts(uncommitted).sort());
  });

  it('loses nothing of a batch that is held while another member joins and leaves', async () => {
    await log.append('revisions', numbered(40));
    const first = await log.subscribe('revisions', 'build');
    const held = await take(first, 20);
    const second = await log.subscribe('revisions', 'build');
    await take(second, 15);
    await commitBatch(first, held);
    await second.close();

    const handled = new Set(texts(held));
    while ((await log.progress('revisions', 'build')).lag > 0) {
      const batch = await take(first, 1);
      for (const text of texts(batch)) handled.add(text);
      await commitBatch(first, batch);
    }
    expect(handled.size).toBe(40);
  });

  it("keeps each group's progress apart, topic by topic", async () => {
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 0, lag: 0 });
    await log.append('revisions', numbered(12));
    await log.append('groups', numbered(2));
    const revisions = await log.subscribe('revisions', 'build');
    const groups = await log.subscribe('groups', 'build');
    for (const record of (await take(revisions, 12)).slice(0, 7)) await revisions.commit(record);

    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 7, lag: 5 });
    expect(await log.progress('revisions', 'audit')).toEqual({ consumed: 0, lag: 12 });
    expect(await log.progress('groups', 'build')).toEqual({ consumed: 0, lag: 2 });
    expect(texts(await take(groups, 2)).sort()).toEqual(['0', '1']);
    expect(new Set(texts(await take(await log.subscribe('revisions', 'audit'), 12))).size).toBe(12);
  });

  it('gives a group that was rewound every record again', async () => {
    await log.append('revisions', numbered(3));
    const subscription = await log.subscribe('revisions', 'build');
    await commitBatch(subscription, await take(subscription, 3));
    // Only Kafka knows of members.
    if (!log.rewriter) expect(await log.rewind('revisions', 'build')).toBe(false);
    await subscription.close();
    expect(await log.rewind('revisions', 'build')).toBe(true);
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 0, lag: 3 });
  });

  it('ends a wait when its subscription closes', async () => {
    const subscription = await log.subscribe('revisions', 'build');
    const waiting = subscription.next(10 * PATIENCE_MS);
    await subscription.close();
    expect(await waiting).toBeUndefined();
  });

  it('reads an ordered topic from an offset to the end that it had when the read began', async () => {
    expect(await collect(log.read('models'))).toEqual([]);
    expect(await log.append('models', numbered(3))).toBe(0);
    expect(await log.append('models', numbered(2, { first: 3 }))).toBe(3);
    expect(await log.append('models', [])).toBe(5);
    expect(texts(await collect(log.read('models', 1)))).toEqual(['1', '2', '3', '4']);
    expect(await collect(log.read('models', 5))).toEqual([]);
    expect(await collect(log.read('models', 99))).toEqual([]);

    const offsets: number[] = [];
    for await (const record of log.read('models')) {
      offsets.push(record.offset);
      await log.append('models', [record]);
    }
    expect(offsets).toEqual([0, 1, 2, 3, 4]);
  });

  it('scans every partition of a topic, and moves no offset', async () => {
    expect(await collect(log.scan('revisions'))).toEqual([]);
    await log.append('revisions', numbered(12));
    expect(texts(await collect(log.scan('revisions'))).sort()).toEqual(texts(numbered(12)).sort());
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 0, lag: 12 });

    await log.append('dead-letters', numbered(3));
    await log.trim('dead-letters', 2);
    expect(texts(await collect(log.scan('dead-letters')))).toEqual(['2']);
  });

  it('overwrites records at their offsets beside a subscriber, if it has a rewriter', async () => {
    if (!log.rewriter) return;
    await log.append('revisions', numbered(4));
    const subscription = await log.subscribe('revisions', 'build');
    await subscription.commit((await take(subscription, 1))[0]!);
    const odd = ({ offset }: LogRecord) => (offset % 2 ? message('k', 'gone') : undefined);
    expect(await log.rewriter.overwrite('revisions', odd)).toBe(2);
    expect(await log.rewriter.overwrite('revisions', odd)).toBe(0);
    await log.rewriter.scrub();

    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 1, lag: 3 });
    expect(texts(await take(subscription, 3))).toEqual(['gone', '2', 'gone']);
    expect(await log.append('revisions', numbered(1))).toBe(4);
  });

  it("loses a purged page's dead letters and keeps the others, even if the purge dies before it trims", async () => {
    const lines = ['{"source":"w","pageId":10,', '{"source":"w","pageId":1,"text":"Secret', 'junk'];
    for (const [line, text] of lines.entries()) await sendDeadLetter(log, { file: 'f', line }, 'bad', text);
    const ports = { log, graph: NO_GRAPH, buffer: openLocalState(':memory:').buffer, caches: [] };
    const dying = { ...log, trim: () => Promise.reject(new Error('killed')) };
    await expect(purge({ ...ports, log: dying }, 'w:1')).rejects.toThrow('killed');

    expect((await purge(ports, 'w:1')).deadLetters).toEqual({ erased: 1, anonymous: 1 });
    const left = texts(await collect(log.scan('dead-letters')));
    expect(left.map((letter) => JSON.parse(letter).value)).toEqual([lines[0], lines[2]]);
  });

  it('trims an ordered topic without reusing its offsets', async () => {
    await log.append('model-chunks', numbered(5));
    await log.trim('model-chunks', 3);
    await log.trim('model-chunks', 1);
    expect(texts(await collect(log.read('model-chunks')))).toEqual(['3', '4']);
    expect(await log.progress('model-chunks', 'late')).toEqual({ consumed: 3, lag: 2 });

    await log.trim('model-chunks', 99);
    expect(await collect(log.read('model-chunks', 1))).toEqual([]);
    expect(await log.append('model-chunks', numbered(1))).toBe(5);
  });

  it('moves a subscriber on to the oldest record kept when its next one is trimmed', async () => {
    await log.append('model-chunks', numbered(1));
    const subscription = await log.subscribe('model-chunks', 'slow');
    await subscription.commit((await take(subscription, 1))[0]!);
    await log.append('model-chunks', numbered(4, { first: 1 }));
    await log.trim('model-chunks', 4);
    expect(texts(await take(subscription, 1))).toEqual(['4']);
  });

  it('carries incompressible messages up to the limit, in an append that is far over it', async () => {
    const sizes = [2 * 1024 * 1024, 10, MAX_MESSAGE_BYTES - 1, 900_000, 900_000];
    const sent = sizes.map((size, index) => ({ key: `${index}`, value: randomBytes(size) }));
    await log.append('revisions', sent);
    await log.append('model-chunks', sent.slice(3));

    const received = await take(await log.subscribe('revisions', 'build'), sent.length);
    const intact = received.filter(({ key, value }) => value.equals(sent[Number(key)]!.value));
    expect(intact.map(({ key }) => key).sort()).toEqual(['0', '1', '2', '3', '4']);
    expect((await collect(log.read('model-chunks'))).map(({ key }) => key)).toEqual(['3', '4']);
  });

  it('refuses a whole append if one message is over the limit', async () => {
    const tooLarge = { key: 'k', value: Buffer.alloc(MAX_MESSAGE_BYTES) };
    await expect(log.append('revisions', [message('a', 'small'), tooLarge])).rejects.toThrow(BadMessageError);
    expect(await log.progress('revisions', 'build')).toEqual({ consumed: 0, lag: 0 });
  });
}
