import { expect, test } from 'vitest';
import { range } from '../../src/core/lists.js';
import { findFacts } from '../../src/decode/find-facts.js';
import { read, starter } from '../support/encoder.js';
import { knowledgeBase } from '../support/pages.js';

const nameOf = (value) => value.label ?? value.time?.slice(1, 5) ?? value.amount ?? value.value;

async function factsOf(text: string): Promise<string[]> {
  const { document } = await read({ format: 'text', title: undefined, text });
  return (await findFacts(document, starter.spec, knowledgeBase([]))).map(
    ({ subject, property, value, qualifiers }) =>
      [
        subject.label,
        property,
        nameOf(value),
        ...qualifiers.map((one) => `${one.property}=${nameOf(one.value)}`),
      ].join(' '),
  );
}

test('a parent firm is not taken for a short name of its subsidiary', async () => {
  const facts = await factsOf(
    'Nordvik Energy Canada is a subsidiary of Nordvik Energy. Nordvik Energy is based in Oslo.',
  );
  expect(facts).toEqual(
    expect.arrayContaining(['Nordvik Energy Canada P749 Nordvik Energy', 'Nordvik Energy P159 Oslo']),
  );
});

test('both sides of a statement have its dates', async () => {
  expect(await factsOf('Halm AB was a subsidiary of Nordvik Group from 1990 to 2005.')).toEqual(
    expect.arrayContaining([
      'Halm AB P749 Nordvik Group P580=1990 P582=2005',
      'Nordvik Group P355 Halm AB P580=1990 P582=2005',
    ]),
  );
});

test.each([
  ['Runa Holm was born between 1520 and 1525.', ['P569 1520 P1319=1520']],
  ['Runa Holm (born c. 1520–1525) was a painter.', ['P569 1520 P1480=circa']],
  ['Runa Holm (born 1520–1585) was a painter.', ['P569 1520', 'P570 1585']],
])('a range of doubt is no lifespan: %s', async (text, dates) => {
  expect((await factsOf(text)).flatMap((fact) => /P5(69|70) .*/.exec(fact)?.[0] ?? []).sort()).toEqual(dates);
});

test('"between" bounds an event, and dates a term', async () => {
  expect(await factsOf('Runa Holm played for Lunsby FC between 1990 and 1995.')).toContain(
    'Runa Holm P54 Lunsby FC P580=1990 P582=1995',
  );
  const deaths = (await factsOf('Runa Holm died between 1740 and 1745.')).filter((fact) =>
    fact.includes('P570'),
  );
  expect([deaths.length > 0, deaths.filter((fact) => !/P1319=1740|P1326=1745/.test(fact))]).toEqual([
    true,
    [],
  ]);
});

test("a pronoun after a window's first sentence finds its name in the window before", async () => {
  expect(
    await factsOf('Anna Berg is a chemist.\n\n== Life ==\n\nTimes were hard. She was born in Oslo.'),
  ).toContain('Anna Berg P19 Oslo');
});

test('a list that is longer than a window is read to its end', async () => {
  const given = 'Anna Runa Mira Clara Elena Ida Nora Vera Paul Erik Tom Ivan Hugo'.split(' ');
  const surnames = 'Holm Ness Varga Tanaka Rossi Novak Meyer Berg Lind Moreau Costa Weber Dahl'.split(' ');
  const names = range(169).map((n) => `${given[n % 13]} ${surnames[Math.floor(n / 13)]}`);
  const facts = await factsOf(`The film Paper Kites stars ${names.join(', ')}.`);
  expect(
    names.slice(-20).filter((name) => facts.includes(`Paper Kites P161 ${name}`)).length,
  ).toBeGreaterThan(15);
});
