import { describe, expect, it } from 'vitest';
import { EXPORT_BATCH } from '../../../connectors/cypher/export.js';
import type { Value } from '../../../schemas/value.js';
import { timeValue } from '../../../src/core/time.js';
import type { Subject } from './contract.js';
import { column, entity, exported, fact, said, write, writePage, year } from './writes.js';

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
const studied = fact(entity('Q209842', 'University of Paris'), {
  subject: entity('Q7186', 'Marie Curie'),
  qualifiers: {
    P580: timeValue({ year: 1891, month: 11, day: 0 }, 10),
    P582: year(1903),
    P512: entity('Q849697'),
  },
  evidence: [said('She studied there.', 0.93, 'Her doctorate followed in 1903.')],
});

const alone = (id: string, label: string) => ({
  id,
  label,
  name: label,
  aliases: [],
  canonical: id,
  joined: false,
  words: ` ${label.toLowerCase()} `,
});

export function modelContract(store: Subject): void {
  describe('the graph model', () => {
    it('has the documented nodes, edges and properties', async () => {
      await writePage(store.graph, write('20408', 345, [studied]));
      const rows = await store.graph.query(`
        MATCH (s:Entity)<-[:SUBJECT]-(f:Fact)-[:VALUE]->(v:Entity), (s)-[r:RELATED]->(v),
          (f)-[q:QUALIFIER {property: 'P582'}]->(l:Literal), (f)<-[:SUPPORTS]-(e:Evidence)-[:ON_PAGE]->(p:Page)
        RETURN s, f, v, r, q, l, e, p`);
      const [id, property, label, confidence] = [studied.id, 'P69', 'label of P69', 0.93];
      const [time, url] = ['+1903-00-00T00:00:00Z', 'https://wiki.example/?oldid=345'];
      expect(rows).toEqual([
        {
          s: alone('Q7186', 'Marie Curie'),
          v: alone('Q209842', 'University of Paris'),
          f: {
            ...{ id, property, label, confidence, status: 'active', wikidata: 'missing', violations: [] },
            inferred: false,
            ended: true,
            ...{ startEarliest: '1891-11-01', startLatest: '1891-11-30' },
            ...{ endEarliest: '1903-01-01', endLatest: '1903-12-31' },
          },
          r: { property, label, factId: id, confidence },
          q: { property: 'P582', label: 'label of P582' },
          l: {
            ...{ id: expect.any(String), type: 'time', label: '1903', value: time },
            ...{ time, precision: 9, calendar: 'gregorian', year: 1903 },
          },
          e: {
            ...{
              id: expect.any(String),
              factId: id,
              revisionId: '345',
              url,
              model: 1,
              confidence,
              inferred: false,
              violations: [],
            },
            ...{ text: 'She studied there.', sentences: studied.evidence[0]!.sentences },
            ...{ live: true, addedAt: expect.stringMatching(ISO_TIME), addedBy: '345', marks: '[]' },
            addedTimestamp: expect.stringMatching(ISO_TIME),
          },
          p: {
            ...{
              id: 'wiki:20408',
              source: 'wiki',
              pageId: '20408',
              title: 'Page 20408',
              url,
              deleted: false,
              generation: 0,
            },
            ...{ timestamp: '2020-01-01T05:45:00.000Z', revisionId: '345', kind: 'edit', epoch: 1 },
          },
        },
      ]);
    });

    it('holds a fact as inferred only while all its live evidence is', async () => {
      const inferred = { ...studied, inferred: true as const };
      const after = async (...writes: Parameters<typeof write>) => {
        await writePage(store.graph, write(...writes));
        const [record] = await store.graph.facts([studied.id]);
        const [stored] = await column(store.graph, 'MATCH (f:Fact) RETURN f.inferred');
        expect(record!.inferred ?? false).toBe(stored);
        return stored;
      };
      expect(await after('1', 1, [inferred])).toBe(true);
      expect(await after('2', 1, [studied])).toBe(false);
      expect(await after('2', 2, [])).toBe(true);
      expect(await after('1', 2, [studied])).toBe(false);
    });

    it('exports fixed bytes, leaving out an absent title, URL or label', async () => {
      const height = fact(
        { type: 'quantity', amount: '+120', unit: 'Q11573' },
        {
          qualifiers: { P2: { type: 'entity', id: 'Q9' } },
          evidence: [said('B.', 1), said('A.', 0.5, 'C.')],
        },
      );
      await writePage(store.graph, { ...write('7', 1, [height]), page: { source: 'notes', pageId: '7' } });
      const from = '"source":"notes","pageId":"7","revisionId":"1"';
      expect(JSON.stringify(await exported(store.graph))).toBe(
        `[{"id":"${height.id}","subject":{"id":"Q1","label":"label of Q1"},"property":"P69",` +
          '"propertyLabel":"label of P69","value":{"type":"quantity","amount":"+120","unit":"Q11573"},' +
          '"qualifiers":[{"property":"P2","value":{"type":"entity","id":"Q9"},"propertyLabel":"label of P2"}],' +
          '"confidence":1,"wikidata":"missing","violations":[],' +
          `"evidence":[{${from},"text":"A.","sentences":["A.","C."]},{${from},"text":"B.","sentences":["B."]}]}]`,
      );
      expect(await column(store.graph, 'MATCH (l:Literal) RETURN l.number / 50')).toEqual([2.4]);
    });

    it('exports more than one batch in id order', async () => {
      const facts = Array.from({ length: EXPORT_BATCH + 1 }, (_, index) => fact(year(1 + index)));
      await writePage(store.graph, write('1', 1, facts));
      expect((await exported(store.graph)).map(({ id }) => id)).toEqual(facts.map(({ id }) => id).sort());
    });

    it("keeps users' text as text", async () => {
      const texts = [
        `'"\\ }) DELETE $id //`,
        'a\0b',
        'a\0c',
        '2020-01-01',
        '[1, 2]',
        '{"a": 1}',
        'NULL',
        '',
        '😀',
      ];
      for (const text of [...texts, '語'.repeat(100_000), `${'語'.repeat(100_000)}!`]) {
        const name = entity(`local:wiki:1:${text}`, text);
        const stated = fact(
          { type: 'string', value: text },
          { subject: name, evidence: [said(text, 0.5, text)] },
        );
        const page = { source: 'wiki', pageId: text.slice(-512), title: text, url: text };
        await writePage(store.graph, { ...write('', 1, [stated]), page });
        const evidence = [{ ...page, revisionId: '1', text, sentences: [text, text] }];
        const found = (await exported(store.graph)).find(({ id }) => id === stated.id);
        expect(found).toEqual({ ...stated, confidence: 0.5, evidence });
      }
    });

    it('replaces a lone surrogate, and still knows the evidence again', async () => {
      const broken = write('\ud800', 1, [fact(entity('Q2', 'a\udc00'), { evidence: [said('b\ud800')] })]);
      await writePage(store.graph, broken);
      await writePage(store.graph, broken);
      expect(await exported(store.graph)).toMatchObject([{ value: { label: 'a\ufffd' } }]);
      expect(await column(store.graph, 'MATCH (e:Evidence) RETURN e.text')).toEqual(['b\ufffd']);
    });

    it.each<[string, Value, string, string]>([
      ['44 BCE', year(-44), '0001-01-01', '0001-01-01'],
      ['13800000000 BCE', year(-13_800_000_000), '0001-01-01', '0001-01-01'],
      ['41', year(41), '0041-01-01', '0041-12-31'],
      ['12000', year(12_000), '9999-12-31', '9999-12-31'],
      ['1990s', timeValue({ year: 1990, month: 0, day: 0 }, 8), '1990-01-01', '1999-12-31'],
      ['1712-02-30', timeValue({ year: 1712, month: 2, day: 30 }, 11), '1712-03-01', '1712-03-01'],
      ['1582-10-05', timeValue({ year: 1582, month: 10, day: 5 }, 11, true), '1582-10-15', '1582-10-15'],
    ])('stores the date %s', async (label, value, earliest, latest) => {
      await writePage(store.graph, write('1', 1, [fact(value, { qualifiers: { P582: value } })]));
      const rows = await store.graph.query(`MATCH (f:Fact)-[:VALUE]->(l:Literal)
        RETURN l.label AS label, f.endEarliest AS earliest, f.endLatest AS latest, f.startLatest AS start`);
      expect(rows).toEqual([{ label, earliest, latest, start: null }]);
      expect((await exported(store.graph))[0]?.value).toEqual(value);
    });
  });
}
