import { test } from 'vitest';
import { OutageError, RequestFault } from '../../../src/core/ports/errors.js';
import { postponed, postponeOnFaults } from '../../../topologies/operators/postpone.js';
import { sequence } from '../../../topologies/operators/sequence.js';
import { expectMarbles, failing, followsItsSource, outage } from '../../support/marbles.js';

const values = { a: outage(500), b: outage(1000), c: outage(2000), p: postponed('w:1', 'down'), x: 'x' };
const thrice = (error: Error) => failing(error, error, error);
const postpone = (fault: string) => postponed('w:1', fault);

followsItsSource(() => postponeOnFaults(postpone));

test.each([
  ['ends a step at its third fault', new RequestFault('down'), postpone, '-a 500ms b 1000ms (p|)'],
  [
    'goes on with one that can’t be postponed',
    new RequestFault('down'),
    () => false,
    '-a 500ms b 1000ms c 2000ms (x|)',
  ],
  ['does not count an outage', new OutageError('down'), postpone, '-a 500ms b 1000ms c 2000ms (x|)'],
])('%s', (_, error, how, diagram) =>
  expectMarbles(sequence([thrice(error).pipe(postponeOnFaults(how))]), diagram, values),
);
