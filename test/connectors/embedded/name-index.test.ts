import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedGraph } from '../../../connectors/embedded/graph.js';
import { NAME_TABLES, NameIndex } from '../../../connectors/embedded/ladybug-names.js';
import { MIGRATIONS } from '../../../connectors/embedded/ladybug-store.js';
import { openDatabase } from '../../../connectors/embedded/sqlite.js';
import { entityWords, nameWords } from '../../../src/graph/name-words.js';
import { scratchFolder } from '../../support/scratch.js';
import { entity, fact, write, writePage } from '../graph/writes.js';

const named = (id: string, label: string) => ({ id, label, words: entityWords({ label, aliases: [] }) });

test('it finds a name by each of its words, whatever their script, and no more once it is dropped', () => {
  const index = new NameIndex(openDatabase(':memory:', [NAME_TABLES]));
  const label = fc.oneof(fc.string({ unit: 'grapheme' }), fc.constantFrom('C++ AND "C#"', 'NEAR(a b) OR *'));
  fc.assert(
    fc.property(label, (text) => {
      const lookups = nameWords(text).flatMap(({ key }) => [[key], [`${key}*`]]);
      index.add(new Map([['a\0b', named('a\0b', text)]]));
      for (const words of lookups) expect(index.find(words, 5)).toEqual(['a\0b']);
      index.dropOthers(new Map([['a\0b', undefined]]));
      for (const words of lookups) expect(index.find(words, 5)).toEqual([]);
    }),
    { seed: 1 },
  );
});

test('the shortest names come first, in whatever order they were added', () => {
  const index = new NameIndex(openDatabase(':memory:', [NAME_TABLES]));
  for (const label of ['Lunsby Ferry Company', 'Lunsby', 'Old Lunsby'])
    index.add(new Map([[label, named(label, label)]]));
  expect(index.find(['lunsby'], 2)).toEqual(['Lunsby', 'Old Lunsby']);
});

test('a name that a crash left behind gives no entity, and a lost index is built again', async () => {
  const data = scratchFolder();
  const file = join(data, 'graph.lbug-prose.sqlite');
  let graph = await openEmbeddedGraph(data);
  onTestFinished(() => graph.close());
  await writePage(graph, write('a', 1, [fact(entity('Q2', 'Lunsby'))]));
  await graph.close();
  rmSync(file);
  graph = await openEmbeddedGraph(data);

  const db = openDatabase(file, MIGRATIONS);
  new NameIndex(db).add(new Map([['Q9', named('Q9', 'Lunsby Secret')]]));
  expect(await graph.entitiesNamed({ words: [['lunsby']], ids: [] })).toMatchObject([{ id: 'Q2' }]);
  await graph.scrub();
  expect(new NameIndex(db).find(['lunsby'], 5)).toEqual(['Q2']);
  db.close();
});
