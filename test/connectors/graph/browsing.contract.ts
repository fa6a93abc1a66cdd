import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { ChangeReader } from '../../../src/graph/browse/changes.js';
import { RECIPES } from '../../../src/graph/browse/cookbook.js';
import { factIdsAbout } from '../../../src/graph/browse/entities.js';
import { readEntityPage } from '../../../src/graph/browse/entity-page.js';
import { listNames } from '../../../src/graph/browse/names.js';
import { examplesFor } from '../../../src/graph/browse/recipe-examples.js';
import { parametersFor } from '../../../src/graph/browse/recipe-parameters.js';
import { range } from '../../../src/core/lists.js';
import { readQueue } from '../../../src/graph/review/queue.js';
import { smallGraph } from '../../app/web/small-graph.js';
import type { Subject } from './contract.js';
import { column, entity, exported, fact, said, write, writePage, year } from './writes.js';

const [fen, dale] = [entity('Q2', "Fen's Ésk"), entity('Q3', 'Dale')];

export function browsingContract(subject: Subject): void {
  test("a search takes the starts of a label's words in any case, or an id, and its text stays text", async () => {
    await writePage(subject.graph, write('a', 1, [fact(fen), fact(dale)]));
    const found = async (text: string) => (await listNames(subject.graph, text, 1)).names.map(({ id }) => id);
    expect([
      await found("FEN'S éS"),
      await found(' q3 '),
      await found("') RETURN 1 //"),
      await found(''),
    ]).toEqual([['Q2'], ['Q3'], [], ['Q1', 'Q3', 'Q2']]);
  });

  test('an entity comes with its facts, their marks and their retired evidence', async () => {
    const { graph } = subject;
    const marks = [{ sentence: 0, start: 3, end: 7, role: 'value' }];
    await writePage(graph, write('a', 1, [fact(fen)]));
    await writePage(
      graph,
      write('a', 2, [
        fact(dale, { qualifiers: { P580: year(1900) }, evidence: [{ ...said('In Dale.'), marks }] }),
      ]),
    );
    expect(await graph.facts(await factIdsAbout(graph, 'Q1'))).toMatchObject([
      {
        status: 'active',
        value: dale,
        qualifiers: [{ value: year(1900) }],
        evidence: [{ marks, live: true, page: 'wiki:a' }],
      },
      { status: 'retracted', value: fen, evidence: [{ removedReason: 'edit' }] },
    ]);
    expect(await readEntityPage(graph, 'Q3')).toMatchObject({
      facts: [{ role: 'value', subject: { id: 'Q1' } }],
    });
    expect(await graph.pages(['wiki:a', 'wiki:none'])).toMatchObject([
      { prose: { sentences: [{ text: 'In Dale.' }] } },
    ]);
  });

  test("an entity's facts on a date leave out the poorer readings of a term that did not hold", async () => {
    const terms = [{}, { P580: year(2006) }, { P580: year(2006), P582: year(2010) }];
    await writePage(
      subject.graph,
      write('a', 1, [fact(dale), ...terms.map((qualifiers) => fact(fen, { qualifiers }))]),
    );
    const held = async (date: string) => (await readEntityPage(subject.graph, 'Q1', { date }))?.paging.total;
    expect([await held('2005'), await held('31 December 2010'), await held('2012')]).toEqual([1, 4, 1]);
  });

  test('each recipe finds rows with the examples that the graph gives it', async () => {
    const { graph } = subject;
    await graph.writePages(smallGraph());
    for (const recipe of RECIPES) {
      const parameters = parametersFor(recipe.cypher, await examplesFor(graph, recipe));
      expect.soft(await graph.query(recipe.cypher, parameters), recipe.name).not.toEqual([]);
    }
  });

  test('a verdict takes a fact off the queue, outlasts a write that knew nothing of it, and can be taken back', async () => {
    const { graph } = subject;
    const facts = [
      { ...fact(fen), wikidata: 'unlinked' as const },
      fact(dale, { evidence: [said('Sure.', 0.9)] }),
      { ...fact(year(1900)), wikidata: 'known' as const },
    ];
    const queued = async (choice = {}) =>
      (await readQueue(graph, { limit: 5, ...choice })).facts.map(({ value }) => value.label);
    await writePage(graph, write('a', 1, facts));
    expect([
      await queued(),
      await queued({ properties: ['P19'] }),
      await queued({ minConfidence: 0.6 }),
    ]).toEqual([['Dale', fen.label], [], ['Dale']]);
    expect(await queued({ after: { confidence: 0.9, id: facts[1]!.id } })).toEqual([fen.label]);
    await graph.setVerdicts([{ id: facts[1]!.id, verdict: 'accepted' }]);
    await writePage(graph, write('a', 2, facts));
    expect([await queued(), await queued({ verdict: 'accepted' })]).toEqual([[fen.label], ['Dale']]);
    await graph.setVerdicts([{ id: facts[1]!.id, verdict: null }]);
    expect((await exported(graph)).filter((one) => 'verdict' in one)).toEqual([]);
  });

  test('the teaching order puts first what is doubtful, new to the knowledge base, and in a wording of its own', async () => {
    const { graph } = subject;
    const worded = (name: string, words: string, confidence: number, more = {}) => {
      const text = `Runa ${words} ${name}.`;
      const marks = [
        { sentence: 0, start: 0, end: 4, role: 'subject' },
        { sentence: 0, start: text.indexOf(name), end: text.length - 1, role: 'value' },
      ];
      return { ...fact(entity(name, name), { evidence: [{ ...said(text, confidence), marks }] }), ...more };
    };
    const pages = [
      [worded('Common', 'taught at', 0.55), worded('SamePage', 'left', 0.56)],
      [worded('Sure', 'worked at', 0.99, { property: 'P108' })],
      [worded('Repeat', 'taught at', 0.57)],
      [worded('Unlinked', 'visited', 0.5, { wikidata: 'unlinked' })],
      [worded('Conflict', 'praised', 0.5, { wikidata: 'conflicts' })],
      [worded('Inferred', 'saw', 0.5, { inferred: true })],
      [worded('Known', 'entered', 0.5, { wikidata: 'known' })],
    ];
    await graph.writePages(pages.map((facts, n) => write(`p${n}`, 1, facts)));
    const queued = async (choice = {}) =>
      (await readQueue(graph, { order: 'teaching', limit: 9, ...choice })).facts.map(
        ({ value }) => value.label,
      );
    expect(await queued()).toEqual([
      'Common',
      'Unlinked',
      'SamePage',
      'Conflict',
      'Repeat',
      'Inferred',
      'Sure',
    ]);
    expect(await queued({ properties: ['P108'] })).toEqual(['Sure']);

    const [[{ id }]] = pages;
    const rest = ['Unlinked', 'SamePage', 'Conflict', 'Repeat'];
    expect(await queued({ shown: [id], limit: 4 })).toEqual(rest);
    await graph.setVerdicts([{ id, verdict: 'rejected' }]);
    expect(await queued({ limit: 4 })).toEqual(rest);
  });

  test('changes tell once when each fact came and went, and nothing of a reworded sentence', async () => {
    const { graph } = subject;
    const reader = new ChangeReader(graph, new Date().toISOString());
    const next = async () => {
      const changes = [];
      for await (const { change, fact, reason = '' } of reader.next())
        changes.push(`${change} ${fact.value.label} ${reason}`.trim());
      return changes;
    };
    const versions = [[fact(dale)], [fact(dale, { evidence: [said('In other words.')] })], [], [fact(dale)]];
    for (const [i, facts] of versions.entries())
      await writePage(graph, write('a', i, facts)).then(() => sleep(2));
    expect(await next()).toEqual(['added Dale', 'retracted Dale edit', 'added Dale']);
    await writePage(
      graph,
      write(
        'b',
        1,
        range(620).map((i) => fact(entity(`Q${100 + i}`))),
      ),
    );
    expect(new Set(await next()).size).toBe(620);
    expect(await next()).toEqual([]);
  });

  test('a query stops at its row limit, and at its deadline', async () => {
    const { graph } = subject;
    expect(await graph.query('UNWIND range(1, 50000) AS i RETURN i', {}, { maxRows: 3 })).toEqual([
      { i: 1 },
      { i: 2 },
      { i: 3 },
    ]);
    const endless =
      'UNWIND range(1, 30000) AS a UNWIND range(1, 30000) AS b WITH a, b WHERE (a * b) % 7 = 9 RETURN count(*) AS n';
    await expect(graph.query(endless, {}, { timeoutMs: 300 })).rejects.toThrow('stopped after 0.3 s');
    expect(await column(graph, 'RETURN 1 AS one')).toEqual([1]);
  });

  test.each([
    "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
    'RETURN `apoc`.`util` . sleep(1)',
    'RETURN `apoc.version`()',
  ])("%s is refused as a plug-in's", async (cypher) => {
    await expect(subject.graph.query(cypher)).rejects.toThrow("a plug-in's functions");
  });
}
