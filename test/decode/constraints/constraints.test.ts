import { describe, expect, test } from 'vitest';
import type { Statement } from '../../../schemas/entity.js';
import type { Value } from '../../../schemas/value.js';
import { parseConstraint } from '../../../src/decode/constraints/parse.js';
import { day, item, ref, statement, year } from '../../support/pages.js';
import { factsOf, type Read, type Setting } from '../../support/readings.js';

const of =
  (property: string) =>
  (id: string, ...classes: string[]) =>
    item(id, id, { statements: classes.map((one) => statement(property, ref(one))) });
const [instance, subclass] = [of('P31'), of('P279')];
const amount = (amount: string, unit = '1'): Value => ({ type: 'quantity', amount, unit });

/** Q10 is a town, Q11 a person, Q12 has no class, and Q13 has one that the knowledge base lacks. */
const WORLD = [
  ...[
    instance('Q1', 'Q5'),
    instance('Q10', 'Q20'),
    instance('Q11', 'Q5'),
    instance('Q12'),
    instance('Q13', 'Q99'),
  ],
  ...[subclass('Q20', 'Q21'), subclass('Q21', 'Q22'), subclass('Q22', 'Q21'), subclass('Q5')],
];

function declaring(kind: string, parameters: Record<string, Value> = {}, property = 'P1'): Setting {
  const statements: Statement[] = [statement('P2302', ref(kind), parameters)];
  return { items: [...WORLD, item(property, property, { statements })] };
}

/** What stands when each is decided alone, and when the constraints are heeded. */
const both = async (reads: Read[], setting: Setting = {}) => [
  await factsOf(reads, { ...setting, method: 'independent' }),
  await factsOf(reads, setting),
];
const values = (...ids: string[]): Read[] =>
  ids.map((id, i) => ({ value: ref(id), confidence: 0.9 - i / 100 }));

describe("Wikidata's constraints", () => {
  test('a value type takes subclasses, and an unknown type is no violation', async () => {
    const reads = values('Q10', 'Q11', 'Q12', 'Q13', 'local:a:1:Dale');
    expect(await both(reads, declaring('Q21510865', { P2308: ref('Q22') }))).toEqual([
      ['Q10', 'Q11 value-type:P1', 'Q12', 'Q13', 'local:a:1:Dale'],
      ['Q10', 'Q12', 'Q13', 'local:a:1:Dale'],
    ]);
  });

  test.each([
    ['Q21503252', ['Q10', 'Q20']],
    ['Q21514624', ['Q20']],
    ['Q30208840', ['Q10', 'Q20']],
  ])('the relation %s admits %j', async (relation, admitted) => {
    const setting = declaring('Q21510865', { P2308: ref('Q22'), P2309: ref(relation) });
    expect(await factsOf(values('Q10', 'Q11', 'Q20'), setting)).toEqual(admitted);
  });

  test('a value type binds a qualifier too', async () => {
    const reads: Read[] = [{ value: ref('Q10'), roles: [['P2', ref('Q11')]] }];
    expect(await both(reads, declaring('Q21510865', { P2308: ref('Q22') }, 'P2'))).toEqual([
      ['Q10 Q11 value-type:P2'],
      ['Q10'],
    ]);
  });

  test('a subject type spares its exceptions', async () => {
    const town = { P2308: ref('Q20') };
    expect(await both(values('Q10'), declaring('Q21503250', town))).toEqual([['Q10 subject-type:P1'], []]);
    expect(await factsOf(values('Q10'), declaring('Q21503250', { ...town, P2303: ref('Q1') }))).toEqual([
      'Q10',
    ]);
  });

  test('a single value keeps the best, unless a separator tells two apart', async () => {
    const reads: Read[] = [
      ...values('Q10'),
      { value: ref('Q12'), confidence: 0.95, roles: [['P585', year(1900)]] },
    ];
    expect(await both(reads, declaring('Q19474404'))).toEqual([
      ['Q10 single-value:P1', 'Q12 1900 single-value:P1'],
      ['Q12 1900'],
    ]);
    for (const setting of [declaring('Q19474404', { P4155: ref('P585') }), declaring('Q52060874')])
      expect(await factsOf(reads, setting)).toEqual(['Q10', 'Q12 1900']);
  });

  test('a qualifier that is not allowed goes, and its fact stays', async () => {
    const reads: Read[] = [
      {
        value: ref('Q10'),
        roles: [
          ['P580', year(1900)],
          ['P2', ref('Q12')],
        ],
      },
    ];
    expect(await both(reads, declaring('Q21510851', { P2306: ref('P580') }))).toEqual([
      ['Q10 1900 Q12 allowed-qualifiers:P1'],
      ['Q10 1900'],
    ]);
  });

  test('a range includes its bounds, and a year that reaches into it', async () => {
    const numbers = ['+0', '+1', '+9', '+10'].map((one) => ({ value: amount(one, 'Q11573') }));
    expect(
      await factsOf(numbers, declaring('Q21510860', { P2313: amount('+1'), P2312: amount('+9') })),
    ).toEqual(['quantity:+1/Q11573', 'quantity:+9/Q11573']);
    const years = [1899, 1900, 2500].map((one) => ({ value: year(one) }));
    expect(await factsOf(years, declaring('Q21510860', { P2310: day(1900, 6, 1) }))).toEqual([
      '1900',
      '2500',
    ]);
  });

  test('a suggestion yields to a sure reading, and the fact then lists it', async () => {
    const setting = declaring('Q21510865', { P2308: ref('Q22'), P2316: ref('Q62026391') });
    const at = (confidence: number) => factsOf([{ value: ref('Q11'), confidence }], setting);
    expect([await at(0.8), await at(0.99)]).toEqual([[], ['Q11 value-type:P1']]);
  });
});

describe('the built-in constraints', () => {
  test('no term ends before it starts: the less sure date goes', async () => {
    const reads: Read[] = [
      {
        value: ref('Q10'),
        roles: [
          ['P580', year(2001), 0, 0.6],
          ['P582', year(1997)],
        ],
      },
    ];
    expect(await both(reads)).toEqual([['Q10 2001 1997 start-before-end:P580'], ['Q10 1997']]);
  });

  test('nothing comes before birth, though something may fall in its year', async () => {
    const reads: Read[] = [
      { property: 'P569', value: day(1950, 6, 1), confidence: 0.99 },
      { property: 'P570', value: year(1949) },
      {
        value: ref('Q10'),
        roles: [
          ['P580', year(1940)],
          ['P582', year(1950)],
        ],
      },
    ];
    expect(await both(reads)).toEqual([
      ['1950 nothing-before:P569', '1949 nothing-before:P569', 'Q10 1940 1950 nothing-before:P569'],
      ['1950', 'Q10 1950'],
    ]);
  });

  test('one mention of a degree has one school, and two mentions may have two', async () => {
    const schools = (sentence: number): Read[] => [
      { value: ref('Q10'), roles: [['P512', ref('Q30'), 8, 0.7]] },
      { value: ref('Q12'), roles: [['P512', ref('Q30'), sentence]] },
    ];
    expect(await both(schools(8))).toEqual([
      ['Q10 Q30 one-owner:P512', 'Q12 Q30 one-owner:P512'],
      ['Q10', 'Q12 Q30'],
    ]);
    expect(await factsOf(schools(9))).toEqual(['Q10 Q30', 'Q12 Q30']);
  });
});

describe('the sources', () => {
  const seen = { singleValued: true, valueClasses: ['Q20'] };
  const reads = values('Q11', 'Q10', 'Q12');

  test('what was seen binds only a property that declares nothing', async () => {
    expect(await factsOf(reads, { items: WORLD, seen })).toEqual(['Q10']);
    expect(await factsOf(reads, { ...declaring('Q53869507'), seen })).toEqual(['Q11', 'Q10', 'Q12']);
  });

  test("a user's constraint replaces the others of its type and property, and strength 0 lifts them", async () => {
    const own = (line: object) =>
      factsOf(reads, {
        items: WORLD,
        seen,
        constraints: [parseConstraint(JSON.stringify({ property: 'P1', ...line }))],
      });
    expect(await own({ type: 'single-value', strength: 0 })).toEqual(['Q10', 'Q12']);
    expect(await own({ type: 'value-type', classes: ['Q5'] })).toEqual(['Q11']);
  });
});
