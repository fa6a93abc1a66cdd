import { describe, expect, it } from 'vitest';
import type { Subject } from './contract.js';
import { column, entity, exported, fact, said, write, writePage, year } from './writes.js';

const shared = fact(entity('Q90'));
const libel = fact(entity('Q666'), { qualifiers: { P580: year(1666) }, evidence: [said('Secret.')] });

export function erasureContract(store: Subject): void {
  const everything = async (): Promise<string[]> => {
    const nodes = await store.graph.query('MATCH (n) RETURN n');
    const edges = await store.graph.query('MATCH (a)-[r]->(b) RETURN a.id AS a, r, b.id AS b');
    return [...nodes, ...edges, ...(await store.graph.stalePages(99, 99))]
      .map((row) => JSON.stringify(row))
      .sort();
  };

  describe('erasure', () => {
    it('finds pages by id or by title, and takes either as text', async () => {
      const { graph } = store;
      const title = "x' OR true //";
      const writes = [write('1', 1, []), write('2', 1, [], { kind: 'delete' }), write('3', 1, [])];
      for (const { page } of writes.slice(0, 2)) page.title = title;
      for (const each of writes) await writePage(graph, each);
      const heads = writes.map(({ page, version }) => ({ page, version }));
      expect(await graph.findPages(title)).toEqual(heads.slice(0, 2));
      expect(await graph.findPages('wiki:3')).toEqual(heads.slice(2));
      expect(await graph.findPages('Page')).toEqual([]);
    });

    it("deletes the current revision's facts, but for those of other pages, until a newer one comes", async () => {
      const { graph } = store;
      const current = write('1', 1, [libel, shared]);
      for (const each of [current, write('2', 1, [shared])]) await writePage(graph, each);
      expect(await graph.erasePage(current)).toEqual({ current: true, evidence: 2, facts: 1 });
      expect(await graph.erasePage(current)).toEqual({ current: true, evidence: 0, facts: 0 });
      await writePage(graph, current);
      expect((await everything()).join()).not.toMatch(/Secret|Q666|\+1666|Page 1/);
      expect(await exported(graph)).toMatchObject([{ id: shared.id, evidence: [{ pageId: '2' }] }]);

      expect((await writePage(graph, write('1', 2, [libel]))).added).toEqual([libel.id]);
    });

    it("deletes an old revision's retracted facts, and leaves the current ones", async () => {
      const { graph } = store;
      const old = write('1', 1, [libel, shared]);
      for (const each of [old, write('1', 2, [shared])]) await writePage(graph, each);
      const before = await exported(graph);
      expect(await graph.erasePage(old)).toEqual({ current: false, evidence: 1, facts: 1 });
      expect(await column(graph, 'MATCH (f:Fact) RETURN f.id')).toEqual([shared.id]);
      expect(await exported(graph)).toEqual(before);
      expect(await graph.stalePages(2, 9)).toHaveLength(1);
    });

    it('has the same nodes, edges and prose after a scrub, and takes writes during it', async () => {
      const { graph } = store;
      const odd = [
        fact({ type: 'string', value: '' }, { evidence: [said('a\0"b",\n𝒳', 0.1 + 0.2, '')] }),
        fact(entity('Q2'), { qualifiers: { P580: year(-44), P582: year(12_000), P1: entity('Q3') } }),
      ];
      await writePage(graph, write('1', 1, [libel, shared]));
      await writePage(graph, write('1', 2, [...odd, shared]));
      await writePage(graph, write('2', 1, [], { kind: 'suppress' }));
      const before = await everything();
      await graph.scrub();
      expect(await everything()).toEqual(before);

      const [, result] = await Promise.all([graph.scrub(), writePage(graph, write('1', 3, [libel, ...odd]))]);
      expect(result).toEqual({ written: true, added: [libel.id], retracted: [shared.id] });
    });
  });
}
