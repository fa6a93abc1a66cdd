import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityFromJson } from '../../../connectors/wikidata/entity-json.js';
import { Entity } from '../../../schemas/entity.js';
import { JULIAN } from '../../../schemas/value.js';

const snak = (type: string, value: unknown, datatype?: string) => ({
  snaktype: 'value',
  datatype,
  datavalue: { type, value },
});
const statements = (...claims: object[]) => entityFromJson({ id: 'Q1', claims: { P1: claims } })?.statements;
const item = (id: string) => snak('wikibase-entityid', { id });

test('falls back on mul for the label, and merges its aliases', () => {
  const json = {
    id: 'Q1',
    labels: { mul: { value: 'Runa Holm' }, de: { value: 'Rune' } },
    aliases: { en: [{ value: 'Holm' }], mul: [{ value: 'Holm' }, { value: 'R. Holm' }] },
    claims: [],
    sitelinks: { enwiki: { title: 'Runa Holm (poet)' } },
  };
  expect(entityFromJson(json)).toEqual({
    id: 'Q1',
    label: 'Runa Holm',
    aliases: ['Holm', 'R. Holm'],
    title: 'Runa Holm (poet)',
    statements: [],
  });
});

test.each([
  [snak('wikibase-entityid', { 'entity-type': 'item', 'numeric-id': 5 }), { type: 'entity', id: 'Q5' }],
  [snak('wikibase-entityid', { 'entity-type': 'property', 'numeric-id': 5 }), { type: 'entity', id: 'P5' }],
  [
    snak('time', { time: '+00000001961-01-01T00:00:00Z', precision: 9 }),
    { type: 'time', time: '+1961-00-00T00:00:00Z', precision: 9 },
  ],
  [
    snak('time', { time: '-0019-06-07T00:00:00Z', precision: 11, calendarmodel: JULIAN }),
    { type: 'time', time: '-0019-06-07T00:00:00Z', precision: 11, calendarmodel: JULIAN },
  ],
  [
    snak('quantity', { amount: '+85', unit: 'http://www.wikidata.org/entity/Q11573' }),
    { type: 'quantity', amount: '+85', unit: 'Q11573' },
  ],
  [snak('string', '12', 'string'), { type: 'string', value: '12' }],
])('reads the value of %j', (mainsnak, value) => {
  expect(statements({ mainsnak })).toEqual([{ property: 'P1', value, qualifiers: [] }]);
});

test('leaves out deprecated statements, and values that it has no type for', () => {
  expect(
    statements(
      { mainsnak: item('Q2'), rank: 'deprecated' },
      { mainsnak: { snaktype: 'somevalue' } },
      { mainsnak: snak('string', 'n123', 'external-id') },
      { mainsnak: snak('string', 'Pier.jpg', 'commonsMedia') },
      { mainsnak: snak('time', { time: '+1961-13-01T00:00:00Z', precision: 11 }) },
      { mainsnak: snak('globecoordinate', { latitude: 1 }) },
      { mainsnak: item('Q3'), rank: 'preferred', qualifiers: { P2: [{ snaktype: 'novalue' }, item('Q4')] } },
    ),
  ).toEqual([
    {
      property: 'P1',
      value: { type: 'entity', id: 'Q3' },
      qualifiers: [{ property: 'P2', value: { type: 'entity', id: 'Q4' } }],
      unread: ['P2'],
    },
  ]);
});

test('gives nothing for a missing entity or a lexeme', () => {
  expect([{ id: 'Q1', missing: '' }, { id: 'L1' }].map((json) => entityFromJson(json))).toEqual([
    undefined,
    undefined,
  ]);
});

test('gives a valid entity whatever its fields hold', () => {
  const type = fc.constantFrom('time', 'quantity', 'string', 'wikibase-entityid');
  fc.assert(
    fc.property(fc.jsonValue(), type, (junk, valueType) => {
      const claims = { P1: [{ mainsnak: snak(valueType, junk), qualifiers: junk }], P2: junk };
      expect(
        Entity.safeParse(entityFromJson({ id: 'Q1', labels: junk, aliases: junk, claims })).success,
      ).toBe(true);
    }),
    { seed: 7 },
  );
});
