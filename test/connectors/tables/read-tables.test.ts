import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { valueKey } from '../../../src/core/identity.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { ENTITIES, FACTS, tablesOf } from '../../support/tables.js';

const shown = (value) => valueKey(value).replace(/^(time|quantity):\+?|(-00)*T00.*|\/1$/g, '');

const statementsOf = (files) =>
  tablesOf(files).entities.flatMap(({ id, statements }) =>
    statements.map(({ property, value, qualifiers }) =>
      [id, property, shown(value), ...qualifiers.map((one) => `${one.property}=${shown(one.value)}`)].join(
        ' ',
      ),
    ),
  );

test('start and end are times, and any other column is a qualifier of its name', () => {
  const facts = `${FACTS},start,end,share,via,goods
nordvik,owns,halm,2019-03,present,12.5,runa,
halm,supplies,nordvik,N/A,25 March 2021,,,robots`;
  expect(statementsOf({ facts })).toEqual([
    'halm supplies nordvik P582=2021-03-25 goods=robots',
    'nordvik owns halm P580=2019-03 share=12.5 via=runa',
  ]);
});

test.each([
  ['a mark, CRLF and empty rows', `\uFEFF${FACTS}\r\n,,\r\nnordvik,owns,halm\r\n\r\n`],
  ["Excel's separator line", 'sep=;\nsubject;relation;object;;\nnordvik;owns;halm;;'],
  ['a title, tabs and another order', 'Our facts\n\nObject\tSUBJECT\tRelation\nhalm\tnordvik\towns'],
  ['row numbers, padding and quotes', `,${FACTS}\r0, "nordvik", owns ,halm`],
  ['colour codes and a code fence', `\`\`\`csv\n${FACTS}\nnordvik,\u001b[32mowns\u001b[0m,halm\n\`\`\``],
  ['names for ids, and repeats', `${FACTS}\nNORDVIK,owns,Halm AB\n${FACTS}\nnordvik,Owns,halm`],
])('a file with %s reads as a clean one', (_, facts) => {
  expect(statementsOf({ facts })).toEqual(['nordvik owns halm']);
});

test.each([
  [
    ['1987', '2001-03'],
    ['1987', '2001-03'],
  ],
  [
    ['03/04/2019', '25/03/2019 10:20'],
    ['2019-04-03', '2019-03-25'],
  ],
  [
    ['03/04/2019', '3/25/2019'],
    ['2019-03-04', '2019-03-25'],
  ],
  [
    ['04.03.2019', '05-Mar-2019', 'March 6, 2019', '950'],
    ['2019-03-04', '2019-03-05', '2019-03-06', '0950'],
  ],
  [
    ['1,200', '1987', '1.25E+01', '$3 million'],
    ['1200', '1987', '12.5', '3000000/Q4917'],
  ],
  [
    ['1.200', '2,5', '1 300'],
    ['1200', '2.5', '1300'],
  ],
])('the objects %j settle each other', (cells, wanted) => {
  const facts = [FACTS, ...cells.map((cell) => `halm,r,"${cell}"`)].join('\n');
  expect(statementsOf({ facts })).toEqual(wanted.map((value) => `halm r ${value}`));
});

test.each([
  ['r,1200,,\nruna,r,35', 'quantity'],
  ['r,1200,,\nruna,r,March 1987', 'time'],
  ['employees,1987', 'quantity'],
  ['numberOfShips,1200.0', 'quantity'],
  ['founding_year,1200', 'time'],
  ['Founded,1987', 'time'],
  ['P571,1987', 'time'],
  ['declared,1987', 'quantity'],
  ['r,runa,1987', 'time'],
  ['r,runa,,1987\nruna,other,halm,,35', 'quantity'],
  ['r,runa,,1987\nruna,other,halm,,2019-03-04', 'time'],
])('the number in "halm,%s" is a %s, by its neighbours or its name', (rows, type) => {
  const files = { facts: `${FACTS},signed,mark\nhalm,${rows}`, relations: 'id,object kind\ndeclared,number' };
  const [{ value, qualifiers }] = tablesOf(files).entities[0].statements;
  expect((qualifiers[0]?.value ?? value).type).toBe(type);
});

test('a word for no value is none, but a name that looks like one stays', () => {
  const { entities } = tablesOf({
    entities: 'id\tkind\tname\taliases\na\t\tNathan Holm\tNat\nb\tNULL\t"""Runa""\nHolm"\tNaN',
  });
  expect(entities).toMatchObject([{ aliases: ['Nat'] }, { label: '"Runa" Holm', aliases: [] }]);
});

test('a kind may be typed in wide letters, or end in a full stop', () => {
  const { entities } = tablesOf({ entities: 'id,name,kind\na,A,Ｐｅｒｓｏｎ\nb,B,Org.' });
  expect(entities.map(({ kind }) => kind)).toEqual(['person', 'organization']);
});

test('a column may hold numbers for one relation and words for another', () => {
  const facts = `${FACTS},detail\nhalm,owns,nordvik,12.5\nhalm,supplies,nordvik,A320 wings`;
  expect(statementsOf({ facts })).toEqual([
    'halm owns nordvik detail=12.5',
    'halm supplies nordvik detail=A320 wings',
  ]);
});

const NUMBERED = 'id,name\n7,Halm\n1987,Nordvik';

test('where ids are numbers, the object kind says which a column holds', () => {
  const files = { entities: NUMBERED, facts: `${FACTS},share\n7,founded,1987,\n1987,owns,7,7` };
  expect(() => tablesOf(files)).toThrow('line 2: "1987" may be a year or an id');
  const [halm, nordvik] = tablesOf({ ...files, relations: 'id,object_kind\nfounded,Date' }).entities;
  expect([halm.statements, nordvik.statements]).toMatchObject([
    [{ value: { type: 'time' } }],
    [{ value: { type: 'entity' }, qualifiers: [{ value: { type: 'quantity' } }] }],
  ]);
});

test('a symmetric fact is stated from both sides, and counted once', () => {
  const files = { facts: `${FACTS}\nhalm,rival,nordvik`, relations: 'id,symmetric\nrival,TRUE' };
  expect(statementsOf(files)).toEqual(['halm rival nordvik', 'nordvik rival halm']);
  expect(tablesOf({ ...files, facts: `${files.facts}\nnordvik,rival,halm` }).relations).toMatchObject([
    { known: 1 },
  ]);
});

test.each([
  [
    { facts: `${FACTS},note\nhalm,r,runa,"a\r\nb"\n\nhalm,r,rnua\nhlam,r,runa` },
    /facts.csv line 5: .*"rnua"; line 6: .*"hlam"/,
  ],
  [{ facts: `${FACTS},start\nhalm,r,runa,03/04/2019` }, /line 2: .* day or its month first/],
  [{ facts: `${FACTS},start\nhalm,r,runa,2019-02-30` }, /line 2: .* no date of the calendar/],
  [
    { facts: `${FACTS}\nhalm,r,1200\nruna,r,1987` },
    /line 2: "1200" may be a year or a number: .* object kind/,
  ],
  [{ facts: `${FACTS}\nhalm,output per year,1987` }, /line 2: "1987" may be a year or a number/],
  [{ facts: `${FACTS},mark\nhalm,r,runa,1987` }, /line 2: "1987" may be a year .* the heading "mark"/],
  [{ facts: `${FACTS}\nhalm,r,4-Mar-19` }, /line 2: .* no century/],
  [{ facts: `${FACTS},start,end\nhalm,r,runa,2019,2018` }, /line 2: its end is before/],
  [{ facts: 'subject;relation;object\nhalm;r;1.200' }, /line 2: .* decimals or thousands/],
  [{ facts: `${FACTS}\nhalm,r,1.23457E+11` }, /line 2: .* lost digits/],
  [{ facts: `${FACTS},share\nhalm,r,runa,#DIV/0!` }, /line 2: a formula gave/],
  [{ facts: `${FACTS},via\nhalm,r,runa,lunsby\nhalm,r,runa,lnusby` }, /line 3: .* no id "lnusby"/],
  [
    { facts: `${FACTS},share\nhalm,r,runa,about 12.5\nhalm,s,runa,7` },
    /line 2: "about 12.5" is not a date or a number/,
  ],
  [{ facts: `${FACTS},share\nhalm,r,runa,inf\nhalm,s,runa,7` }, /line 2: "inf" is not a date or a number/],
  [{ facts: 'from,relation,to' }, /facts.csv has no header/],
  [{ entities: 'id,name\nhalm,Halm, Inc.' }, /entities.csv line 2: "Inc." is under no heading/],
  [{ entities: 'id,name\nhalm,"Halm\nruna,"Runa"' }, /line 2: a quote is never closed/],
  [{ entities: `${ENTITIES}\nhalm,Other` }, /line 6: line 2 has the id "halm" too/],
  [
    { entities: 'id,name,wikidata\na,A,Q1\nb,B,https://www.wikidata.org/wiki/Q1' },
    /line 3: line 2 is Q1 too/,
  ],
  [{ entities: Buffer.from('id,name\nruna,Hölm', 'latin1') }, /line 2 is not UTF-8/],
  [{ relations: 'id,single\nr,maybe' }, /relations.csv line 2: its single is "maybe"/],
])('%j is refused', (files, message) => {
  expect(() => tablesOf(files)).toThrow(message);
  expect(() => tablesOf(files)).toThrow(UsageError);
});

test('any name comes back as it was written, whatever parts the cells', () => {
  const name = fc.stringMatching(/^[A-Zö"][a-z,;"'|é]{0,8}( [A-Z,]{1,3})?$/);
  fc.assert(
    fc.property(
      fc.array(name, { minLength: 1, maxLength: 4 }),
      fc.constantFrom(',', ';', '\t'),
      (names, delimiter) => {
        const entities = stringify([['id', 'name'], ...names.map((one, n) => [`e${n}`, one])], { delimiter });
        expect(tablesOf({ entities }).entities.map(({ label }) => label)).toEqual(names);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});
