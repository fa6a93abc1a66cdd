import { expect, test, vi } from 'vitest';
import { OutageError } from '../../../src/core/ports/errors.js';
import { publish } from '../../../topologies/stages/publish.js';
import { cold, expectMarbles, followsItsSource, outage, takes } from '../../support/marbles.js';
import { modelFiles, roundReport } from '../../support/models.js';
import { slowPorts } from '../../support/stages.js';

const open = () => ({
  ...slowPorts(),
  buffer: { markTrained: vi.fn() },
  models: {
    record: takes(2, (_model, _report, base) => ({ epoch: base + 1, promoted: false })),
    epoch: takes(1, () => 4),
  },
});

followsItsSource(() => publish(open()));

test('outlasts an outage without asking for the round again, and tells what the registry decided', async () => {
  const outcome = { model: modelFiles(), report: roundReport(true), samples: [] };
  const [ports, rounds] = [open(), cold('-(a|)', { a: { base: 4, outcome } })];
  ports.models.record.mockRejectedValueOnce(new OutageError('down'));
  await expectMarbles(rounds.pipe(publish(ports)), '--o 502ms (e|)', {
    o: outage(500),
    e: { type: 'round-ended', epoch: 5, report: { promoted: false } },
  });
  expect([rounds.subscriptions.length, ports.buffer.markTrained.mock.calls.length]).toEqual([1, 1]);
});

test('a round that learned nothing keeps the epoch', () =>
  expectMarbles(cold('-(a|)', { a: { base: 4 } }).pipe(publish(open())), '--(e|)', {
    e: { epoch: 4, report: undefined },
  }));
