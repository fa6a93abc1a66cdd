import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { relationReport, run } from '../../src/app/index.js';
import { attempt, factstream, parseFacts } from '../support/cli.js';
import { scratchFile, scratchFolder } from '../support/scratch.js';
import { FACTS, tablesFolder } from '../support/tables.js';

test('the data folder remembers its tables, and an edit reaches the stored pages at the next run', async () => {
  const [data, kb] = [scratchFolder(), tablesFolder({ relations: 'id,wikidata\nbased in,P159' })];
  const exported = async () =>
    parseFacts(await factstream(['export', '--data', data, '--property', 'based in,P127'])).map(
      ({ subject, property, value, wikidata }) => [subject.id, property, value.id, wikidata],
    );
  const revisions = ['Halm AB is based in Lunsby. Nordvik Group acquired Halm AB in 2019.'];
  await run({ data, kb, revisions, device: 'wasm', train: false });
  expect(await exported()).toEqual([['halm', 'based in', 'lunsby', 'missing']]);

  tablesFolder({ facts: `${FACTS}\nhalm,based in,lunsby` }, kb);
  await run({ data, revisions: [], device: 'wasm' });
  expect(await exported()).toEqual([['halm', 'based in', 'lunsby', 'known']]);
  expect(await relationReport({ data })).toMatchObject([
    { relation: 'based in', known: 1, found: 1, written: 1, needsExamples: false },
  ]);
});

test('tables that lie among the articles are not read as input', async () => {
  const kb = tablesFolder({ facts: `${FACTS},text\nnordvik,owns,halm,Nordvik owns Halm.` });
  writeFileSync(join(kb, 'a.txt'), 'Hello.');
  const { code, stderr } = await attempt(['ingest', '--input', kb, '--kb', kb]);
  expect([code, stderr]).toEqual([0, expect.stringContaining('1 revision read')]);
  expect(stderr).not.toContain('.csv');
});

test('a wrong row stops a run before it makes anything', async () => {
  const [data, kb] = [join(scratchFolder(), 'new'), tablesFolder({ facts: `${FACTS}\nhalm,owns,nobody` })];
  const { code, stderr } = await attempt([
    'run',
    '--input',
    scratchFile('a.txt', 'Hello.'),
    '--kb',
    kb,
    '--data',
    data,
  ]);
  expect([code, stderr, existsSync(data)]).toEqual([2, expect.stringContaining('facts.csv line 2'), false]);
});
