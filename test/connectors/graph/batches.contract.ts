import { describe, expect, it } from 'vitest';
import type { PageFact } from '../../../schemas/fact.js';
import { EDGES } from '../../../schemas/graph.js';
import type { PageVersion } from '../../../schemas/version.js';
import { MAX_RETIRED_EVIDENCE } from '../../../src/graph/page-draft.js';
import { chunk, range } from '../../../src/core/lists.js';
import { Random } from '../../../src/core/random.js';
import type { Graph, PageWrite, WriteResult } from '../../../src/core/ports/graph.js';
import type { Subject } from './contract.js';
import { column, entity, exported, fact, said, write, year } from './writes.js';

const FACTS = [
  fact(entity('Q2')),
  fact(entity('Q2'), { qualifiers: { P580: year(2006), P512: entity('Q3') } }),
  fact(entity('Q1'), { subject: entity('Q2') }),
  fact(year(2006)),
  fact(year(1999), { subject: entity('Q4') }),
  fact({ type: 'string', value: 'words' }, { qualifiers: { P512: entity('Q3') } }),
  fact(entity('local:wiki:1:Name')),
];
const KINDS: PageVersion['kind'][] = [...range(8).map(() => 'edit' as const), 'move', 'delete', 'suppress'];
/** Once these are retired, they push all older evidence out. */
const FLOOD = range(MAX_RETIRED_EVIDENCE - 1).map((index) => said(`Sentence ${index}.`));

function reading(random: Random, plain: PageFact): PageFact {
  const labels = random.pick(['label of', 'label of', 'name of']);
  const texts = random.shuffled(['A.', 'B.']).slice(random.pick([0, 1, 1]));
  return {
    ...(JSON.parse(JSON.stringify(plain).replaceAll('label of', labels)) as PageFact),
    wikidata: random.pick(['known', 'missing']),
    ...(random.chance(0.3) && { verdict: 'accepted' }),
    violations: random.chance(0.2) ? ['range:P69'] : [],
    evidence: texts.map((text) => said(text, random.pick([0.25, 0.5, 1]))),
  };
}

/** Mostly in order, with some versions repeated, stale or read again. */
function history(random: Random, length: number): PageWrite[] {
  return range(length).map((index) => {
    const facts = FACTS.filter(() => random.chance(0.4)).map((one) => reading(random, one));
    if (index === 8) return write('1', 8, [fact(entity('Q9'), { evidence: FLOOD })]);
    const revision = index - random.pick([0, 0, 0, 1, 2, 5]);
    return write(random.pick(['1', '1', '2']), revision, facts, {
      kind: random.pick(KINDS),
      epoch: random.pick([1, 2]),
    });
  });
}

/** Every node, edge and page's prose. Write times differ between runs, so each stands as its rank within its page. */
async function snapshot(graph: Graph): Promise<string[]> {
  const count = async (where: string) => (await column(graph, `MATCH ${where} RETURN count(*)`))[0];
  expect(await graph.counts()).toEqual({
    pages: await count('(p:Page) WHERE NOT p.deleted'),
    facts: {
      active: await count("(:Fact {status: 'active'})"),
      rejected: await count("(:Fact {status: 'active', verdict: 'rejected'})"),
      retracted: await count("(:Fact {status: 'retracted'})"),
    },
  });
  const rows: unknown[] = await graph.stalePages(99, 99);
  for (const label of ['Fact', 'Entity', 'Literal', 'Page'])
    rows.push(...(await graph.query(`MATCH (n:${label}) RETURN n`)));
  for (const type of Object.keys(EDGES))
    rows.push(
      ...(await graph.query(`MATCH (a)-[r:${type}]->(b) RETURN '${type}' AS type, a.id AS a, r, b.id AS b`)),
    );
  rows.push(
    ...(await graph.query('MATCH (a)-[r]->(b) WHERE r.ended IS NOT NULL RETURN a.id AS a, r, b.id AS b')),
  );
  for (const page of await column(graph, 'MATCH (p:Page) RETURN p.id')) {
    const evidence = JSON.stringify(
      await column(graph, 'MATCH (e:Evidence)-[:ON_PAGE]->(:Page {id: $page}) RETURN e', { page }),
    );
    const time = /\d{4}-[\d-]+T[\d:.]+Z/g;
    const times = [...new Set(evidence.match(time))].sort();
    rows.push(...(JSON.parse(evidence.replace(time, (at) => String(times.indexOf(at)))) as unknown[]));
  }
  return rows.map((row) => JSON.stringify(row)).sort();
}

export function batchesContract(store: Subject): void {
  /** A store may hold writes back until they are read, which happens after every `readEach` batches. */
  async function outcome(
    batches: PageWrite[][],
    readEach = 1,
  ): Promise<{ results: WriteResult[]; graph: string[] }> {
    await store.empty();
    const results: WriteResult[] = [];
    for (const [index, batch] of batches.entries()) {
      results.push(...(await store.graph.writePages(batch)));
      if (index % readEach === 0) await store.graph.query('MATCH ()-[r]->() RETURN count(*) AS edges');
    }
    return { results, graph: await snapshot(store.graph) };
  }

  describe('batches', () => {
    it.each([1, 2, 3])('any split of history %i gives the same results and the same graph', async (seed) => {
      const random = new Random(seed);
      const writes = history(random, 24);
      const untouched = structuredClone(writes);
      const expected = await outcome(chunk(writes, 1));
      const cuts = [0, ...range(writes.length).filter(() => random.chance(0.2))];
      expect(
        await outcome(
          cuts.map((cut, i) => writes.slice(cut, cuts[i + 1])),
          1 + seed,
        ),
      ).toEqual(expected);
      expect(await outcome([writes])).toEqual(expected);
      expect(writes).toEqual(untouched);
    });

    it('makes a fact and its evidence anew where one batch drops them and states them again', async () => {
      const first = { ...fact(entity('local:wiki:1:Name')), verdict: 'accepted' as const };
      const writes = [
        write('1', 1, [first]),
        write('1', 1, [], { kind: 'suppress' }),
        write('1', 2, [fact(first.value)]),
      ];
      expect(await outcome([writes.slice(0, 1), writes.slice(1)])).toEqual(await outcome(chunk(writes, 1)));
      const made =
        'MATCH (e:Evidence)-[:SUPPORTS]->(f:Fact) RETURN e.addedBy AS revision, f.verdict AS verdict';
      expect(await store.graph.query(made)).toEqual([{ revision: '2', verdict: null }]);
    });

    it('keeps the history of evidence that comes and goes within a batch', async () => {
      const paris = fact(entity('Q90'));
      await store.graph.writePages(
        [[paris], [paris], [], [paris]].map((facts, i) => write('1', i + 1, facts)),
      );
      const rows = await store.graph.query(`MATCH (e:Evidence)
        RETURN e.addedBy AS added, e.revisionId AS last, e.removedBy AS removed ORDER BY e.addedAt`);
      expect(rows).toEqual([
        { added: '1', last: '2', removed: '3' },
        { added: '4', last: '4', removed: null },
      ]);
    });

    it('activates and retracts each fact once when batches that share pages and facts overlap', async () => {
      const { graph } = store;
      const random = new Random(7);
      const all = async (revision: number, facts: PageFact[]): Promise<WriteResult[]> => {
        const batches = range(4).map((worker) =>
          random
            .shuffled([worker, worker + 1, worker + 2])
            .map((page) => write(String(page), revision, random.shuffled(facts))),
        );
        return (await Promise.all(batches.map((batch) => graph.writePages(batch)))).flat();
      };
      for (const round of range(4)) {
        const facts = [...FACTS, ...range(20).map((i) => fact(entity(`Q${100 * (round + 1) + i}`)))];
        const ids = facts.map(({ id }) => id).sort();
        expect((await all(2 * round, facts)).flatMap(({ added }) => added).sort()).toEqual(ids);
        expect((await exported(graph)).map(({ evidence }) => evidence.length)).toEqual(ids.map(() => 6));
        expect((await all(2 * round + 1, [])).flatMap(({ retracted }) => retracted).sort()).toEqual(ids);
        expect((await graph.counts()).facts.active).toBe(0);
        expect(await column(graph, 'MATCH ()-[r:RELATED]->() RETURN r.factId')).toEqual([]);
      }
    });
  });
}
