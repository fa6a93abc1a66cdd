import { expect, test } from 'vitest';
import type { ModelSpec } from '../../schemas/model.js';
import { en } from '../../src/lang/en/index.js';
import { link } from '../../src/link/things.js';
import { findFacts } from '../../src/decode/find-facts.js';
import { EMPTY_KNOWLEDGE_BASE as kb } from '../../src/core/ports/knowledge-base.js';
import { encoded, SPEC } from '../support/documents.js';

const [BORN_IN, FATHER] = ['P19', 'P22'].map((id) => SPEC.properties.find((one) => one.id === id)!);
const spec: ModelSpec = {
  ...SPEC,
  properties: [
    ...SPEC.properties,
    { ...BORN_IN, id: 'P39', value: ['organization'] },
    { ...FATHER, id: 'P1365', inverse: undefined },
  ],
  calibration: { ...SPEC.calibration, rivals: { subject: -0.3, value: -0.3, property: 0, reversed: -2 } },
};

async function linesOf(...page: Parameters<typeof encoded>) {
  return (await findFacts(await link(encoded(...page), kb, en), spec, kb))
    .map((fact) =>
      [
        fact.subject.label,
        ...[fact, ...fact.qualifiers].flatMap((one) => [one.property, one.value.label]),
      ].join(' '),
    )
    .sort();
}

test('a claim yields to surer ones of the same words, but not to its equals in a list', async () => {
  const page = ['{p Ann} was born in {l Oslo}, and {p Bo} in {l Bergen}.'];
  expect(
    await linesOf(page, [
      [0, 'P19', 1, 4],
      [2, 'P19', 3, 3],
      [0, 'P19', 3, 0.8],
    ]),
  ).toEqual(['Ann P19 Oslo', 'Bo P19 Bergen']);
  expect(
    await linesOf(page, [
      [0, 'P19', 1, 0.9],
      [2, 'P19', 1, 0.8],
    ]),
  ).toEqual(['Ann P19 Oslo', 'Bo P19 Oslo']);
});

test('a claim yields to a surer one that runs the other way, unless its property is symmetric', async () => {
  const both = (property: string) =>
    linesOf(
      ['{p Ann} and {p Bo}.'],
      [
        [0, property, 1, 3],
        [1, property, 0, 1],
      ],
    );
  expect(await both('P1365')).toEqual(['Ann P1365 Bo']);
  expect(await both('P26')).toEqual(['Ann P26 Bo', 'Bo P26 Ann']);
});

test('a predecessor qualifies the office that is read nearest, and no other', async () => {
  const page = [
    '{p Ann} sat in the {o Dale Council}.',
    'Years passed.',
    '{>^0 She} entered the {o Senate}.',
    '{>^0 She} succeeded {p Bo}.',
  ];
  expect(
    await linesOf(page, [
      [0, 'P39', 1, 3],
      [2, 'P39', 3, 3],
      [4, 'P1365', 5, 2],
    ]),
  ).toEqual(['Ann P1365 Bo', 'Ann P39 Dale Council', 'Ann P39 Senate P1365 Bo']);
});

test("in an article, two things that share no sentence need more, but less so if one is the page's subject", async () => {
  const calibration = { ...SPEC.calibration, articles: { slope: 1, bias: 0, across: -3, unsaid: -1 } };
  const page = encoded(
    ['{l Dale} lies in {l Orla}.', '{l Norland} is cold.'],
    [
      [1, 'P131', 2, 1],
      [1, 'P17', 3, 1.5],
      [0, 'P17', 3, 1.5],
      [0, 'P131', 2, 0.5],
    ],
    'Tarn',
  );
  const facts = await findFacts(await link(page, kb, en), { ...SPEC, calibration }, kb);
  expect(facts.map(({ subject, property }) => `${subject.label} ${property}`).sort()).toEqual([
    'Dale P131',
    'Tarn P17',
  ]);
});

test('a second birthplace stands only in the sentence of the first', async () => {
  const page = ['{p Ann} was born in {l Lima}, {l Peru}.', '{>^0 Her} father was born in {l Oslo}.'];
  expect(
    await linesOf(page, [
      [0, 'P19', 1, 4],
      [0, 'P19', 2, 2],
      [3, 'P19', 4, 2],
    ]),
  ).toEqual(['Ann P19 Lima', 'Ann P19 Peru']);
});

test('a second term that one qualifier makes sure takes the others at even odds', async () => {
  const page = ['{p Ann} worked for {o Halm} from {t 1990} to {t 1995}, and from {t 2001} to {t 2005}.'];
  const roles: [string, number, number][] = [
    ['P580', 2, 4],
    ['P582', 3, 4],
    ['P580', 4, 0.3],
    ['P582', 5, 3],
  ];
  const facts = await findFacts(await link(encoded(page, [[0, 'P108', 1, 3, ...roles]]), kb, en), SPEC, kb);
  expect(facts.map(({ qualifiers }) => qualifiers.length)).toEqual([2, 2]);
});

test("the dates of a life are not a job's, but a death may end one", async () => {
  const endsIn = async (sentence: string, death: number) => {
    const page = encoded(
      [sentence],
      [
        [0, 'P569', 2, 3],
        [0, 'P570', death, 3],
        [0, 'P108', 1, 3, ['P580', 2, 3], ['P582', death, 3]],
      ],
    );
    const facts = await findFacts(await link(page, kb, en), spec, kb);
    return facts.find(({ property }) => property === 'P108').qualifiers.map(({ property }) => property);
  };
  expect(await endsIn('{p Ann} of {o Halm} ({t 1901} to {t 1950}) rowed.', 3)).toEqual([]);
  expect(
    await endsIn('{p Ann} was at {o Halm}, born in {t 1901}, from {t 1930} to her death in {t 1950}.', 4),
  ).toEqual(['P582']);
});

test('a person who is part of a group is inferred to be its member, and a firm is not', async () => {
  const ofGroups = { ...BORN_IN, subject: ['person', 'organization'], value: ['organization'] };
  const properties = ['P361', 'P463'].map((id) => ({ ...ofGroups, id }));
  const page = encoded(
    ['{p Ann} and {o Halm} are in {o The Piers}.'],
    [
      [0, 'P361', 2, 3],
      [1, 'P361', 2, 3],
    ],
  );
  const facts = await findFacts(await link(page, kb, en), { ...SPEC, properties }, kb);
  expect(facts.filter(({ property }) => property === 'P463')).toMatchObject([
    { subject: { label: 'Ann' }, inferred: true },
  ]);
});
