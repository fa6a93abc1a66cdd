import { join } from 'node:path';
import { NEVER, of, concat } from 'rxjs';
import { expect, onTestFinished, test } from 'vitest';
import { openLocalState } from '../../connectors/embedded/local-state.js';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { sinceTime } from '../../src/app/since.js';
import { range, sum } from '../../src/core/lists.js';
import { ActivityHistory, countsOf, type Heartbeat } from '../../src/monitor/activity.js';
import { latestRates } from '../../src/monitor/filter-rates.js';
import { healthOf } from '../../src/monitor/health.js';
import { ActivityReporter } from '../../topologies/operators/report-activity.js';
import { roundReport } from '../support/models.js';
import { scratchFolder } from '../support/scratch.js';

const MINUTE = 60_000;
const beat = (minute: number, more: Partial<Heartbeat> = {}, built = 0): Heartbeat => ({
  ...{ v: 1, worker: 'run-1', time: minute * MINUTE, lag: 0, totals: countsOf(() => 0) },
  ...{ done: { ...countsOf(() => 0), built }, ...more },
});
const tenMinutes = (more: Partial<Heartbeat> = {}, built = 0) =>
  range(11).map((minute) => beat(minute, more, built));

test.each([
  ['nothing to do', tenMinutes(), 0, undefined],
  ['a first revision after a long rest', [...tenMinutes(), beat(10, { lag: 1 })], 1, undefined],
  ['a backlog that is being built', tenMinutes({ lag: 900 }, 5), 900, undefined],
  [
    'a builder that has just started again',
    [beat(0, { lag: 9 }), beat(1, { lag: 9, ended: true }), beat(10, { lag: 9 })],
    9,
    undefined,
  ],
  [
    'a builder that was killed, and has just started again',
    [beat(0, { lag: 9 }), beat(10, { lag: 9 })],
    9,
    undefined,
  ],
  ['a backlog that nothing comes of', tenMinutes({ lag: 3 }), 3, 'none was built in 300 s'],
  ['a backlog whose builder has ended', [beat(10, { ended: true })], 3, 'no builder runs'],
  ['a backlog whose builder fell silent', [beat(1)], 3, 'no builder runs'],
  ['a backlog with only a trainer', tenMinutes({ worker: 'train-1' }), 3, 'no builder runs'],
  [
    'a builder that keeps restarting',
    tenMinutes({ lag: 3, ended: true }).concat(beat(10, { lag: 3 })),
    3,
    'none was built',
  ],
  ['a follower that was killed', [beat(1, { wikiLagSeconds: 5 })], 0, 'has died'],
  ['a follower that was stopped', [beat(1, { wikiLagSeconds: 5, ended: true })], 0, undefined],
  ['a long outage', tenMinutes({ outage: 'cannot reach Neo4j' }), 0, 'cannot reach Neo4j'],
  [
    'a wiki that is being caught up with',
    range(11).map((minute) => beat(minute, { wikiLagSeconds: 9000 - minute * 600 })),
    0,
    undefined,
  ],
  ['a wiki that gives nothing', tenMinutes({ wikiLagSeconds: 900 }), 0, 'behind its wiki'],
])('health, with %s', (_, beats, lag, problem) => {
  expect(healthOf(beats, lag, 10 * MINUTE)).toMatchObject({
    healthy: !problem,
    problems: problem ? [expect.stringContaining(problem)] : [],
  });
});

test.each([
  ['one that has just reported', [beat(9.9)], []],
  ['one that has missed three reports', [beat(9.4)], ['run-1']],
  ['one that ended', [beat(9, { ended: true })], []],
  ['one that was killed long ago, with no other since', [beat(1)], ['run-1']],
  ['one that was killed long ago, beside one that runs', [beat(1), beat(10, { worker: 'build-1' })], []],
])('silent workers, with %s', (_, beats, silent) => {
  expect(healthOf(beats, 0, 10 * MINUTE).silent.map(({ worker }) => worker)).toEqual(silent);
});

test('counts add up across workers, and go on after a restart', async () => {
  const [log, disks] = [
    openSqliteLog(join(scratchFolder(), 'log')),
    range(2).map(() => openLocalState(join(scratchFolder(), 'state'))),
  ];
  onTestFinished(() => [log, ...disks].forEach((store) => store.close()));
  for (const [disk, added] of [
    [0, 1],
    [1, 20],
    [0, 300],
  ] as const) {
    const reporter = new ActivityReporter({ log, ...disks[disk]! }, 'build');
    await reporter.report();
    concat(of({ type: 'built', added: range(added).map(String), retracted: [] } as const), NEVER)
      .pipe(reporter.operator)
      .subscribe()
      .unsubscribe();
    await reporter.report(true);
  }
  const history = await new ActivityHistory(log, 100).catchUp();
  expect([...history.workers.values()].map(({ totals }) => totals.added)).toEqual([301, 20]);
  expect(sum(history.buckets(Date.now(), MINUTE, 10).map(({ added }) => added))).toBe(321);
});

test("a property's usual rate is the median of the five rounds before the last, refused or not", () => {
  const rounds = [9, 1, 2, 8, 2, 3, 7].map((dropped, i) => ({
    ...roundReport(i % 2 === 0),
    number: i + 1,
    at: '',
    filter: [{ property: 'P19', seen: 10, dropped }],
  }));
  expect(latestRates(rounds, 'main')).toMatchObject([{ dropped: 7, usual: 0.2 }]);
});

test.each(['90m', '1.5h', '90 Minutes ago', '2024-03-25 10:30', '25 March 2024, 11:30 +01:00'])(
  '--since %s',
  (text) => {
    expect(sinceTime(text, Date.parse('2024-03-25T12:00Z'))).toBe('2024-03-25T10:30:00.000Z');
  },
);
