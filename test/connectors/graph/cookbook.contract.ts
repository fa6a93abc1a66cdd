import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { recipeNamed, RECIPES } from '../../../src/graph/browse/cookbook.js';
import { readEntityPage } from '../../../src/graph/browse/entity-page.js';
import { parametersFor } from '../../../src/graph/browse/recipe-parameters.js';
import { day } from '../../support/pages.js';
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
  const ask = async (name: string, parameters = {}) => {
    const { cypher } = recipeNamed(name);
    return (await subject.graph.query(cypher, parametersFor(cypher, parameters))).map(Object.values);
  };

  test('a recipe reads its parameters as people write them', async () => {
    await writePage(subject.graph, write('a', 7, [...ADA, ...BO]));
    expect(await ask('as-of', { name: 'Bo', time: '31/12/2020' })).toEqual([]);
    expect(await ask('as-of', { name: 'Bo', time: '1 January 2999' })).toHaveLength(2);
    expect(await ask('in-office', { office: 'Mayor', day: '31/12/2008' })).toMatchObject([{ 0: 'Ada' }]);
    expect(await ask('edit', { title: 'Page a', revision: 7 })).toHaveLength(4);
    expect(await ask('born-between', { first: '1970', last: '1979' })).toEqual([['Bo', '1970']]);
    expect(await ask('missing', { property: 'p69', confidence: '0.8' })).toHaveLength(1);
    await expect(ask('as-of', { name: 'Bo', time: '01/02/2020' })).rejects.toThrow(/time: .*ambiguous/);
    await expect(ask('missing', { property: 'P69', confidence: 80 })).rejects.toThrow('from 0 to 1');
    await expect(
      subject.graph.query(recipeNamed('as-of').cypher, { name: 'Bo', time: '31/12/2020' }),
    ).rejects.toThrow('31/12/2020');
  });

  test("an office's holders are all listed, and no poorer fact misleads", async () => {
    const [di, otherAda] = [entity('Q4', 'Di'), entity('Q5', 'Ada')];
    const terms = [
      ...[{}, { P580: year(2006) }, { P582: year(2010) }].map((dates) => term(ada, dates)),
      term(ada, { P580: year(2006), P582: year(2010) }),
      term(ada, { P580: day(2006, 5, 1), P582: day(2010, 5, 11) }),
      ...[{ P580: year(2012) }, { P582: year(2015) }].map((dates) => term(bo, dates)),
      ...[{}, { P582: year(1999) }].map((dates) => term(cy, dates)),
      term(di, {}),
      term(entity('Q6', 'Ed'), { P580: year(2001), P582: { type: 'string', value: 'unknown' } }),
      term(otherAda, { P580: year(2020) }),
    ];
    await writePage(subject.graph, write('a', 1, terms));
    expect(await ask('succession', { office: 'Mayor' })).toEqual([
      ['Cy', null, 1999],
      ['Ed', 2001, null],
      ['Ada', 2006, 2010],
      ['Bo', 2012, 2015],
      ['Ada', 2020, null],
      ['Di', null, null],
    ]);
    const holders = [];
    for (const day of ['1998-01-01', '2006-02-01', '2008-01-01', '2010-10-01', '2013-01-01', '2016-01-01'])
      holders.push(await ask('in-office', { office: 'Mayor', day }));
    expect(holders).toEqual([
      [['Cy', null, '1999-12-31', null]],
      [],
      [['Ada', '2006-05-01', '2010-05-11', null]],
      [],
      [['Bo', '2012-01-01', '2015-12-31', null]],
      [],
    ]);
  });

  test('namesakes stay apart, and years are ordered as numbers', async () => {
    const born = [1001, 987].map((when, i) =>
      fact(year(when), { subject: entity(`Q${i + 1}`, 'Ada'), property: 'P569' }),
    );
    await writePage(subject.graph, write('a', 1, born));
    expect(await ask('born-between', { first: 900, last: 1100 })).toEqual([
      ['Ada', '987'],
      ['Ada', '1001'],
    ]);
  });

  test('no recipe shows a rejected fact, and Explore only if asked', async () => {
    const facts = [...ADA, ...BO, birthplace(fen, 'Born in Fen.')].map((one) => ({
      ...one,
      verdict: 'rejected' as const,
    }));
    await writePage(subject.graph, write('a', 1, facts));
    await writePage(subject.graph, write('a', 2, facts.slice(0, -1)));
    await writePage(subject.graph, write('b', 3, facts.slice(0, -1)));
    const parameters = {
      ...{
        name: 'Ada',
        one: 'Ada',
        other: 'Bo',
        office: 'Mayor',
        school: 'College',
        title: 'Page a',
        revision: '1',
      },
      ...{ day: '2008-01-01', time: '2999-01-01', first: 0, last: 3000, property: 'P69', confidence: 0 },
    };
    for (const { name } of RECIPES) expect.soft(await ask(name, parameters), name).toEqual([]);
    expect(await readEntityPage(subject.graph, ada.id)).toMatchObject({ facts: [] });
    expect(await readEntityPage(subject.graph, mayor.id)).toMatchObject({ facts: [] });
    const shown = await readEntityPage(subject.graph, ada.id, { rejected: true });
    expect(shown?.facts.filter(({ role }) => role === 'subject')).toHaveLength(3);
  });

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
      summary: [
        { name: 'Bo' },
        [
          ['Bo', of39, 'Mayor', 0.5, expect.arrayContaining(['label of P1365: Ada', 'label of P580: 2010'])],
          ['Bo', 'label of P569', '1970', 0.5, []],
        ],
      ],
      now: [{ name: 'Bo', property: 'P39' }, [['Bo', 'Mayor', '2010-01-01', '2010-12-31']]],
      history: [
        { name: 'Ada', property: 'P39' },
        [['Ada', 'Mayor', '2006-01-01', '2010-12-31', true, '2010-12-31']],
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
      corroborated: [
        {},
        [
          ['Ada', of39, 'Mayor', 2],
          ['Ada', of69, 'College', 2],
        ],
      ],
      properties: [
        {},
        [
          ['P39', of39, 3, 3],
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
