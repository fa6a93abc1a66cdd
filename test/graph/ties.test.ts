import { appendFileSync, utimesSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareVersions } from '../../src/core/version.js';
import { range } from '../../src/core/lists.js';
import { DeadLetters, sendDeadLetter } from '../../src/log/dead-letters.js';
import { keepingArrival } from '../../src/log/arrival.js';
import { newestPages } from '../../src/graph/newest-pages.js';
import { parsePage } from '../../src/graph/page-steps.js';
import { purge } from '../../src/graph/erasure/purge.js';
import { BUILDERS } from '../../src/core/ports/log.js';
import { parseRevision } from '../../src/parse/revision.js';
import { requeue } from '../../topologies/operators/postpone.js';
import { newPrefix, openForTest } from '../connectors/kafka/support.js';
import { collect, message } from '../connectors/log.contract.js';
import { admission } from '../support/following.js';
import { atTime, line, openPipeline } from '../support/pipeline.js';
import { scratchFile } from '../support/scratch.js';
import { kafkaBrokers } from '../support/servers.js';

const DELETE = { kind: 'delete', text: undefined };

/** What a page is sent, all on one day, and what must stand. */
const CASES: [revisions: [string, object?][], winner?: string][] = [
  ...range(8).map((i): (typeof CASES)[number] => [
    [[`Right ${i}.`], [`Vandal ${i}.`], [`Right ${i}.`]],
    `Right ${i}.`,
  ]),
  [
    [
      ['Nine.', { revisionId: 'v9' }],
      ['Ten.', { revisionId: 'v10' }],
    ],
    'Ten.',
  ],
  [
    [
      ['Higher.', { revisionId: 10 }],
      ['Lower.', { revisionId: 9 }],
    ],
    'Higher.',
  ],
  [[['Hashed.'], ['Numbered.', { revisionId: 1 }]], 'Numbered.'],
  [
    [
      ['Mistyped.', { revisionId: 1 }],
      ['Mended.', { revisionId: 1 }],
    ],
    'Mended.',
  ],
  [[['Restored.'], ['', DELETE], ['Restored.']], 'Restored.'],
  [[['Newer.', { timestamp: '2024-01-02' }], ['Older.']], 'Newer.'],
  [[['Deleted.'], ['', DELETE]]],
  [
    [
      ['', { ...DELETE, revisionId: 5 }],
      ['Deleted.', { revisionId: 5 }],
    ],
  ],
  [
    [
      ['', { kind: 'suppress', revisionId: 'a' }],
      ['Hidden.', { revisionId: 'a' }],
    ],
  ],
];
const LINES = CASES.flatMap(([revisions], pageId) =>
  revisions.map(([text, fields]) => line(text, { pageId, ...fields })),
);
const WINNERS = CASES.flatMap(([, winner]) => winner ?? []).sort();

describe.each([
  { name: 'the embedded log', skip: false, open: () => openPipeline() },
  {
    name: 'Kafka',
    skip: !kafkaBrokers,
    open: async () =>
      openPipeline(await openForTest({ brokers: kafkaBrokers!.split(','), topicPrefix: newPrefix() })),
  },
])('ties on $name', ({ skip, open }) => {
  test.skipIf(skip)('go to the later one in the input, also when it comes again with repeats', async () => {
    const { run, prose } = await open();
    await run(...LINES);
    expect(await prose()).toEqual(WINNERS);
    await run(...LINES.flatMap((each) => [each, each]));
    expect(await prose()).toEqual(WINNERS);
  });

  test.skipIf(skip)(
    'are not won by being requeued, replayed as a dead letter, or by a clock set back',
    async () => {
      const { raw, runFiles, prose } = await open();
      await atTime(Date.now() + 60_000, () => raw.append('revisions', [message('w:1', line('Vandal.'))]));
      await raw.append('revisions', [message('w:1', line('Revert.'))]);
      const [vandal] = await collect(raw.scan('revisions'));
      expect(await requeue(raw, BUILDERS, vandal!)).toBe(true);
      await sendDeadLetter(raw, vandal!, 'it failed', keepingArrival(vandal!).value.toString());
      const letters = new DeadLetters(raw);
      expect(await letters.replay((await letters.list())[0]!)).toBeUndefined();
      await runFiles();
      expect([await prose(), await raw.progress('revisions', BUILDERS)]).toEqual([
        ['Revert.'],
        { consumed: 4, lag: 0 },
      ]);
    },
  );
});

test('extract takes the same winners', async () => {
  const pages = await collect(newestPages(LINES.map((each) => parsePage(parseRevision(each)))));
  expect(pages.flatMap(({ prose }) => prose?.sentences[0]?.text ?? []).sort()).toEqual(WINNERS);
});

test('records that come again after a restart leave the same winner, whatever their ids', () => {
  const revision = fc.record({
    timestamp: fc.constantFrom('2024-01-01T00:00:00.000Z', '2024-01-02T00:00:00.000Z'),
    revisionId: fc.constantFrom('9', '10', 'v9', 'v10'),
    kind: fc.constantFrom('edit' as const, 'delete' as const, 'suppress' as const),
  });
  fc.assert(
    fc.property(fc.array(revision, { minLength: 1, maxLength: 9 }), fc.nat(8), (revisions, committed) => {
      const log = revisions.map((each, offset) => ({ ...each, epoch: 0, arrival: String(offset) }));
      const winner = (delivered: typeof log) =>
        delivered.reduce((held, next) => (compareVersions(held, next) <= 0 ? next : held));
      expect(winner([...log, ...log.slice(committed)])).toBe(winner(log));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

test('the later file wins, also when only the earlier one has changed', async () => {
  const { runFiles, prose } = await openPipeline();
  const files = [scratchFile('a.jsonl', line('Vandal.')), scratchFile('b.jsonl', line('Revert.'))];
  await runFiles(...files);
  appendFileSync(files[0]!, `\n${line('Other.', { pageId: 2 })}`);
  await runFiles(...files);
  expect(await prose()).toEqual(['Other.', 'Revert.']);
  expect((await runFiles(...files)).map(({ type }) => type)).toEqual(['resumed', 'resumed']);
});

test('a text file is what it says now, whatever its time', async () => {
  const { runFiles, prose } = await openPipeline();
  const path = scratchFile('orla.txt', '');
  for (const [text, time] of [
    ['Orla is a port.', '2020-01-01'],
    ['Orla is a town.', '2021-01-01'],
    ['Orla is a port.', '2020-01-01'],
    ['Orla is a fort.', '2020-01-01'],
    ['Orla is a city.', '2204-01-01'],
    ['Orla is a farm.', '2019-01-01'],
  ] as const) {
    writeFileSync(path, text);
    utimesSync(path, new Date(time), new Date(time));
    await runFiles(path);
    expect(await prose()).toEqual([text]);
  }
});

describe('a purge', () => {
  const lines = [line('Secret one.'), line('Secret two.'), line('Secret three.')];

  test('bars the ties that it saw, and lets in a later one of the same day, which no replay displaces', async () => {
    const { ports, run, prose, revisions } = await openPipeline();
    await run(...lines);
    await purge(ports, 'w:1');
    await run(...lines);
    expect(await prose()).toEqual([]);
    await run(line('Clean.'), ...lines);
    expect(await prose()).toEqual(['Clean.']);
    expect(await revisions()).not.toContain('Secret');
  });

  test('bars every tie where the log has dropped some', async () => {
    const { ports, run, revisions } = await openPipeline();
    await run(...lines);
    await ports.log.trim('revisions', 2);
    await purge(ports, 'w:1');
    await run(...lines);
    expect(await revisions()).not.toContain('Secret');
  });

  test('of an earlier tie leaves the winner, and one of the winner brings no other back', async () => {
    const { ports, run, prose } = await openPipeline();
    const tied = ['v8', 'v9', 'v10'].map((revisionId) => line(`Is ${revisionId}.`, { revisionId }));
    await run(...tied);
    await purge(ports, 'w:1', 'v9');
    expect(await prose()).toEqual(['Is v10.']);
    await purge(ports, 'w:1', 'v10');
    await run(...tied);
    expect(await prose()).toEqual([]);
  });
});

test('a page that a narrower scope took out comes back with the wider one', async () => {
  const { ports, run, prose } = await openPipeline();
  const [whole, narrow] = [ports.scope, admission({ titles: ['Fen'] }).scope];
  for (const [scope, expected] of [
    [whole, ['Dale.']],
    [narrow, []],
    [whole, ['Dale.']],
  ] as const) {
    ports.scope = scope;
    await run(line('Dale.', { title: 'Dale', revisionId: 7 }));
    expect(await prose()).toEqual(expected);
  }
});
