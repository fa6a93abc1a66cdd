import { describe, expect, test } from 'vitest';
import type { Entity, Statement } from '../../schemas/entity.js';
import { weakLabel } from '../../src/labeling/weak-rule.js';
import { timeValue } from '../../src/facts/time.js';
import { analyse, day, item, ref, statement, year } from '../support/pages.js';

/** The rule's verdict on each sentence of an article, with the roles that it finds there. */
async function verdicts(sentences: string[], [subject, ...others]: Entity[], fact: Statement) {
  const { linked } = await analyse({ title: subject!.title, text: sentences.join(' ') }, [
    subject!,
    ...others,
  ]);
  expect(linked.sentences).toHaveLength(sentences.length);
  return linked.sentences.map(({ mentions }) => {
    const label = weakLabel(
      mentions.map(({ value }) => value),
      ref(subject!.id),
      fact,
    );
    return label && [label.kind, ...label.roles.map(({ role }) => role)].join(' ');
  });
}

// The facts, the positions and the entities in each sentence are those of the paper's tables; the wording is ours.
describe('Yuan et al.', () => {
  test('Table 1: sentences 18 and 20 are labelled though they are not consecutive, and so is the noisy 3', async () => {
    const page = Array.from({ length: 20 }, () => 'Nothing of note happened.');
    page[2] = 'Alan Turing did research on oracle machines at [[Princeton University]].';
    page[3] = 'A [[PhD]] was granted to him in 1938.';
    page[17] = 'At Princeton, Alan Turing read logic and [[computer science]].';
    page[19] = '[[Alonzo Church]] supervised his PhD.';
    const items = [
      item('Q7251', 'Alan Turing'),
      item('Q21578', 'Princeton University', { aliases: ['Princeton'] }),
      item('Q752297', 'PhD'),
      item('Q21198', 'Computer science'),
      item('Q92741', 'Alonzo Church'),
    ];
    const found = await verdicts(
      page,
      items,
      statement('P69', ref('Q21578'), { P512: ref('Q752297'), P812: ref('Q21198') }),
    );
    expect(Object.fromEntries(found.flatMap((verdict, i) => (verdict ? [[i + 1, verdict]] : [])))).toEqual({
      3: 'main',
      4: 'supplementary P512',
      18: 'main P812',
      20: 'supplementary P512',
    });
  });

  test('Table 2: two main sentences and a supplementary one', async () => {
    const page = [
      'The [[University of Paris]] made Marie Curie a doctor in June 1903.',
      'No woman before Marie Curie had held a chair at the University of Paris.',
      'Marie Curie took a degree in [[physics]] in 1893, and then joined the laboratory of Gabriel Lippmann.',
    ];
    const items = [
      item('Q7186', 'Marie Curie'),
      item('Q209842', 'University of Paris'),
      item('Q413', 'Physics'),
    ];
    const fact = statement('P69', ref('Q209842'), { P812: ref('Q413'), P512: ref('Q17281188') });
    expect(await verdicts(page, items, fact)).toEqual(['main', 'main', 'supplementary P812']);
  });
});

describe('weakLabel', () => {
  const [subject, office] = [ref('Q1'), ref('Q2')];
  const term = statement('P39', office, { P580: day(1993, 1, 3), P582: year(1997) });

  test('two supplementary entities make a supplementary sentence, and one does not', () => {
    expect(weakLabel([year(1993), year(1997)], subject, term)).toEqual({
      kind: 'supplementary',
      roles: [
        { role: 'P580', mention: 0 },
        { role: 'P582', mention: 1 },
      ],
    });
    expect(weakLabel([year(1993), day(1993, 1, 3)], subject, term)).toBeUndefined();
  });

  test('the value alone is a main sentence only where the subject is implied', () => {
    expect(weakLabel([office], subject, term)?.kind).toBe('supplementary');
    expect(weakLabel([office], subject, term, true)?.kind).toBe('main');
  });

  test('a decade does not state a day within it, nor does another day', () => {
    const decade = timeValue({ year: 1990, month: 0, day: 0 }, 8);
    expect(weakLabel([subject, decade, day(1993, 1, 4)], subject, term)?.roles).toEqual([]);
  });
});
