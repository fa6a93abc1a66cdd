import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { ChangeReader } from '../../../src/graph/browse/changes.js';
import type { Subject } from './contract.js';
import { column, entity, exported, fact, said, write, writePage } from './writes.js';

const [right, wrong] = [fact(entity('Q2')), fact(entity('Q3'))];

export function verdictsContract(subject: Subject): void {
  const related = () =>
    column(subject.graph, 'MATCH (:Entity)-[r:RELATED]->(v:Entity) RETURN v.id AS id ORDER BY id');

  describe('a rejected fact', () => {
    it('has no RELATED edge and is listed only on request, until its verdict is cleared', async () => {
      const { graph } = subject;
      await writePage(graph, write('1', 1, [right, wrong]));
      for (let i = 0; i < 2; i++) await graph.setVerdicts([{ id: wrong.id, verdict: 'rejected' }]);
      expect(await related()).toEqual(['Q2']);
      expect((await exported(graph)).map(({ id }) => id)).toEqual([right.id]);
      expect(await exported(graph, { rejected: true })).toHaveLength(2);
      expect((await graph.counts()).facts).toEqual({ active: 2, rejected: 1, retracted: 0 });

      for (const verdict of [null, 'accepted'] as const) {
        await graph.setVerdicts([{ id: wrong.id, verdict }]);
        expect(await related()).toEqual(['Q2', 'Q3']);
      }
    });

    it('is retracted for whoever has had it from the changes, and is added again once it is cleared', async () => {
      const { graph } = subject;
      const told = async (reader: ChangeReader) => {
        const lines = [];
        for await (const { change, fact, reason = '' } of reader.next())
          lines.push(`${change} ${fact.id} ${reason}`.trim());
        return lines;
      };
      const judge = async (verdict: 'rejected' | null) => {
        await graph.setVerdicts([{ id: wrong.id, verdict }]);
        await sleep(2);
      };
      const follower = new ChangeReader(graph, '2000');
      await writePage(graph, write('1', 1, [wrong]));
      expect(await told(follower)).toEqual([`added ${wrong.id}`]);
      await sleep(2);
      const since = new Date().toISOString();

      await judge('rejected');
      for (const reader of [follower, new ChangeReader(graph, since)])
        expect(await told(reader)).toEqual([`retracted ${wrong.id} rejected`]);
      expect(await told(new ChangeReader(graph, '2000'))).toEqual([]);
      expect(await told(new ChangeReader(graph, since, { verdict: ['rejected', 'unreviewed'] }))).toEqual([]);

      await judge(null);
      for (const reader of [follower, new ChangeReader(graph, '2000')])
        expect(await told(reader)).toEqual([`added ${wrong.id}`]);
    });

    it('gets no edge from a write that creates it, reweighs it or brings it back', async () => {
      const { graph } = subject;
      const surer = { ...wrong, evidence: [said('A sentence.', 0.9)] };
      for (const [i, facts] of [
        [{ ...wrong, verdict: 'rejected' as const }],
        [surer],
        [],
        [wrong],
      ].entries()) {
        await writePage(graph, write('1', i + 1, facts));
        expect(await related()).toEqual([]);
      }
    });

    it('gets no edge from a verdict that is cleared while it is retracted', async () => {
      const { graph } = subject;
      await graph.writePages([write('1', 1, [{ ...wrong, verdict: 'rejected' }]), write('1', 2, [])]);
      await graph.setVerdicts([{ id: wrong.id, verdict: null }]);
      expect(await related()).toEqual([]);
    });
  });
}
