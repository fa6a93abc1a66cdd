import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { REVISION_KINDS } from '../../schemas/version.js';
import { wikidataStatus } from '../../src/core/agreement.js';
import { factId } from '../../src/core/identity.js';
import { daySpan, dayToDate, timesAgree, timeValue } from '../../src/core/time.js';
import { compareVersions } from '../../src/core/version.js';
import { day, ref, statement, year } from '../support/pages.js';

describe('times', () => {
  const coarse = (year: number, precision: number) => timeValue({ year, month: 0, day: 0 }, precision);

  test.each([
    ['a day and its year', day(1952, 6, 9), year(1952), true],
    ['a day and the next', day(1952, 6, 9), day(1952, 6, 10), false],
    ['a year and its century', year(1952), coarse(2000, 7), true],
    ['the first year of the next century', year(2001), coarse(2000, 7), false],
    ['a year and its decade', year(1959), coarse(1950, 8), true],
    [
      'one day in both calendars',
      day(1871, 3, 17),
      timeValue({ year: 1871, month: 3, day: 5 }, 11, true),
      true,
    ],
    [
      'neighbouring years in two calendars',
      year(1500),
      timeValue({ year: 1499, month: 0, day: 0 }, 9, true),
      false,
    ],
    ['a year BCE and the same year CE', year(-44), year(44), false],
  ])('%s', (_, a, b, agree) => {
    expect([timesAgree(a, b), timesAgree(b, a)]).toEqual([agree, agree]);
  });

  test('day numbers are those of the calendar', () => {
    const dates = fc.date({ min: new Date('0001-01-01'), max: new Date('9999-12-31'), noInvalidDate: true });
    fc.assert(
      fc.property(dates, (date) => {
        const [first] = daySpan(day(date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()));
        expect(dayToDate(first).toISOString().slice(0, 10)).toBe(date.toISOString().slice(0, 10));
      }),
      { seed: 1 },
    );
  });
});

describe('versions', () => {
  const base = { timestamp: '2024-01-01T00:00:00.000Z', revisionId: '9', kind: 'edit', epoch: 5 } as const;

  test.each([
    ['a later time', { timestamp: '2024-01-02T00:00:00.000Z', revisionId: '1', epoch: 0 }],
    ['a higher id, as a number', { revisionId: '10', epoch: 0 }],
    ['a delete of the same revision', { kind: 'delete' as const, epoch: 0 }],
    ['a newer model', { epoch: 6 }],
  ])('%s is newer', (_, change) => {
    expect(compareVersions({ ...base, ...change }, base)).toBeGreaterThan(0);
  });

  test('the order is total, whatever the ids', () => {
    const version = fc.record({
      timestamp: fc.constant(base.timestamp),
      revisionId: fc.constantFrom('9', '10', '010', '1a', '9007199254740993', '9007199254740992', 'b'),
      kind: fc.constantFrom(...REVISION_KINDS),
      epoch: fc.nat(1),
    });
    fc.assert(
      fc.property(fc.array(version), (versions) => {
        expect(versions.toReversed().sort(compareVersions)).toEqual(versions.toSorted(compareVersions));
      }),
      { seed: 1 },
    );
  });
});

test('a fact id ignores labels and the order of qualifiers, and nothing else', () => {
  const { qualifiers } = statement('P39', ref('Q2'), { P580: year(1990), P582: year(1994) });
  const id = factId('Q1', 'P39', ref('Q2'), qualifiers);
  expect(factId('Q1', 'P39', { type: 'entity', id: 'Q2', label: 'Mayor' }, qualifiers.toReversed())).toBe(id);
  expect(factId('Q1', 'P39', ref('Q2'), qualifiers.slice(1))).not.toBe(id);
  expect(factId('Q3', 'P39', ref('Q2'), qualifiers)).not.toBe(id);
});

describe('wikidataStatus', () => {
  const held = [statement('P39', ref('Q2'), { P580: day(1990, 1, 3) }), statement('P569', year(1952))];

  test.each([
    ['known', statement('P39', ref('Q2'), { P580: year(1990) }), false],
    ['known', statement('P569', day(1952, 6, 9)), true],
    ['adds-qualifiers', statement('P39', ref('Q2'), { P582: year(1994) }), false],
    ['conflicts', statement('P39', ref('Q2'), { P580: year(1991) }), false],
    ['conflicts', statement('P569', year(1953)), true],
    ['missing', statement('P39', ref('Q3')), false],
    ['missing', statement('P19', ref('Q4')), true],
    ['unlinked', statement('P39', ref('local:test:1:Reeve')), false],
  ])('%s: %j', (status, fact, singleValued) => {
    expect(wikidataStatus(fact, held, singleValued)).toBe(status);
  });

  test('a subject with no item is unlinked', () => {
    expect(wikidataStatus(held[0]!, undefined, false)).toBe('unlinked');
  });
});
