import { describe, expect, test } from 'vitest';
import type { Erasure } from '../../schemas/erasure.js';
import { tombstone } from '../../src/graph/erasure/erasures.js';
import { purge } from '../../src/graph/erasure/purge.js';
import { parseRevision } from '../../src/parse/revision.js';
import { message } from '../connectors/log.contract.js';
import { atTime, line, openPipeline } from '../support/pipeline.js';

const first = line('First.', { revisionId: 1 });
const mistyped = line('Mistyped.', { revisionId: 2, timestamp: '2204-02-01' });
const later = line('Later.', { revisionId: 3, timestamp: '2024-03-01' });

test('a time over a day ahead is refused, and a date that has begun in some zone is not', () =>
  atTime('2024-03-01T10:00:00Z', async () => {
    expect(parseRevision(line('', { timestamp: '2024-03-02' })).timestamp).toBe('2024-03-02T00:00:00.000Z');
    expect(() => parseRevision(line('', { timestamp: '2024-03-03' }))).toThrow('over a day in the future');
  }));

test('a mistyped year is a dead letter, from a file or on the topic, and freezes nothing', async () => {
  const { raw, run, prose, letters } = await openPipeline();
  await raw.append('revisions', [message('w:1', mistyped)]);
  await run(first, mistyped, later);
  expect([await prose(), await letters()]).toEqual([['Later.'], [mistyped, mistyped]]);
});

describe('a page that format 1 let freeze', () => {
  const page = { source: 'w', pageId: '1' };
  const version = { timestamp: '2204-02-01T00:00:00.000Z', revisionId: '2', kind: 'edit', epoch: 0 } as const;

  async function frozen() {
    const pipeline = await openPipeline();
    const { ports, raw } = pipeline;
    await raw.append('revisions', [message('w:1', first), message('w:1', mistyped)]);
    await ports.graph.writePages([{ page, version, facts: [] }]);
    const subscription = await raw.subscribe('revisions', 'build');
    await subscription.next(0);
    await subscription.commit((await subscription.next(0))!);
    return pipeline;
  }

  test.each([
    ['edit', later, ['Later.']],
    ['delete', line('', { kind: 'delete', timestamp: '2024-03-01' }), []],
  ])('is freed by its next %s', async (_, next, expected) => {
    const { run, prose } = await frozen();
    await run(next);
    expect(await prose()).toEqual(expected);
  });

  test('is purged whole, and takes later edits', async () => {
    const { ports, run, prose, letters, revisions } = await frozen();
    expect((await purge(ports, 'w:1')).graph.current).toBe(true);
    await run(first, mistyped, later);
    expect([await prose(), await letters()]).toEqual([['Later.'], []]);
    expect(await revisions()).not.toMatch(/First|Mistyped/);
  });

  test('takes later edits after a purge by format 1, which still bars what it erased', async () => {
    const { ports, raw, run, prose, revisions } = await frozen();
    const suppressed = { ...version, kind: 'suppress' } as const;
    const at = new Date().toISOString();
    const erasure: Erasure = { v: 1, at, page, version: suppressed, scope: 'page', titles: [] };
    await raw.append('erasures', [message('w:1', JSON.stringify(erasure))]);
    await ports.graph.erasePage(erasure);
    await raw.rewriter!.overwrite('revisions', ({ offset }) =>
      tombstone('revisions', {
        page,
        version: offset ? suppressed : { ...suppressed, timestamp: '2024-01-01', revisionId: '1' },
      }),
    );
    await run(first, mistyped, later);
    expect(await prose()).toEqual(['Later.']);
    expect(await revisions()).not.toMatch(/First|Mistyped/);
  });

  test('is not taken by a live wiki to be newer than its present state', async () => {
    const { sent } = (await openPipeline()).ports.storeOf('w');
    sent.put({ ...version, pageId: '1', erased: [] });
    expect(sent.get('1')?.timestamp).toBe('1970-01-01T00:00:00.000Z');
  });
});
