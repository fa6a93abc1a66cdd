import { describe, expect, it } from 'vitest';
import type { Value } from '../../../schemas/value.js';
import { searchOf } from '../../../src/app/searching.js';
import { range } from '../../../src/core/lists.js';
import { UsageError } from '../../../src/core/ports/errors.js';
import { listNames } from '../../../src/graph/browse/names.js';
import { describeFact } from '../../../src/graph/browse/shown-facts.js';
import { dated, firm } from '../../support/names.js';
import type { Subject } from './contract.js';
import { entity, fact, said, write, writePage, year } from './writes.js';

const LABELS = {
  P19: 'place of birth',
  P26: 'spouse',
  P39: 'position held',
  P69: 'educated at',
  P108: 'employer',
  P569: 'date of birth',
};
const [holm, lunsby, dale] = [
  entity('Q1', 'Runa Holm'),
  entity('Q2', 'Lunsby'),
  entity('Q3', 'Dale Institute'),
];

function stated(
  subject: typeof holm,
  property: string,
  value: Value,
  text: string,
  qualifiers = {},
  confidence = 0.8,
) {
  const made = fact(value, { subject, property, qualifiers, evidence: [said(text, confidence)] });
  return { ...made, propertyLabel: LABELS[property] ?? property.replaceAll('_', ' ') };
}

const studied = stated(holm, 'P69', dale, 'She took her degree at Dale Institute.');
const life = [
  studied,
  stated(holm, 'P19', lunsby, 'Holm is a native of Lunsby.'),
  stated(holm, 'P569', year(1961), 'Runa Holm (1961) is a shipowner.'),
  stated(holm, 'P26', entity('Q4', 'Ivar Lind'), 'She wed Ivar Lind.'),
  stated(holm, 'P108', entity('Q5', 'Halm AB'), 'She joined Halm AB.'),
  stated(holm, 'P39', entity('Q6', 'Mayor of Corvane'), 'She followed Tove Sand as mayor.', {
    P1365: entity('Q7', 'Tove Sand'),
  }),
];

export function searchContract(store: Subject): void {
  const search = (text: string, limit?: number) => searchOf(store.graph)(text, limit);
  const first = async (text: string) => (await search(text)).facts.slice(0, 1).map(describeFact)[0];

  describe('search', () => {
    it('puts first the fact that a question asks for, from either of its ends', async () => {
      await writePage(store.graph, write('a', 1, life));
      const answers = {
        'where did Runa Holm go to college?': 'Runa Holm, educated at: Dale Institute',
        'where was runa holm born': 'Runa Holm, place of birth: Lunsby',
        'When was Holm born?': 'Runa Holm, date of birth: 1961',
        "who is Holm's husband?": 'Runa Holm, spouse: Ivar Lind',
        'who works for Halm?': 'Runa Holm, employer: Halm AB',
        'Runa Holm Lunsby': 'Runa Holm, place of birth: Lunsby',
        'Tove Sand': 'Runa Holm, position held: Mayor of Corvane (label of P1365: Tove Sand)',
      };
      for (const [question, answer] of Object.entries(answers))
        expect(await first(question), question).toBe(answer);
      expect(await search('q1', 2)).toMatchObject({
        entities: [{ id: 'Q1', label: 'Runa Holm' }],
        facts: [{}, {}],
      });
    });

    it("answers with a user's own relations, by their labels or their sentences", async () => {
      const [halm, firm] = [
        entity('halm', 'Halm Robotics'),
        (name: string) => entity(name.toLowerCase(), name),
      ];
      const facts = [
        stated(halm, 'chief_executive', holm, 'Runa Holm heads Halm Robotics.'),
        stated(firm('Pellam'), 'supplies', halm, 'Pellam ships cameras to Halm Robotics.'),
        stated(firm('Arlick'), 'invested_in', halm, 'Arlick took a stake in Halm Robotics.'),
        stated(firm('Tollan'), 'R7', halm, 'Tollan sued Halm Robotics.'),
      ];
      await writePage(store.graph, write('a', 1, facts));
      const asked = ['who is the CEO of Halm?', "Halm's suppliers", 'who funded Halm?', 'who sued Halm?'];
      for (const [n, question] of asked.entries())
        expect((await search(question)).facts[0]?.id, question).toBe(facts[n].id);
    });

    it('prefers the term that holds on the date that is asked about, or else now', async () => {
      const chief = (name: string, qualifiers: object, confidence: number) =>
        stated(entity('halm', 'Halm'), 'P169', entity(name, name), 'So it was.', qualifiers, confidence);
      const chiefs = [
        chief('Ada', { P580: year(1990), P582: year(1999) }, 0.9),
        chief('Bo', { P580: year(2000) }, 0.8),
        chief('Cy', { P580: year(2020) }, 0.7),
      ];
      await writePage(store.graph, write('a', 1, chiefs));
      for (const [n, when] of [' in 1995', ' in March 2005', ''].entries())
        expect((await search(`who ran Halm${when}?`)).facts[0]?.id, when).toBe(chiefs[n].id);
    });

    it("takes today's chief from the latest document, whichever of a firm's names it has", async () => {
      const pages = [
        [
          '2019-03-04',
          stated(firm('Halm Robotics Inc.', 'HR'), 'P169', entity('Ada', 'Ada'), 'So it is.', {}, 0.9),
        ],
        ['2023-06-07', stated(firm('HALM'), 'P169', entity('Bo', 'Bo'), 'So it is.', {}, 0.7)],
      ] as const;
      await store.graph.writePages(pages.map(([day, chief]) => dated(day, day, [chief])));
      for (const name of ['Halm Robotics', 'HR'])
        expect((await search(`Who runs ${name}?`)).facts.map(({ value }) => value.label)).toEqual([
          'Bo',
          'Ada',
        ]);
    });

    it('finds a name as people type it', async () => {
      const typed = {
        'Jon B. Larssen': ['Jon Larssen', 'larssen, jon', 'Jon Bertil Larssen', 'LARSSEN', 'Larssne'],
        'Jon Ek': ['jon ek'],
        'Tovi Cárdenes': ['Cardenes', 'Ca\u0301rdenes', 'Cárde\u00ADnes', 'tovi card'],
        "Bea O'Rourk": ['O’Rourk', 'ORourk', 'o rourk'],
        'Søren Łukas': ['soren lukas'],
        'AB/CD': ['ABCD', 'ab-cd'],
        'The Which': ['the which'],
        李小花: ['李小花'],
      };
      const people = Object.keys(typed).map((name, n) => entity(`Q1${n}`, name));
      await writePage(
        store.graph,
        write(
          'a',
          1,
          people.map((one) => stated(one, 'P19', lunsby, 'Born there.')),
        ),
      );
      for (const [name, spellings] of Object.entries(typed))
        for (const text of spellings) expect((await search(text)).entities[0]?.label, text).toBe(name);
      for (const [text, id] of Object.entries({ 'Jon Larssen': 'Q10', carden: 'Q12', 'O’Rourk': 'Q13' }))
        expect((await listNames(store.graph, text, 1)).names).toMatchObject([{ id }]);
    });

    it('follows a change of name', async () => {
      await writePage(store.graph, write('a', 1, [studied]));
      await writePage(
        store.graph,
        write('a', 2, [{ ...studied, subject: { id: 'Q1', label: 'Vera Noluster' } }]),
      );
      expect([await first('Runa Holm'), await first('Noluster')]).toEqual([
        undefined,
        'Vera Noluster, educated at: Dale Institute',
      ]);
    });

    it('gives a fact once, with the most qualifiers and only its live sentences', async () => {
      const dated = (text: string) => stated(holm, 'P69', dale, text, { P582: year(1984) });
      await writePage(store.graph, write('a', 1, [studied, dated('Old words.')]));
      await writePage(store.graph, write('a', 2, [studied, dated('New words.')]));
      expect((await search('Runa Holm')).facts).toMatchObject([
        { id: dated('').id, evidence: [{ text: 'New words.' }] },
      ]);
    });

    it('finds the few facts that are asked for among the many of a well-known thing', async () => {
      const person = (n: number) => entity(`Q${100 + n}`, `Person ${n}`);
      const natives = range(301).map((n) => stated(person(n), 'P19', dale, 'Born there.', {}, 0.9));
      await writePage(store.graph, write('a', 1, [...natives, studied]));
      expect(await first('who studied at Dale Institute?')).toBe(describeFact(studied));
      expect((await search('who was born at Dale Institute?', 100)).facts).toHaveLength(100);
    });

    it('keeps a short name beside a long one', async () => {
      const council = entity('Q8', 'Grand Provincial Council of Upper Corvane and Velmark');
      const seat = stated(holm, 'P39', council, 'She sat there.');
      await writePage(store.graph, write('a', 1, [studied, seat]));
      const { facts } = await search(`Where did Holm study before the ${council.label}?`);
      expect(facts.map(({ id }) => id)).toContain(studied.id);
    });

    const secret = entity('local:wiki:a:Vesk Orlund', 'Vesk Orlund');
    const told = [
      stated(secret, 'P19', lunsby, 'Vesk Orlund is of Lunsby.'),
      stated(holm, 'P26', secret, 'She wed Vesk Orlund.'),
      stated(holm, 'P39', dale, 'She followed Vesk Orlund.', { P1365: secret }),
    ];
    it.each([
      ['rejected', () => store.graph.setVerdicts(told.map(({ id }) => ({ id, verdict: 'rejected' })))],
      ['retracted', () => writePage(store.graph, write('a', 2, []))],
      ['suppressed', () => writePage(store.graph, write('a', 1, [], { kind: 'suppress' }))],
      ['purged', () => store.graph.erasePage(write('a', 1, []))],
    ])('gives no fact and no name that was %s', async (_, remove) => {
      await store.graph.writePages([write('a', 1, told), write('b', 1, [studied])]);
      expect((await search('Vesk Orlund')).facts).toHaveLength(3);
      await remove();
      for (const text of ['Vesk Orlund', secret.id, 'Lunsby'])
        expect(await search(text), text).toEqual({ entities: [], facts: [] });
      expect((await search('who is Runa Holm married to?')).facts).toMatchObject([{ id: studied.id }]);
    });

    it('takes any text as text, finds nothing for an unknown name, and refuses what is too long', async () => {
      const college = stated(holm, 'P108', entity('Q9', 'Fen College'), 'She taught there.');
      await writePage(store.graph, write('a', 1, [college]));
      for (const text of [
        "') RETURN 1 //",
        '$text0 \\ "',
        '???',
        '\uD800',
        'where did Zorvath go to college?',
      ])
        expect(await search(text), text).toEqual({ entities: [], facts: [] });
      expect((await search('Runa Holm 𝔞.'.repeat(38))).facts).toHaveLength(1);
      for (const [text, limit] of [[' '], ['a'.repeat(501)], ['Holm', 0], ['Holm', 101]] as [
        string,
        number?,
      ][])
        await expect(search(text, limit)).rejects.toThrow(UsageError);
    });
  });
}
