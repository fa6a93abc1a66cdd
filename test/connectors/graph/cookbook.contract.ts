import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RECIPES } from '../../../src/browse/cookbook.js';
import type { Subject } from './contract.js';
import { entity, fact, said, write, writePage, year } from './writes.js';

const [ada, bo, cy] = [entity('Q1', 'Ada'), entity('Q2', 'Bo'), entity('Q3', 'Cy')];
const [mayor, college, fen, dale] = [
  entity('Q10', 'Mayor'),
  entity('Q11', 'College'),
  entity('Q12', 'Fen'),
  entity('Q13', 'Dale'),
];
const term = (subject, qualifiers) => fact(mayor, { subject, property: 'P39', qualifiers });
const birthplace = (town, text: string) =>
  fact(town, { subject: ada, property: 'P19', evidence: [said(text)] });
const ADA = [
  term(ada, { P580: year(2006), P582: year(2010) }),
  fact(college, {
    subject: ada,
    qualifiers: { P512: entity('Q14', 'doctorate'), P582: year(1999) },
    evidence: [said('Ada studied.', 0.9)],
  }),
];
const BO = [
  term(bo, { P580: year(2010), P1365: ada }),
  { ...fact(year(1970), { subject: bo, property: 'P569' }), wikidata: 'conflicts' as const },
];

export function cookbookContract(subject: Subject): void {
  test('every query of the cookbook gives its answer', async () => {
    const { graph } = subject;
    const rejected = { ...term(cy, { P580: year(2011) }), verdict: 'rejected' as const };
    await writePage(graph, write('a', 1, [...ADA, birthplace(fen, 'Born in Fen.')]));
    // The poorer fact about Ada has no end.
    await writePage(graph, write('b', 2, [...BO, term(ada, { P580: year(2006) }), ADA[1]!, rejected]));
    const time = new Date().toISOString();
    await sleep(5);
    await writePage(graph, write('a', 3, [...ADA, birthplace(dale, 'Born in Dale.')]));

    const [of19, of39, of69] = ['label of P19', 'label of P39', 'label of P69'];
    const answers = {
      about: [
        { name: 'Bo' },
        [
          [of39, 'Mayor', 0.5, null, 'Page b', 'A sentence.'],
          ['label of P569', '1970', 0.5, null, 'Page b', 'A sentence.'],
        ],
      ],
      'in-office': [{ office: 'Mayor', day: '2012-06-01' }, [['Bo', '2010-01-01', null, 'Ada']]],
      succession: [
        { office: 'Mayor' },
        [
          ['Ada', 2006, 2010],
          ['Bo', 2010, null],
        ],
      ],
      alumni: [{ school: 'College' }, [['Ada', 'doctorate', 1999]]],
      'born-between': [{ first: 1970, last: 1979 }, [['Bo', '1970']]],
      'in-common': [{ one: 'Ada', other: 'Bo' }, [[of39, 'Mayor', of39]]],
      paths: [{ one: 'Ada', other: 'Bo' }, [[2, 'Ada – Mayor – Bo']]],
      'as-of': [
        { name: 'Ada', time },
        [
          [of19, 'Fen', 'retracted'],
          [of39, 'Mayor', 'active'],
          [of69, 'College', 'active'],
        ],
      ],
      edit: [
        { title: 'Page a', revision: '3' },
        [
          ['added', of19, 'Dale', 'Born in Dale.'],
          ['removed', of19, 'Fen', 'Born in Fen.'],
        ],
      ],
      retracted: [{}, [['Ada', of19, 'Fen', 'edit', expect.any(String)]]],
      missing: [
        { property: 'P69', confidence: 0.8 },
        [2, 3].map(() => ['Ada', 'College', 0.9, 'Ada studied.', expect.stringContaining('oldid')]),
      ],
      conflicts: [{}, [['Bo', 'label of P569', '1970', 0.5, 'A sentence.']]],
      corroborated: [{}, [['Ada', of69, 'College', 2]]],
      properties: [
        {},
        [
          ['P39', of39, 4, 4],
          ['P19', of19, 1, 1],
          ['P569', 'label of P569', 1, 0],
          ['P69', of69, 1, 1],
        ],
      ],
    };
    for (const { name, cypher } of RECIPES) {
      const [parameters, rows] = answers[name];
      expect
        .soft(await graph.query(cypher, parameters).then((found) => found.map(Object.values), String), name)
        .toEqual(rows);
    }
  });
}
