import { expect, test } from 'vitest';
import { readConstraints } from '../../../connectors/files/constraints-file.js';
import { day } from '../../support/pages.js';
import { scratchFile } from '../../support/scratch.js';

const read = (text: string | Buffer) => readConstraints(scratchFile('rules.jsonl', text));

test('a file as people type and save it reads like a clean one', async () => {
  const clean = await read(
    '{"property":"P19","type":"single-value","strength":"hard"}\n{"property":"P569","type":"range","min":"1900-01-31","max":2030}',
  );
  expect(clean).toEqual([
    { property: 'P19', type: 'single-value', strength: 100, separators: [], source: 'user' },
    {
      ...{ property: 'P569', type: 'range', strength: 12, source: 'user' },
      ...{ min: day(1900, 1, 31), max: { type: 'quantity', amount: '+2030', unit: '1' } },
    },
  ]);
  expect(
    await read(
      '\uFEFF# Births\r\n\r\n{"Property": " p19", "type": "Single value", "strength": "Hard"}\r\n' +
        '  {"property": "P569", "TYPE": "range", "min": "January 31, 1900", "max": "2030"}\r\n\r\n',
    ),
  ).toEqual(clean);
});

test.each([
  ['P19 single-value', 'one JSON object on one line'],
  ['{"property":"P19","type":"single"}', '"type" must be one of: subject-type, value-type'],
  ['{"property":"birthplace","type":"single-value"}', '"property" must be a property id'],
  ['{"property":"P19","type":"single-value","strenght":3}', 'strenght'],
  ['{"property":"P19","type":"single-value","strength":-1}', '"strength" must be a number from 0'],
  ['{"property":"P19","type":"value-type"}', 'it needs "classes"'],
  ['{"property":"P19","type":"value-type","classes":["city"]}', '"classes" must be an item id'],
  ['{"property":"P569","type":"range","min":"03/04/1900"}', '"min" must be a number, or a date'],
  ['{"property":"P569","type":"range","min":"0x10"}', '"min" must be a number, or a date'],
  ['{"property":"P569","type":"range","min":2000,"max":1900}', 'its "min" is above its "max"'],
  ['{"property":"P569","type":"range","min":1950,"max":"1900-01-01"}', 'its "min" is above its "max"'],
  ['{"property":"P69","type":"allowed-qualifiers"}', 'it needs "qualifiers"'],
  ['# Births\r{"property":"P19","type":"single-value"}', 'CR alone'],
  ['{"property":"P580","type":"start-before-end"}', '"end"'],
  [`# ${'x'.repeat(300_000)}`, 'over 200 kB'],
])('a wrong entry is named with its line (%#)', async (line, message) => {
  const { message: said } = await read(`# Mine\n\n${line}`).then(
    () => new Error('It was read'),
    (error) => error,
  );
  expect(said).toContain('rules.jsonl line 3: ');
  expect(said).toContain(message);
});
