import { expect, test } from 'vitest';
import { wikidataStatus } from '../../src/core/agreement.js';
import { UNKNOWN_END } from '../../src/core/time.js';
import { ref, year } from '../support/pages.js';
import { decodeReads, type Read } from '../support/readings.js';

const qualifiersOf = async (...reads: Read[]) =>
  (await decodeReads(reads)).facts.map(({ qualifiers }) => qualifiers.map(({ value }) => value));

test('a fact that holds no longer has an unknown end, unless a date gives it', async () => {
  const value = ref('Q2');
  expect(await qualifiersOf({ value, ended: 0.95 })).toEqual([[UNKNOWN_END.value]]);
  expect(await qualifiersOf({ value, ended: 0.95, roles: [['P582', year(1900)]] })).toEqual([[year(1900)]]);
  expect(await qualifiersOf({ value, ended: 0.3 })).toEqual([[]]);
});

test('only the evidence that is cited can end a fact', async () => {
  const value = ref('Q2');
  expect(await qualifiersOf({ value, confidence: 0.6, ended: 0.95 }, { value })).toEqual([[]]);
});

test("an unknown end does not conflict with Wikidata's date, and is news where Wikidata has none", () => {
  const held = { property: 'P1', value: ref('Q2') };
  const against = (...qualifiers) =>
    wikidataStatus({ ...held, qualifiers: [UNKNOWN_END] }, [{ ...held, qualifiers }], false);
  expect(against({ property: 'P582', value: year(1900) })).toBe('known');
  expect(against()).toBe('adds-qualifiers');
});

test('nothing follows from a fact that has ended', async () => {
  const countryOf = async (more: Partial<Read>) => {
    const { facts } = await decodeReads([
      { property: 'P131', value: ref('Q2') },
      { subject: ref('Q2'), property: 'P17', value: ref('Q3'), ...more },
    ]);
    return facts.filter(({ inferred }) => inferred).map(({ value }) => value.id);
  };
  const pasts = [{ ended: 0.95 }, { roles: [['P582', year(1945)]] }];
  expect(await Promise.all([{}, ...pasts].map(countryOf))).toEqual([['Q3'], [], []]);
});
