import { describe, expect, test, vi } from 'vitest';
import { en } from '../../src/lang/en/index.js';
import { MOST_ASKED } from '../../src/link/items.js';
import { link } from '../../src/link/things.js';
import { range } from '../../src/core/lists.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { encoded } from '../support/documents.js';
import { item, knowledgeBase, ref, statement } from '../support/pages.js';

/** What each mention stands for. */
async function idsOf(sentences: string[], items = [], title?: string) {
  const { mentions, things } = await link(encoded(sentences, [], title), knowledgeBase(items), en);
  return mentions.map((mention) => things.get(mention)?.value.id?.replace(/^local:test:\w+:/, ''));
}

test("a name's id has its source, its kind and a stated birth date, but a lone surname stays within its page", async () => {
  const document = encoded([
    '{p Runa Holm}, born {t 4 March 1970}, met {p Ivar Ness} and {p Lind} of {o Halm AB}.',
  ]);
  const [subject, value] = document.mentions;
  document.candidates = [{ window: 0, subject, property: 'P569', value, logit: 3, roles: [] }];
  const { things } = await link(document, knowledgeBase([]), en);
  expect([...things.values()].flatMap(({ value }) => value.id ?? [])).toEqual([
    'local:test:person:Runa Holm:1970-03-04',
    'local:test:person:Ivar Ness',
    'local:test:1:Lind',
    'local:test:organization:Halm AB',
  ]);
});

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

test("in an article a surname goes back to its better-known bearer, once the namesake's passage is over", async () => {
  const sentences = [
    '{p Runa Holm} sang.',
    '{p Holm} left, as {p Holm} would.',
    '{p Ivar Holm} came.',
    '{p Holm} paid.',
    'It rained.',
    '{p Holm} sang.',
  ];
  expect((await idsOf(sentences, [], 'The Piers')).slice(-2)).toEqual(['Ivar Holm', 'Runa Holm']);
  expect((await idsOf(sentences)).slice(-2)).toEqual(['Ivar Holm', 'Ivar Holm']);
});

test('a surname stays with its person after a firm has borne it', async () => {
  const sentences = ['{p Runa Holm} ran {o Holm}.', '{p Holm} sold {o Holm}.'];
  expect(await idsOf(sentences)).toEqual(['Runa Holm', 'Holm', 'Runa Holm', 'Holm']);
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
  expect(await idsOf(['A {c Ph.D. degree}, or {c doctor of philosophy}.'], items)).toEqual(['Q2', 'Q2']);
});

test.each([
  ['a given name', '{p Ula Fenn} rows. {p Ula} won.', 'Ula Fenn'],
  ['a surname with its particle', '{p Ula van Fenn} rows. {p Van Fenn} won.', 'Ula van Fenn'],
  ['a name less its middle', '{p Ula Rae Fenn} rows. {p Ula Fenn} won.', 'Ula Rae Fenn'],
  ['initials', '{o Dale Water Board} met. {o DWB} won.', 'Dale Water Board'],
])('%s means the earlier full name', async (_, sentence, name) => {
  expect(await idsOf([sentence])).toEqual([name, name]);
});

test('of namesakes, a name means the one whose qualifier stands beside it, or else none', async () => {
  const items = [item('Q7', 'Norwick (Fenshire)'), item('Q8', 'Norwick (Dale)')];
  expect(await idsOf(['We saw {l Norwick} in the Dale.'], items)).toEqual(['Q8']);
  expect(await idsOf(['We saw {l Norwick}.'], items)).toEqual(['Norwick']);
});

test('a link with no item is local, and one through an alias finds the item', async () => {
  const items = [item('Q2', 'University of Brenna', { aliases: ['Brenna Tech'] })];
  expect(await idsOf(['The {l mill=Old Mill (Saltby)} stood by {o it=Brenna Tech}.'], items)).toEqual([
    'Old Mill (Saltby)',
    'Q2',
  ]);
});

test('an item that the knowledge base lacks has the same label on every page', async () => {
  const document = encoded(['{p Ann Lee} rows.']);
  document.mentions[0].link = { id: 'Q77' };
  const [thing] = (await link(document, knowledgeBase([]), en)).things.values();
  expect(thing.value).toEqual({ type: 'entity', id: 'Q77', label: 'Q77' });
});

describe('a live knowledge base', () => {
  const live = (items = []) => {
    const kb = knowledgeBase(items);
    const [itemsByName, itemsByTitle] = [vi.fn(kb.itemsByName), vi.fn(kb.itemsByTitle)];
    return { ...kb, itemsByName, itemsByTitle, offline: EMPTY_KNOWLEDGE_BASE.offline };
  };
  const askedOf = (method) => method.mock.calls.flatMap(([names]) => [...names]);

  test('is not asked for the names in an article, where a linked item is found again by its alias', async () => {
    const kb = live([item('Q2', 'University of Brenna', { aliases: ['Brenna Tech'] })]);
    const sentences = [
      'She saw {o the college=University of Brenna}.',
      'She left {o Brenna Tech} for {l Dale}.',
    ];
    const { mentions, things } = await link(encoded(sentences, [], 'Runa'), kb, en);
    expect(things.get(mentions[2]).value.id).toBe('Q2');
    expect(askedOf(kb.itemsByName)).toEqual([]);
  });

  test("is asked for a text's whole proper names only, and for few", async () => {
    const [few, many] = [live(), live()];
    await link(encoded(['{p Ula Fenn} took a {c boat} to the {o Bank of Dale}. {p Fenn} left.']), few, en);
    expect(askedOf(few.itemsByName)).toEqual(['Ula Fenn', 'Bank of Dale']);
    await link(encoded(range(600).map((n) => `We met {p Ula X${n}}.`)), many, en);
    expect(askedOf(many.itemsByName)).toHaveLength(MOST_ASKED.names);
    expect(askedOf(many.itemsByTitle)).toHaveLength(MOST_ASKED.titles);
  });
});
