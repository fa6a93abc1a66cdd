import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entityFromJson, entityShape } from '../../../connectors/wikidata/entity-json.js';
import { JsonParts, type Shape } from '../../../connectors/wikidata/json-parts.js';
import { JULIAN } from '../../../schemas/value.js';
import { sampleLines } from '../../../tools/workspace.js';

const SHAPE: Shape = { a: true, b: { a: true, ab: { '*': { b: true } } } };
const cut = (text: string, shape = SHAPE) => new JsonParts(shape).of(Buffer.from(text))?.value;
const isObject = (json) => typeof json === 'object' && json !== null && !Array.isArray(json);

function picked(json, shape) {
  if (shape === true) return json;
  if (Array.isArray(json)) return json.map((one) => picked(one, shape));
  if (!isObject(json)) return json;
  const members = Object.entries(json).filter(([name]) => shape[name] ?? shape['*']);
  return Object.fromEntries(members.map(([name, one]) => [name, picked(one, shape[name] ?? shape['*'])]));
}

const { object } = fc.letrec((tie) => ({
  object: fc.dictionary(fc.constantFrom('a', 'b', 'ab', '}', ''), tie('value')),
  value: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(null, -1.5, 0, 12, '', '\\', '"}', '],{"a":', 'é'),
    tie('object'),
    fc.array(tie('value'), { maxLength: 3 }),
  ),
}));

test('keeps just the wanted members, however the JSON is spaced', () => {
  fc.assert(
    fc.property(object, fc.constantFrom('', ' \t'), (json, space) => {
      expect(cut(JSON.stringify(json, null, space))).toEqual(picked(json, SHAPE));
    }),
    { numRuns: 150, seed: 1 },
  );
});

test.each([
  '[{"c":1}]',
  '{"\\u0061":2}',
  '{"b":{"ab":{"__proto__":{}}}}',
  '{"a":1,"c":{"d":"e}}',
  '{"a":1,"c":[1',
  '{"a":1,"c":2,}',
  '{"a":1x}',
  '{"b":[1,]}',
  '{"a":1,"c"}',
  '{"c":"d""a":1}',
])('leaves %s to JSON.parse', (text) => {
  expect(cut(text)).toBeUndefined();
});

test("an entity's shape has all that is read of it", () => {
  const text = (value: string, datatype: string) => ({
    hash: 'h',
    datavalue: { type: 'string', value },
    datatype,
  });
  const odd = {
    id: 'Q1',
    labels: { de: { value: 'A' }, mul: { value: 'B' } },
    aliases: { mul: [{ value: 'C' }] },
    claims: {
      P4: [
        { type: 'time', value: { time: '+1500-01-02T00:00:00Z', precision: 11, calendarmodel: JULIAN } },
        { type: 'quantity', value: { amount: '+2', unit: 'http://www.wikidata.org/entity/Q3' } },
        { type: 'wikibase-entityid', value: { 'entity-type': 'property', 'numeric-id': 5 } },
      ].map((datavalue) => ({ mainsnak: { datavalue } })),
      P1: [{ mainsnak: text('a', 'string'), rank: 'deprecated' }],
      P2: [{ mainsnak: text('b', 'string'), qualifiers: { P3: [text('c', 'url')] }, references: [{}] }],
    },
  };
  const lines = sampleLines('wikidata.json')
    .slice(1, -1)
    .map((line) => line.replace(/,$/, ''));
  for (const line of [...lines, JSON.stringify(odd), '{"id":"Q2","missing":""}'])
    expect(entityFromJson(cut(line, entityShape('enwiki')))).toEqual(entityFromJson(JSON.parse(line)));
});
