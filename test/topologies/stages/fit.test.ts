import { test } from 'vitest';
import { fit } from '../../../topologies/stages/fit.js';
import { cold, expectMarbles, FAILURE, followsItsSource, takes } from '../../support/marbles.js';

followsItsSource(() => fit({}, () => {}));

test.each([
  ['adds the outcome', 0, '---(a|)'],
  ['trains again after two deaths', 2, '-------(a|)'],
  ['fails at the third', 3, '-------#'],
])('%s', (_, deaths, diagram) => {
  const train = takes(2, (request) => (deaths-- ? Promise.reject(FAILURE) : `model of ${request}`));
  return expectMarbles(
    cold('-(a|)', { a: { request: 'r', base: 1 } }).pipe(fit({ train }, () => {})),
    diagram,
    { a: { outcome: 'model of r', base: 1 } },
  );
});
