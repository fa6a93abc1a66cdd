import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { unpack } from '../../schemas/codec.js';
import type { Entity } from '../../schemas/entity.js';
import { GroupsMessage } from '../../schemas/groups.js';
import { MAX_TOPICS } from '../../src/linking/discourse.js';
import { MAX_ASKED } from '../../src/linking/text-names.js';
import { analysePage, groupsMessage, parsePage } from '../../src/pipeline/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/ports/knowledge-base.js';
import { parseRevision } from '../../src/text/revision.js';
import { claimsOf } from '../support/claims.js';
import { analyse, item, knowledgeBase, ref, statement } from '../support/pages.js';

const person = (gender: string) => [statement('P31', ref('Q5')), statement('P21', ref(gender))];
const ITEMS = [
  item('Q1', 'Mira Okel', { statements: [...person('Q6581072'), statement('P19', ref('Q4'))] }),
  item('Q2', 'Teo Brask', { statements: person('Q6581097') }),
  item('Q3', 'Fenshire Water Board', { statements: [statement('P31', ref('Q43229'))] }),
  item('Q4', 'Saltby', { statements: [statement('P31', ref('Q515'))] }),
  item('Q6', 'Okel'),
  item('Q7', 'Norwick (Fenshire)'),
  item('Q8', 'Norwick (Dale)'),
  item('Q9', 'Rain'),
  item('Q10', 'Today'),
];

const read = (text: string, fields: object = {}, items: Entity[] = ITEMS) =>
  analyse({ format: 'text', text, ...fields }, items);

/** The entities that the last sentence mentions, as `words=id`, or `words=name` for a local one. */
async function lastMentions(text: string, fields?: object) {
  const { text: last, mentions } = (await read(text, fields)).linked.sentences.at(-1)!;
  return mentions
    .flatMap(({ start, end, value }) =>
      value.type === 'entity' ? `${last.slice(start, end)}=${value.id.replace('local:test:1:', '')}` : [],
    )
    .join(', ');
}

describe('names', () => {
  test.each([
    ['a surname, before its namesake', 'Mira Okel carves. Okel is known.', 'Okel=Q1'],
    ['a given name', 'Mira Okel carves. Critics like Mira.', 'Mira=Q1'],
    [
      'a local surname',
      'Ula van Fenn rows. Fenn won, and Van Fenn left.',
      'Fenn=Ula van Fenn, Van Fenn=Ula van Fenn',
    ],
    ['a name less its middle', 'Ula Rae Fenn rows. So does Ula Fenn.', 'Ula Fenn=Ula Rae Fenn'],
    ['a surname with an apostrophe', "Ula O'Fenn rows. O'Fenn won.", "O'Fenn=Ula O'Fenn"],
    ['a word that the text defines', 'Derrow is a port. It grew.', 'It=Derrow'],
    ['initials', 'The Fenshire Water Board met. Nobody trusts the FWB.', 'FWB=Q3'],
    ['a defined abbreviation', 'The Dale Ferry Union (DaFU) met. Few joined DaFU.', 'DaFU=Dale Ferry Union'],
    ['a firm less its ending', 'Brill Nets Ltd makes nets. Brill Nets grew.', 'Brill Nets=Brill Nets Ltd'],
    ['a titled surname', 'Ula Fenn rows. We met President Fenn.', 'Fenn=Ula Fenn'],
    ['a place, not the surname', 'Mira Okel carves. Few live in Okel.', 'Okel=Q6'],
    ['the subject, of two bearers', 'Mira Okel taught Jon Okel. Okel left.', 'Okel=Q1'],
    ['the bearer that a title fits', 'Anna Fenn rows. Tom Fenn sails. We met Mr Fenn.', 'Fenn=Tom Fenn'],
    ['neither of two equal bearers', 'Mira Okel carves. Jon Okel rows. Okel left.', 'Okel=Okel'],
    ['a namesake by its context', 'We saw Norwick in the Dale.', 'Norwick=Q8, Dale=Dale'],
    ['no namesake without it', 'We saw Norwick.', 'Norwick=Norwick'],
    ['a known word that opens a sentence', 'Saltby has a pier.', 'Saltby=Q4'],
    ['no word that is also common', 'We like rain. Rain fell.', ''],
    ['no function word', 'Today was dull.', ''],
    ['no unknown word', 'Prices rose.', ''],
  ])('%s', async (_, text, expected) => {
    expect(await lastMentions(text)).toBe(expected);
  });

  test('a mention that is given outranks any guess, and a given pronoun names nobody later', async () => {
    const mentions = [{ start: 18, end: 22, id: 'Q6' }];
    expect(await lastMentions('Mira Okel carves. Okel is small.', { mentions })).toBe('Okel=Q6');
    const pronoun = { mentions: [{ start: 0, end: 3, id: 'Q1' }] };
    expect(await lastMentions('She carves. Ula Fenn rows. She won.', pronoun)).toBe('She=Ula Fenn');
  });

  test('a live knowledge base is asked for whole names only, and for few', async () => {
    const askedFor = async (text: string) => {
      const [kb, asked] = [knowledgeBase([]), [] as string[]];
      const itemsByName = (names: Iterable<string>) => (asked.push(...names), kb.itemsByName([]));
      const revision = { source: 'test', pageId: 1, timestamp: '2024-01-01', format: 'text', text };
      const live = { ...kb, itemsByName, offline: EMPTY_KNOWLEDGE_BASE.offline };
      await analysePage(parsePage(parseRevision(JSON.stringify(revision))), live);
      return asked;
    };
    expect(await askedFor('Ula Fenn joined the Bank of Dale. Fenn left.')).toEqual([
      'Ula Fenn',
      'Bank of Dale',
    ]);
    const many = Array.from({ length: 100 }, (_, i) => `We met Ula X${i}.`).join(' ');
    expect(await askedFor(many)).toHaveLength(MAX_ASKED.names);
  });
});

describe('pronouns', () => {
  test.each([
    ['the nearest subject', 'Ula Fenn rows. Ola Derr sails. She won.', 'She=Ola Derr'],
    ['the subject before an object', 'Ula Fenn met Ola Derr. She won.', 'She=Ula Fenn'],
    ['the main subject before a minor one', 'Ula Fenn rowed while Ola Derr slept. She won.', 'She=Ula Fenn'],
    ['gender by a title', 'Mr Jo Fenn met Ms Jo Derr. She won.', 'She=Jo Derr'],
    ['gender by a given name', 'Anna Fenn met Tom Derr. He thanked her.', 'He=Tom Derr, her=Anna Fenn'],
    ['gender by an earlier pronoun', 'Ula Fenn lost her oar. Jo Derr lent his oar. She won.', 'She=Ula Fenn'],
    ['gender by statements', 'Teo Brask met Mira Okel. She won.', 'She=Q1'],
    ['no place for a person', 'Ula Fenn rows. Saltby has a pier. She likes rowing.', 'She=Ula Fenn'],
    ['no person for a thing', 'Mira Okel joined the Fenshire Water Board. It grew.', 'It=Q3'],
    ['a description', 'Brill Nets Ltd hired Mira Okel. The company grew.', 'The company=Brill Nets Ltd'],
    ['an object is not its subject', 'Ula Fenn rows. Ola Derr beat her.', 'Ola Derr=Ola Derr, her=Ula Fenn'],
    ['nothing that is defined as a thing', 'Teo Brask sings. Grey Dawn is a folk album. He toured.', 'He=Q2'],
    ['no end of a list', 'Ula Fenn holds BA and MA degrees. She won.', 'She=Ula Fenn'],
    [
      'no description of the subject',
      'Ula Fenn rows. A keen Liberal, she won.',
      'Liberal=Liberal, she=Ula Fenn',
    ],
    ['nobody before it', 'He later doubted the plan.', ''],
    ['nobody who fits', 'Mira Okel carves. He won.', ''],
    ['somebody unnamed', 'Teo Brask rows. His father was a miller. He died young.', ''],
    ['an empty it', 'Brill Nets Ltd grew. It is said that nets sell.', ''],
  ])('%s', async (_, text, expected) => {
    expect(await lastMentions(text)).toBe(expected);
  });

  test('a stated subject has the pronouns that no nearer subject takes', async () => {
    expect(await lastMentions('She carves.', { subject: 'Q1' })).toBe('She=Q1');
    expect(await lastMentions('She carves. Ula Fenn rows. She won.', { subject: 'Q1' })).toBe('She=Ula Fenn');
  });
});

describe('topics', () => {
  test.each([
    [
      'Mira Okel was born in Saltby. Ula Fenn studied at Dale College. She joined Brill Nets.',
      ['Mira Okel: Saltby', 'Ula Fenn: Brill Nets', 'Ula Fenn: Dale College'],
    ],
    ['Born in Saltby, Ula Fenn rows.', ['Ula Fenn: Saltby']],
    ['Ula Fenn lives in Saltby, and Ola Derr lives in Dale.', ['Ola Derr: Dale', 'Ula Fenn: Saltby']],
    ['Ula Fenn married Jo Derr, who was born in Dale.', ['Jo Derr: Dale', 'Ula Fenn: Jo Derr']],
    ['Ula Fenn, who rows for Dale, lives in Saltby.', ['Ula Fenn: Dale', 'Ula Fenn: Saltby']],
    ['Ula Fenn and Jo Derr row. They live in Dale.', ['Jo Derr: Dale', 'Ula Fenn: Dale']],
    ['Ula Fenn rows. Her father, Jo Fenn, was born in Dale.', ['Jo Fenn: Dale', 'Ula Fenn: Jo Fenn']],
    ['Ula Fenn rows. Her father was born in Dale.', []],
    ["Ula Fenn's career began in Dale.", ['Ula Fenn: Dale']],
    [
      'Teo Brask met Mira Okel. She was born in Saltby. He was born in Dale.',
      ['Mira Okel: Saltby', 'Teo Brask: Dale', 'Teo Brask: Mira Okel'],
    ],
    ['Teo Brask met Mira Okel, and she left Dale.', ['Mira Okel: Dale', 'Teo Brask: Mira Okel']],
    ['He was born in Saltby.', []],
  ])('%s', async (text, claims) => {
    expect(await claimsOf(await read(text))).toEqual(claims);
  });

  test('a later topic gives labels too', async () => {
    const page = await read('Ula Fenn rows for Dale. Mira Okel carves. She was born in Saltby.');
    expect(
      unpack(GroupsMessage, (await groupsMessage(page, { about: () => [] })).value).groups,
    ).toMatchObject({
      subject: 'Q1',
      labels: [{ property: 'P19' }],
    });
  });

  test('they are bounded', async () => {
    const text = Array.from({ length: MAX_TOPICS + 9 }, (_, i) => `Ula X${i} lives in Dale.`).join(' ');
    expect((await read(text)).views).toHaveLength(MAX_TOPICS);
  });

  test("deleting a subject's statements leaves the model's input for it unchanged, and no name is invented", async () => {
    const who = fc.constantFrom(
      'Mira Okel',
      'Teo Brask',
      'Okel',
      'Ula Fenn',
      'Saltby',
      'She',
      'He',
      'It',
      'They',
    );
    const whom = fc.constantFrom(
      'Mira Okel',
      'Teo Brask',
      'her',
      'him',
      'Saltby',
      'the Fenshire Water Board',
    );
    const sentence = fc.tuple(
      who,
      fc.constantFrom('met', 'lived in', 'and'),
      whom,
      fc.constantFrom('.', ' in 1950.'),
    );
    const text = fc
      .array(sentence, { maxLength: 6 })
      .map((all) => all.map(([a, b, c, d]) => `${a} ${b} ${c}${d}`).join(' '));
    await fc.assert(
      fc.asyncProperty(
        text,
        fc.constantFrom('Q1', 'Q2', 'Q3', 'Q4'),
        fc.boolean(),
        async (text, id, stated) => {
          const viewWith = async (items: Entity[]) => {
            const { views } = await read(`${text} End.`, stated ? { subject: id } : {}, items);
            for (const { subject, candidates } of views) {
              expect(stated || text.includes(subject.label)).toBe(true);
              for (const { mentions } of candidates.sentences)
                expect(mentions.every(({ start }, i) => start >= (mentions[i - 1]?.end ?? 0))).toBe(true);
            }
            return views.find(({ subject }) => subject.id === id)?.candidates;
          };
          const bare = ITEMS.map((item) => (item.id === id ? { ...item, statements: [] } : item));
          expect(await viewWith(bare)).toEqual(await viewWith(ITEMS));
        },
      ),
      { seed: 7, numRuns: 100 },
    );
  });
});
