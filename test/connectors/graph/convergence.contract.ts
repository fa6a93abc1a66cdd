import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Fact } from '../../../schemas/fact.js';
import { compareText, compareVersions } from '../../../src/core/version.js';
import type { PageWrite } from '../../../src/core/ports/graph.js';
import type { Subject } from './contract.js';
import { entity, exported, fact, said, write, writePage, year } from './writes.js';

const FACTS = [
  fact(entity('Q2')),
  fact(entity('Q2'), { qualifiers: { P580: year(2006), P512: entity('Q3') } }),
  fact(entity('Q1'), { subject: entity('Q2') }),
  fact(year(2006)),
  fact({ type: 'string', value: 'words' }, { qualifiers: { P512: entity('Q3') } }),
  fact(entity('local:wiki:1:Name')),
];

const BROKEN = ['range:P69', 'single-value:P69'];

const evidence = fc.uniqueArray(fc.tuple(fc.constantFrom('A.', 'B.', 'C.'), fc.constantFrom(0.25, 0.5, 1)), {
  minLength: 1,
  selector: ([text]) => text,
});
const pageFacts = fc
  .uniqueArray(fc.tuple(fc.constantFrom(...FACTS), evidence, fc.subarray(BROKEN), fc.boolean()), {
    selector: ([{ id }]) => id,
  })
  .map((pairs) =>
    pairs.map(([fact, all, violations, inferred]) => ({
      ...fact,
      ...(inferred && { inferred }),
      violations,
      evidence: all.map((one) => said(...one)),
    })),
  );
const pageWrite = fc
  .tuple(
    fc.constantFrom('1', '2', '3'),
    fc.integer({ min: 1, max: 5 }),
    pageFacts,
    fc.record({
      kind: fc.constantFrom('edit', 'edit', 'edit', 'edit', 'move', 'delete', 'suppress'),
      epoch: fc.integer({ min: 0, max: 2 }),
    }),
  )
  .map((parts) => write(...parts));
const deliveries = fc
  .uniqueArray(pageWrite, {
    minLength: 6,
    maxLength: 14,
    selector: ({ page, version }) => JSON.stringify([page, version]),
  })
  .chain((writes) => fc.shuffledSubarray([...writes, ...writes], { minLength: 2 * writes.length }));

/** The export, worked out from each page's newest write alone. */
function expectedExport(writes: PageWrite[]): Fact[] {
  const inOrder = writes.toSorted((a, b) => compareVersions(a.version, b.version));
  const newest = [...new Map(inOrder.map((each) => [each.page.pageId, each])).values()];
  return FACTS.toSorted((a, b) => compareText(a.id, b.id)).flatMap((fact) => {
    const { id, subject, property, propertyLabel, value, qualifiers, wikidata } = fact;
    const support = newest
      .flatMap(({ page, version, facts }) =>
        (facts.find((stated) => stated.id === id)?.evidence ?? []).map((one) => ({
          ...page,
          ...version,
          ...one,
        })),
      )
      .sort((a, b) => compareText(a.pageId + a.sentences[0], b.pageId + b.sentences[0]));
    const confidence = Math.max(...support.map((one) => one.confidence));
    const evidence = support.map(({ source, pageId, title, revisionId, url, sentences }) => {
      return { source, pageId, title, revisionId, url, text: sentences[0]!, sentences };
    });
    const stated = newest.flatMap(({ facts }) => facts.filter((one) => one.id === id));
    const violations = BROKEN.filter((name) => stated.some((one) => one.violations.includes(name)));
    const whole = {
      id,
      subject,
      property,
      propertyLabel,
      value,
      qualifiers,
      confidence,
      wikidata,
      ...(stated.every(({ inferred }) => inferred) && { inferred: true as const }),
      violations,
      evidence,
    };
    return support.length > 0 ? [whole] : [];
  });
}

export function convergenceContract(store: Subject): void {
  it('exports the same bytes after any order, repeats and overlap of writes', async () => {
    const converges = fc.asyncProperty(deliveries, fc.boolean(), async (writes, overlapping) => {
      await store.empty();
      const { graph } = store;
      if (overlapping) await Promise.all(writes.map((each) => writePage(graph, each)));
      else for (const each of writes) await writePage(graph, each);

      const expected = expectedExport(writes);
      expect(JSON.stringify(await exported(graph))).toBe(JSON.stringify(expected));
      const summary = (facts: Fact[]): unknown => facts.map(({ id, confidence }) => ({ id, confidence }));
      const active =
        "MATCH (f:Fact {status: 'active'}) RETURN f.id AS id, f.confidence AS confidence ORDER BY id";
      const related =
        'MATCH ()-[r:RELATED]->() RETURN r.factId AS id, r.confidence AS confidence ORDER BY id';
      expect(await graph.query(active)).toEqual(summary(expected));
      expect(await graph.query(related)).toEqual(
        summary(expected.filter(({ value }) => value.type === 'entity')),
      );
    });
    await fc.assert(converges, { seed: 20_408, numRuns: 12, endOnFailure: true });
  });
}
