import { concat, of } from 'rxjs';
import { describe, expect, test } from 'vitest';
import { BadMessageError, OutageError, RequestFault, UsageError } from '../../../src/core/ports/errors.js';
import { deadLetter, rejectionPolicy, splitOnError } from '../../../topologies/operators/dead-letter.js';
import { cold, expectMarbles, failing, FAILURE, outage, takes } from '../../support/marbles.js';

const BLAMELESS = [new OutageError('down'), new UsageError('wrong')];

test('a letter is emitted once it is on its topic, however long that takes', () => {
  const log = { append: takes(2).mockRejectedValueOnce(new OutageError('down')) };
  return expectMarbles(deadLetter(log, { file: 'in', line: 1 }, () => '{')('no JSON'), 'o 501ms (d|)', {
    o: outage(500),
    d: { type: 'dead-letter', letter: { reason: 'no JSON', value: '{' } },
  });
});

describe('rejectionPolicy', () => {
  const crashes = (times: number) => failing(...Array(times).fill(FAILURE));
  const values = { x: 'x', b: 'no text', r: 'it failed 3 times: failure' };

  test.each([
    ['a bad message at once', failing(new BadMessageError('no text')), '-(b|)'],
    ['nothing after two crashes', crashes(2), '---(x|)'],
    ['the third crash', crashes(3), '---(r|)'],
  ])('rejects %s', (_, work, diagram) => expectMarbles(work.pipe(rejectionPolicy()(of)), diagram, values));

  test('blames the machine for the third message in a row that fails', () => {
    const retryOrReject = rejectionPolicy()(of);
    const messages = [3, 3, 0, 3, 3, 3].map((times) => crashes(times).pipe(retryOrReject));
    const error = expect.objectContaining({ message: '3 pages in a row failed: failure' });
    return expectMarbles(concat(...messages), '---r--rx--r--r--#', { ...values, '#': error });
  });

  test.each(BLAMELESS)('never blames the message for %s', (error) =>
    expectMarbles(failing(error).pipe(rejectionPolicy()(of)), '-#', { '#': error }),
  );
});

describe('splitOnError', () => {
  const split = splitOnError(['a', 'b'], (item) => [cold(`-${item}|`)]);

  test.each([FAILURE, new RequestFault('500')])('tries each item alone after %s', (error) =>
    expectMarbles(failing(error).pipe(split), '--a-b|'),
  );

  test.each(BLAMELESS)('keeps the batch whole after %s', (error) =>
    expectMarbles(failing(error).pipe(split), '-#', { '#': error }),
  );
});
