import { describe, expect, it } from 'vitest';
import type { Subject } from './contract.js';
import { entity, exported, fact, said, write, writePage } from './writes.js';

const secret = entity('local:wiki:1:Secret Name', 'Secret Name');
const innocent = fact(entity('Q90'));
const libel = [
  fact(entity('Q270'), { evidence: [said('Secret one.', 0.5, 'Secret two.')] }),
  fact(secret),
  fact(entity('Q2'), { subject: secret }),
  fact(entity('Q3'), { qualifiers: { P1: secret } }),
  fact({ type: 'string', value: 'Secret words' }),
];

export function suppressionContract(store: Subject): void {
  const everything = async (): Promise<string> =>
    JSON.stringify([await store.graph.query('MATCH (n) RETURN n'), await store.graph.stalePages(99, 99)]);

  describe('suppression', () => {
    it('erases the evidence, prose, title and local names of the page, and they stay erased on replay', async () => {
      const { graph } = store;
      const writes = [
        write('1', 1, libel),
        write('1', 2, [libel[1]!, innocent]),
        write('1', 2, [], { kind: 'suppress' }),
      ];
      for (const { page } of writes)
        Object.assign(page, { title: 'Secret Name', url: 'https://wiki.example/Secret' });
      await writePage(graph, write('2', 1, [innocent]));
      for (let pass = 0; pass < 2; pass++) {
        for (const each of writes) await writePage(graph, each);
        expect(await everything()).not.toContain('Secret');
      }
      expect(await exported(graph)).toMatchObject([
        { id: innocent.id, evidence: [{ pageId: '2', text: 'A sentence.' }] },
      ]);
      const retired = await graph.query(`MATCH (e:Evidence) WHERE NOT e.live
        RETURN e.removedReason AS reason, e.text AS text, e.sentences AS sentences ORDER BY reason`);
      expect(retired).toEqual([
        { reason: 'edit', text: '', sentences: [] },
        { reason: 'suppress', text: '', sentences: [] },
      ]);
    });

    it('erases retired text even when it is stale, and leaves the newer revision alone', async () => {
      const { graph } = store;
      await writePage(graph, write('1', 1, libel));
      await writePage(graph, write('1', 2, [innocent]));
      const before = await exported(graph);
      expect(await everything()).toContain('Secret');

      const result = await writePage(graph, write('1', 1, [], { kind: 'suppress' }));
      expect(result).toEqual({ written: false, added: [], retracted: [] });
      await writePage(graph, write('1', 1, libel));
      expect(await everything()).not.toContain('Secret');
      expect(await exported(graph)).toEqual(before);
      expect(await graph.stalePages(2, 9)).toHaveLength(1);
    });

    it('never deletes an entity that another page is just then pointing a fact at', async () => {
      const { graph } = store;
      for (let round = 0; round < 10; round++) {
        const shared = entity(`Q${100 + round}`);
        const kept = fact(shared);
        await writePage(graph, write(`a${round}`, 1, [fact(shared, { subject: secret })]));
        await Promise.all([
          writePage(graph, write(`a${round}`, 2, [], { kind: 'suppress' })),
          writePage(graph, write(`b${round}`, 1, [kept])),
        ]);
        expect((await exported(graph)).find(({ id }) => id === kept.id)?.value).toEqual(shared);
      }
    });
  });
}
