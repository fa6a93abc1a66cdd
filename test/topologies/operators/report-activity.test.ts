import { expect, test, vi } from 'vitest';
import { BEAT_MS } from '../../../src/monitor/health.js';
import { ActivityReporter } from '../../../topologies/operators/report-activity.js';
import { cold, expectMarbles, FAILURE, followsItsSource } from '../../support/marbles.js';

function reporting(append = vi.fn()) {
  const log = { append, progress: async () => ({ lag: 0 }) };
  const checkpoints = { get: () => 0, set: () => undefined };
  return new ActivityReporter({ log, checkpoints }, 'build-1').operator;
}

followsItsSource(reporting);

test('passes events on, and reports their totals at each beat, also after a report that failed', async () => {
  const append = vi.fn().mockRejectedValueOnce(FAILURE);
  const values = { b: { type: 'built', added: ['x', 'y'], retracted: ['z'] }, d: { type: 'dead-letter' } };
  const diagram = `b ${BEAT_MS}ms d ${BEAT_MS}ms |`;
  await expectMarbles(cold(diagram, values).pipe(reporting(append)), diagram, values);
  expect(append.mock.calls.map(([, [{ value }]]) => JSON.parse(value).totals)).toMatchObject([
    { built: 1, added: 2, retracted: 1, deadLetters: 0 },
    { built: 1, added: 2, retracted: 1, deadLetters: 1 },
  ]);
});
