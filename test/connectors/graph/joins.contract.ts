import { describe, expect, test } from 'vitest';
import { range } from '../../../src/core/lists.js';
import { Random } from '../../../src/core/random.js';
import { recipeNamed } from '../../../src/graph/browse/cookbook.js';
import { dated, firm, mention, person, relation, ruling } from '../../support/names.js';
import { day } from '../../support/pages.js';
import type { Subject } from './contract.js';
import { column, entity, exported, write, writePage, year } from './writes.js';

const [full, shouted, short] = [firm('Halm Robotics Inc.'), firm('HALM ROBOTICS'), firm('Halm')];
const [runa, ivar] = [person('Runa Holm'), person('Ivar Ness')];

export function joinsContract(store: Subject): void {
  const rows = async (cypher: string, parameters = {}) =>
    (await store.graph.query(cypher, parameters)).map(Object.values);
  const ask = (recipe: string, parameters) => rows(recipeNamed(recipe).cypher, parameters);
  const names = () =>
    rows('MATCH (e:Entity {kind: "organization"}) RETURN e.label AS l, e.name AS n ORDER BY l');
  const chiefs = () =>
    rows(
      'MATCH (a:Entity)-[:CHIEF_EXECUTIVE_OFFICER]->(b:Entity) RETURN a.label AS firm, b.label AS chief ORDER BY firm, chief',
    );

  describe('joins', () => {
    test('a fuller name takes the typed edges of its short forms, and gives them back when it goes', async () => {
      const { graph } = store;
      await writePage(graph, write('a', 1, [relation(short, 'P169', runa)]));
      const alone = await exported(graph);
      await graph.writePages([
        write('b', 1, [relation(full, 'P169', runa)]),
        write('c', 1, [mention(shouted)]),
      ]);
      expect(await chiefs()).toEqual([[full.label, runa.label]]);
      expect((await exported(graph)).map(({ subject }) => subject.canonical)).toEqual([
        full.id,
        full.id,
        full.id,
      ]);
      expect(
        await column(graph, 'MATCH (:Entity)-[:SAME_AS]->(e:Entity) RETURN e.aliases AS aliases'),
      ).toEqual(range(2).map(() => [shouted.label, short.label]));
      expect(await ask('about', { name: 'Halm' })).toHaveLength(3);

      await graph.writePages(['b', 'c'].map((page) => write(page, 2, [], { kind: 'delete' })));
      expect(await chiefs()).toEqual([[short.label, runa.label]]);
      expect(await exported(graph)).toEqual(alone);
      // Their history stays with the firm.
      expect(await names()).toEqual([shouted, short, full].map(({ label }) => [label, 'Halm']));
    });

    test('a suppressed page leaves none of its names on other entities', async () => {
      const { graph } = store;
      const secret = firm('Halm Secret Inc.', 'Secret alias');
      await graph.writePages([short, firm('HALM')].map((one, n) => write(`p${n}`, 1, [mention(one)])));
      await writePage(graph, write('s', 1, [mention(secret), mention(firm('Halm', 'Secret too'))]));
      await graph.writePages([0, 1].map((n) => write(`p${n}`, 2, [])));
      expect(await names()).toContainEqual(['HALM', secret.label]);
      await writePage(graph, write('s', 2, [], { kind: 'suppress' }));
      expect(JSON.stringify(await graph.query('MATCH (n) RETURN n'))).not.toContain('Secret');
    });

    test('the history of an id of format 1 stays with the thing that its page now names', async () => {
      const { graph } = store;
      await writePage(graph, write('a', 1, [relation(entity('local:wiki:a:Halm', 'Halm'), 'P169', runa)]));
      // Format 1 had no tallies, and nor has a page with no active fact.
      await writePage(graph, write('a', 2, []));
      await writePage(graph, write('a', 3, [relation(short, 'P169', ivar)]));
      await writePage(graph, write('b', 1, [mention(full)]));
      expect(await ask('as-of', { name: full.label, time: '2999-01-01T00:00:00.000Z' })).toHaveLength(2);
      expect(await rows("MATCH (e:Entity {id: 'local:wiki:a:Halm'}) RETURN e.canonical AS id")).toEqual([
        [full.id],
      ]);
    });

    test("a reviewer's join moves edges and no verdict, holds before its entities come, and can be taken back", async () => {
      const { graph } = store;
      const item = { ...entity('F1', 'Brenna Works'), kind: 'organization' as const };
      const [kept, rejected] = [runa, ivar].map((chief) => relation(short, 'P169', chief));
      await graph.setJoins([ruling(short, item, 'same')]);
      await graph.writePages([write('a', 1, [kept!, rejected!]), write('b', 1, [mention(item)])]);
      await graph.setVerdicts([{ id: rejected!.id, verdict: 'rejected' }]);
      expect(await chiefs()).toEqual([[item.label, runa.label]]);
      await graph.setJoins([ruling(item, short, null)]);
      expect(await chiefs()).toEqual([[short.label, runa.label]]);
    });

    test("today's chief executive is one answer, and the earlier one is in the history", async () => {
      const asked = { name: 'Halm', property: 'P169' };
      await store.graph.writePages([
        dated('new', '2023-06-07', [relation(short, 'P169', ivar)]),
        dated('old', '2019-03-04', [relation(full, 'P169', runa)]),
        dated('memoir', '2024-01-09', [relation(shouted, 'P169', runa, { P580: year(2011) })]),
      ]);
      expect(await ask('now', asked)).toEqual([[full.label, ivar.label, null, '2023-06-07']]);
      await writePage(
        store.graph,
        dated('left', '2023-06-09', [relation(short, 'P169', runa, { P582: day(2023, 6, 5) })]),
      );
      expect(await ask('history', asked)).toEqual([
        [full.label, runa.label, '2011-01-01', '2023-06-05', true, '2023-06-05'],
        [full.label, ivar.label, null, null, false, '2023-06-07'],
      ]);
      expect(await ask('summary', { name: 'Halm' })).toHaveLength(2);
    });

    test('a path leads through a thing that two pages name differently', async () => {
      await store.graph.writePages([
        write('a', 1, [relation(runa, 'P108', short)]),
        write('b', 1, [relation(ivar, 'P108', full)]),
      ]);
      const people = { one: runa.label, other: ivar.label };
      expect(await ask('paths', people)).toEqual([[2, 'Runa Holm – Halm Robotics Inc. – Ivar Ness']]);
      expect(await ask('in-common', people)).toEqual([['P108', full.label, 'P108']]);
    });

    test('any relation gets an edge of a safe type, which outlasts a scrub', async () => {
      const labels = ['x`]->() DELETE s //', 'value', 'Page', '3rd party', 'владелец', 'order'];
      await writePage(
        store.graph,
        write(
          'a',
          1,
          labels.map((label) => relation(runa, label, ivar)),
        ),
      );
      await store.graph.scrub();
      for (const type of ['X_DELETE_S', 'HAS_VALUE', 'HAS_PAGE', 'HAS_3RD_PARTY', 'ORDER'])
        expect(await rows(`MATCH (:Entity)-[:\`${type}\`]->(b:Entity) RETURN b.name AS b`)).toEqual([
          [ivar.label],
        ]);
      expect(await rows('MATCH (:Entity)-[r]->(:Entity) WHERE r.ended = false RETURN count(*) AS n')).toEqual(
        [[6]],
      );
    });

    test('overlapping writes in any order give the same entities and edges', async () => {
      const random = new Random(19);
      const firms = [full, shouted, short, firm('Halm Foods'), firm('Nordvik'), firm('Nordvik Group')];
      const people = [runa, ivar, person('Runa Holm', '1970'), person('Runa B. Holm')];
      const facts = () =>
        range(2).map(() =>
          relation(random.pick(firms), 'P169', random.pick(people), random.pick([{}, { P580: year(2011) }])),
        );
      const [earlier, last] = [1, 2].map((revision) =>
        range(5).map((n) => write(`p${n}`, revision, facts())),
      );
      const state = async () => [
        await exported(store.graph),
        await rows(`MATCH (a:Entity)-[r]->(b:Entity) WHERE r.ended IS NOT NULL
          RETURN a.id AS firm, b.id AS chief, r.facts AS facts, r.since AS since ORDER BY firm, chief`),
      ];
      await store.graph.writePages(last!);
      const expected = await state();
      for (let round = 0; round < 2; round++) {
        await store.empty();
        await Promise.all(
          random.shuffled([...earlier!, ...last!]).map((page) => writePage(store.graph, page)),
        );
        expect(await state()).toEqual(expected);
      }
    });
  });
}
