import { describe, expect, it } from 'vitest';
import { MAX_RETIRED_EVIDENCE } from '../../../src/graph/page-draft.js';
import type { Subject } from './contract.js';
import { column, entity, exported, fact, said, write, writePage, year } from './writes.js';

const [paris, warsaw] = [fact(entity('Q90')), fact(entity('Q270'))];
const EVIDENCE = `MATCH (e:Evidence)-[:SUPPORTS]->(:Fact {id: $id})
  RETURN e.id AS id, e.live AS live, e.removedReason AS reason, e.revisionId AS revision, e.model AS model
  ORDER BY live`;
const RELATED = 'MATCH ()-[r:RELATED]->() RETURN r.factId AS id ORDER BY id';

export function writingContract(store: Subject): void {
  describe('writing pages', () => {
    it('retracts what an edit removes, and restores it with new evidence on a revert', async () => {
      const { graph } = store;
      await writePage(graph, write('1', 1, [paris]));
      const edit = await writePage(graph, write('1', 2, [warsaw]));
      expect(edit).toEqual({ written: true, added: [warsaw.id], retracted: [paris.id] });
      expect(await graph.counts()).toEqual({ pages: 1, facts: { active: 1, rejected: 0, retracted: 1 } });
      expect(await column(graph, RELATED)).toEqual([warsaw.id]);

      const revert = await writePage(graph, write('1', 3, [paris]));
      expect(revert).toEqual({ written: true, added: [paris.id], retracted: [warsaw.id] });
      expect(await exported(graph)).toMatchObject([{ id: paris.id }]);
      expect(await column(graph, RELATED)).toEqual([paris.id]);
      expect(await graph.query(EVIDENCE, { id: paris.id })).toMatchObject([
        { live: false, reason: 'edit', revision: '1' },
        { live: true, reason: null, revision: '3' },
      ]);
    });

    it('moves the spans of a sentence that stands, and drops them once the page has none', async () => {
      const given = (start: number) => ({ start, end: start + 1 });
      const spansAfter = async (revision: number, mark: object) => {
        const marks = [{ sentence: 0, start: 0, end: 1, role: 'value', ...mark }];
        await writePage(
          store.graph,
          write('1', revision, [{ ...paris, evidence: [{ ...said('A.'), marks }] }]),
        );
        return (await exported(store.graph))[0].evidence[0].spans;
      };
      expect(await spansAfter(1, { given: given(0) })).toEqual([{ role: 'value', ...given(0) }]);
      expect(await spansAfter(2, { given: given(9) })).toEqual([{ role: 'value', ...given(9) }]);
      expect(await spansAfter(3, {})).toBeUndefined();
    });

    it('keeps one evidence node while its sentences stand, and brings it up to date', async () => {
      const { graph } = store;
      await writePage(graph, write('1', 1, [paris]));
      const [before] = await graph.query(EVIDENCE, { id: paris.id });
      await writePage(
        graph,
        write('1', 2, [{ ...paris, evidence: [said('A sentence.', 0.25)] }], { epoch: 4 }),
      );
      expect(await graph.query(EVIDENCE, { id: paris.id })).toEqual([{ ...before, revision: '2', model: 4 }]);
      expect(await exported(graph)).toMatchObject([
        { confidence: 0.25, evidence: [{ url: 'https://wiki.example/?oldid=2' }] },
      ]);
    });

    it('keeps the marker of a deleted page, so that a late edit stays out', async () => {
      const { graph } = store;
      await writePage(graph, write('1', 2, [paris]));
      expect((await writePage(graph, write('1', 2, [], { kind: 'delete' }))).retracted).toEqual([paris.id]);
      expect((await writePage(graph, write('1', 2, [paris], { epoch: 9 }))).written).toBe(false);
      expect(await graph.counts()).toEqual({ pages: 0, facts: { active: 0, rejected: 0, retracted: 1 } });
      expect(await graph.query(EVIDENCE, { id: paris.id })).toMatchObject([{ reason: 'delete' }]);
      expect((await writePage(graph, write('1', 3, [paris]))).added).toEqual([paris.id]);
    });

    it('ignores a stale version and repeats an equal one', async () => {
      const { graph } = store;
      await writePage(graph, write('1', 2, [paris]));
      const nothing = { added: [], retracted: [] };
      expect(await writePage(graph, write('1', 1, [warsaw]))).toEqual({ written: false, ...nothing });
      expect(await writePage(graph, write('1', 2, [warsaw], { epoch: 0 }))).toEqual({
        written: false,
        ...nothing,
      });
      expect(await writePage(graph, write('1', 2, [paris]))).toEqual({ written: true, ...nothing });
      expect(await column(graph, 'MATCH (e:Evidence) RETURN e.factId')).toEqual([paris.id]);
    });

    it('blames the model where only the epoch changed', async () => {
      await writePage(store.graph, write('1', 1, [paris]));
      await writePage(store.graph, write('1', 1, [], { epoch: 2 }));
      expect(await store.graph.query(EVIDENCE, { id: paris.id })).toMatchObject([
        { reason: 'model', model: 1 },
      ]);
    });

    it('keeps a shared fact active, at its best live confidence, until its last evidence goes', async () => {
      const { graph } = store;
      const confidences = (): Promise<unknown> =>
        graph.query(`MATCH (f:Fact) OPTIONAL MATCH (:Entity)-[r:RELATED]->(:Entity)
          RETURN f.confidence AS fact, r.confidence AS edge`);
      await writePage(graph, write('1', 1, [{ ...paris, evidence: [said('Sure.', 1)] }]));
      expect((await writePage(graph, write('2', 1, [paris]))).added).toEqual([]);
      expect(await confidences()).toEqual([{ fact: 1, edge: 1 }]);
      expect((await writePage(graph, write('1', 2, []))).retracted).toEqual([]);
      expect(await confidences()).toEqual([{ fact: 0.5, edge: 0.5 }]);
      expect((await writePage(graph, write('2', 2, []))).retracted).toEqual([paris.id]);
      expect(await confidences()).toEqual([{ fact: null, edge: null }]);
    });

    it('retracts a fact once when two pages drop it at the same time', async () => {
      const { graph } = store;
      for (let revision = 1; revision < 20; revision += 2) {
        await Promise.all([
          writePage(graph, write('1', revision, [paris, warsaw])),
          writePage(graph, write('2', revision, [warsaw, paris])),
        ]);
        expect(await column(graph, RELATED)).toEqual([paris.id, warsaw.id].sort());
        const drops = await Promise.all(
          ['1', '2'].map((page) => writePage(graph, write(page, revision + 1, []))),
        );
        expect(drops.flatMap(({ retracted }) => retracted)).toEqual([paris.id, warsaw.id].sort());
        expect((await graph.counts()).facts).toEqual({ active: 0, rejected: 0, retracted: 2 });
      }
    });

    it('takes labels and the standing in Wikidata from the latest write', async () => {
      const { graph } = store;
      const first = fact(entity('Q90'), { qualifiers: { P512: entity('Q5'), P582: year(1903) } });
      const renamed = JSON.parse(JSON.stringify(first).replaceAll('label of', 'name of')) as typeof first;
      await writePage(graph, write('1', 1, [first]));
      await writePage(graph, write('2', 1, [{ ...renamed, wikidata: 'known' }]));
      await writePage(graph, write('3', 1, [fact({ type: 'entity', id: 'Q90' }, { subject: entity('Q2') })]));
      const facts = await exported(graph);
      expect(facts.find(({ id }) => id === first.id)).toMatchObject({
        ...renamed,
        wikidata: 'known',
        evidence: [{}, {}],
      });
      expect(await column(graph, "MATCH (:Entity {id: 'Q1'})-[r:RELATED]->() RETURN r.label")).toEqual([
        'name of P69',
      ]);
    });

    it('bounds retired evidence, dropping the oldest with all that only it held', async () => {
      const { graph } = store;
      const oldest = fact(entity('Q7'), { qualifiers: { P580: year(1900), P512: entity('Q8') } });
      const many = Array.from({ length: MAX_RETIRED_EVIDENCE }, (_, index) => said(`Sentence ${index}.`));
      await writePage(graph, write('2', 1, [fact(entity('Q8'))]));
      await writePage(graph, write('1', 1, [oldest]));
      await writePage(graph, write('1', 2, [{ ...paris, evidence: many }]));
      expect(await graph.query(EVIDENCE, { id: oldest.id })).toHaveLength(1);
      await writePage(graph, write('1', 3, []));
      expect(await graph.query(EVIDENCE, { id: paris.id })).toHaveLength(MAX_RETIRED_EVIDENCE);
      expect((await graph.counts()).facts).toEqual({ active: 1, rejected: 0, retracted: 1 });
      expect(await column(graph, 'MATCH (e:Entity) RETURN e.id AS id ORDER BY id')).toEqual([
        'Q1',
        'Q8',
        'Q90',
      ]);
      expect(await column(graph, 'MATCH (l:Literal) RETURN l.id')).toEqual([]);
    });

    it('lists the pages that an older model read, with their newest prose', async () => {
      const { graph } = store;
      const newest = write('1', 2, [fact(entity('Q2'), { evidence: [said('Newer.')] })]);
      await writePage(graph, write('1', 1, [paris]));
      await writePage(graph, newest);
      await writePage(graph, write('2', 1, [paris], { epoch: 2 }));
      await writePage(graph, write('3', 1, [], { kind: 'delete' }));
      const { page, version, prose } = newest;
      expect(await graph.stalePages(2, 10)).toEqual([{ page, version, prose }]);
      expect(await graph.stalePages(1, 10)).toEqual([]);
      expect(await graph.stalePages(3, 10)).toHaveLength(2);
      expect(await graph.stalePages(3, 1)).toHaveLength(1);
    });
  });
}
