import { lastValueFrom, of, Subject, toArray } from 'rxjs';
import { expect, test, vi } from 'vitest';
import { Memo } from '../../src/core/memo.js';
import { purge } from '../../src/graph/erasure/purge.js';
import type { StreamEvent } from '../../topologies/events.js';
import { evictPurged } from '../../topologies/evict-purged.js';
import { line, openPipeline } from '../support/pipeline.js';

async function open() {
  const { ports, run } = await openPipeline();
  await run(line('Secret.', { revisionId: 1 }));
  const folder = {
    buffer: { ...ports.buffer, put: vi.fn(), scrub: vi.fn() } as never,
    caches: [{ forget: vi.fn() }],
  };
  // As on Kafka, where the purge runs in another folder.
  const log = { ...ports.log, rewriter: undefined };
  const worker = () => evictPurged({ ...ports, log, openFolder: () => folder });
  return { ports, worker, forget: folder.caches[0]!.forget };
}

test('an idle worker forgets what it has cached, in memory and in its folder', async () => {
  const { ports, worker, forget } = await open();
  const [memo, events] = [new Memo<string>(), new Subject<StreamEvent>()];
  const ended = lastValueFrom(events.pipe(worker(), toArray()));
  await vi.waitFor(() => expect(events.observed).toBe(true));
  memo.get('Secret.', () => 'cached');
  await purge(ports, 'w:1');
  await vi.waitFor(() => expect(forget).toHaveBeenCalledWith({ source: 'w', pageId: '1' }, '1'), 10_000);
  expect(memo.get('Secret.', () => 'forgotten')).toBe('forgotten');
  events.complete();
  expect(await ended).toEqual([]);
});

test('a worker that was stopped does so at its next start, once', async () => {
  const { ports, worker, forget } = await open();
  await purge(ports, 'w:1');
  for (let starts = 0; starts < 2; starts++)
    await lastValueFrom(of<StreamEvent>({ type: 'out-of-scope' }).pipe(worker()));
  expect(forget).toHaveBeenCalledOnce();
});

test('a page that may have been in hand is forgotten once more as the stream ends', async () => {
  const { ports } = await open();
  await purge(ports, 'w:1');
  const reader = { forget: vi.fn() };
  await lastValueFrom(of<StreamEvent>({ type: 'out-of-scope' }).pipe(evictPurged({ ...ports, reader })));
  expect(reader.forget.mock.calls).toEqual([[{ source: 'w', pageId: '1' }]]);
});
