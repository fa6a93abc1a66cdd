import { expect, test } from 'vitest';
import { factId, valueKey } from '../../src/core/identity.js';
import { decodePage } from '../../src/decode/decode-page.js';
import { explain } from '../../src/decode/explain.js';
import { rdfOf } from '../../src/graph/exports/rdf.js';
import { groupsOf } from '../../src/graph/page-steps.js';
import { hashOfValue } from '../../src/graph/review/verdicts.js';
import { en } from '../../src/lang/en/index.js';
import { link } from '../../src/link/things.js';
import { encoded, SPEC } from '../support/documents.js';
import { knowledgeBase } from '../support/pages.js';
import { ENTITIES, FACTS, tablesBase } from '../support/tables.js';

const TEXT = ['{p Runa Holm} of {l Lunsby} works for {o Halm AB} and {o Nordvik Group}.'];
const READ = encoded(TEXT, [
  [0, 'P19', 1, 3],
  [0, 'P108', 2, 4],
  [0, 'P108', 3, 2],
]);
const WORKS_FOR = { relations: 'id,wikidata\nworks for,P108', facts: `${FACTS}\nruna,works for,halm` };

async function decoded(kb, read = READ, spec = SPEC) {
  const document = await link(read, kb, en);
  const page = await decodePage(document, spec, kb);
  const triples = page.facts.map(
    ({ subject, property, value }) => `${subject.id} ${property} ${valueKey(value)}`,
  );
  return { ...page, document, triples: triples.sort() };
}

test("alone, the tables admit only their relations, which go by the user's ids", async () => {
  const page = await decoded(tablesBase(WORKS_FOR));
  expect(page.triples).toEqual(['runa works for halm', 'runa works for nordvik']);
  const known = page.facts.find(({ wikidata }) => wikidata === 'known');
  expect(known).toMatchObject({
    id: factId('runa', 'works for', { type: 'entity', id: 'halm' }, []),
    propertyLabel: 'works for',
  });
  expect(explain(page, page.document).map(({ property }) => property)).toEqual(['works for', 'works for']);
  expect(rdfOf({ ...known, confidence: 1, evidence: [] })).toContain(
    '<urn:factstream:entity:runa> <urn:factstream:prop:direct/works%20for> <urn:factstream:entity:halm>',
  );
});

test("beside Wikidata its properties are written too, and no entity's name is taken for one's label", async () => {
  const files = { ...WORKS_FOR, entities: `${ENTITIES}\nP19,Patient 19` };
  const { facts } = await decoded(tablesBase(files, { ...knowledgeBase([]), fingerprint: () => 'dump' }));
  expect(facts.map(({ propertyLabel }) => propertyLabel).sort()).toEqual(['P19', 'works for', 'works for']);
});

test.each([
  ['single', 'yes', ['runa r halm']],
  ['object kind', 'place', []],
])('a declared %s outranks the model', async (column, cell, triples) => {
  expect((await decoded(tablesBase({ relations: `id,wikidata,${column}\nr,P108,${cell}` }))).triples).toEqual(
    triples,
  );
});

test('a symmetric relation is written from both sides', async () => {
  const rival = { ...SPEC.properties[0], id: 'rival', subject: ['organization'], value: ['organization'] };
  const read = encoded(TEXT, [[2, 'rival', 3, 8]]);
  const { triples } = await decoded(tablesBase({ relations: 'id,symmetric\nrival,yes' }), read, {
    ...SPEC,
    properties: [rival],
  });
  expect(triples).toEqual(['halm rival nordvik', 'nordvik rival halm']);
});

test('known facts and verdicts teach the property that a relation equals', async () => {
  const kb = tablesBase(WORKS_FOR);
  const value = hashOfValue({ type: 'entity', id: 'nordvik' });
  const accepted = { verdict: 'accepted', property: 'works for', value, qualifiers: [], sentences: [] };
  const { labels } = await groupsOf(await link(READ, kb, en), kb, {
    about: (id) => (id === 'runa' ? [accepted] : []),
  });
  expect(labels).toMatchObject([
    { property: 'P108', value: 2 },
    { property: 'P108', value: 3 },
  ]);
});
