import { expect, test } from 'vitest';
import { en } from '../../src/lang/en/index.js';
import { link } from '../../src/link/things.js';
import { encoded } from '../support/documents.js';
import { item, knowledgeBase, ref, statement } from '../support/pages.js';

/** What each mention stands for. */
async function idsOf(sentences: string[], items = [], title?: string) {
  const { mentions, things } = await link(encoded(sentences, [], title), knowledgeBase(items), en);
  return mentions.map((mention) => things.get(mention)?.value.id?.replace('local:test:1:', ''));
}

test('a thing has its fullest name in any window, and a reference to nothing has none', async () => {
  const sentences = [
    '{p RUNA HOLM} met {p Runa Holm}.',
    '{o Halm Works Ltd} hired {p Holm}.',
    '{>^3 She} left {o Halm}, and {> it} rained.',
  ];
  expect(await idsOf(sentences)).toEqual([
    'Runa Holm',
    'Runa Holm',
    'Halm Works Ltd',
    'Runa Holm',
    'Runa Holm',
    'Halm Works Ltd',
    undefined,
  ]);
});

test("a surname is its last bearer's, but on a person's own page it is that person's", async () => {
  const sentences = ['{p Runa Holm} had a son.', '{p Ivar Holm} was a poet.', '{p Holm} died.'];
  expect((await idsOf(sentences)).at(-1)).toBe('Ivar Holm');
  expect((await idsOf(sentences, [], 'Runa Holm')).at(-1)).toBe('Runa Holm');
});

test('a town is not the person whose surname it has', async () => {
  expect(await idsOf(['{p Runa Holm} left.', '{l Holm} is a town.'])).toEqual(['Runa Holm', 'Holm']);
});

test('links to two things are never one thing, whatever the encoder says', async () => {
  const items = [item('Q1', 'Ness (town)'), item('Q2', 'Ness (river)')];
  expect(await idsOf(['{l Ness=Ness (town)} lies on the {l^0 Ness=Ness (river)}.'], items)).toEqual([
    'Q1',
    'Q2',
  ]);
});

test('a one-word alias links where one item has it, and the kinds agree', async () => {
  const items = [
    item('Q1', 'Halm Works', { aliases: ['Halm'] }),
    item('Q2', 'Ivar Ness', { aliases: ['Ness'], statements: [statement('P31', ref('Q5'))] }),
    item('Q3', 'Upper Dale', { aliases: ['Dale'] }),
    item('Q4', 'Lower Dale', { aliases: ['Dale'] }),
  ];
  expect(await idsOf(['{o Halm} left {l Ness} for {l Dale}.'], items)).toEqual(['Q1', 'Ness', 'Dale']);
});

test('a common noun and the initials of a degree link by title', async () => {
  const items = [item('Q1', 'Hard rock'), item('Q2', 'Doctor of Philosophy')];
  expect(await idsOf(['A {c PhD} on {c hard rock}.'], items)).toEqual(['Q2', 'Q1']);
});
