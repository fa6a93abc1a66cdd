import { expect, test } from 'vitest';
import { valueKey } from '../../../src/core/identity.js';
import { en } from '../../../src/lang/en/index.js';
import { link } from '../../../src/link/things.js';
import { encoded } from '../../support/documents.js';
import { item, knowledgeBase, ref, statement } from '../../support/pages.js';
import { ENTITIES, FACTS, tablesBase } from '../../support/tables.js';

async function idOf(marked: string, kb) {
  const [thing] = (await link(encoded([marked]), kb, en)).things.values();
  return valueKey(thing.value).replace(/^local:.*/, 'local');
}

test.each([
  ['{o HALM AB}', 'halm'],
  ['{o Halm}', 'halm'],
  ['{o Halm Robotics Inc.}', 'halm'],
  ['{o Halm Oy}', 'local'],
  ['{l Halm}', 'local'],
  ['{l HR}', 'halm'],
  ['{l Lunsby}', 'lunsby'],
  ['{o Lunsby}', 'lunsby-fc'],
  ['{o Istrel}', 'local'],
])('%s is %s', async (marked, id) => {
  const entities = `${ENTITIES}\nlunsby-fc,Lunsby,,organization\ni1,Istrel,,\ni2,Istrel,,`;
  expect(await idOf(marked, tablesBase({ entities }))).toBe(id);
});

const wikidata = {
  ...knowledgeBase([
    item('Q1', 'Halm Group', { statements: [statement('P159', ref('Q2'))] }),
    item('Q2', 'Lunsby'),
    item('Q3', 'Ivar Berg', { statements: [statement('P108', ref('Q1'))] }),
    item('Q4', 'Apex'),
  ]),
  fingerprint: () => 'dump',
};
const beside = (facts = `${FACTS}\nhalm,supplies,apex`) =>
  tablesBase({ entities: 'id,name,wikidata\nhalm,Halm AB,Q1\napex,Apex,', facts }, wikidata);

test("beside Wikidata, an entity takes its item's place, and the user's names come first", async () => {
  const kb = beside();
  const ids = await Promise.all(['{o Halm Group}', '{o Apex}', '{l Lunsby}'].map((one) => idOf(one, kb)));
  expect(ids).toEqual(['halm', 'apex', 'Q2']);
  const found = await kb.entities(['halm', 'Q1', 'Q3']);
  expect(found.get('Q1')).toEqual(found.get('halm'));
  expect(found.get('halm')).toMatchObject({
    label: 'Halm AB',
    statements: [{ property: 'supplies' }, { property: 'P159' }],
  });
  expect(found.get('Q3').statements[0].value).toEqual({ type: 'entity', id: 'halm' });
});

test('its identity follows what the tables say, and not how they were saved', () => {
  expect(beside('Subject;Relation;Object\r\nhalm;supplies;apex\r\n').identity()).toBe(beside().identity());
  expect(beside(`${FACTS}\napex,supplies,halm`).identity()).not.toBe(beside().identity());
});
