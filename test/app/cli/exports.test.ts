import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { expect, onTestFinished, test } from 'vitest';
import { AnswerCache, cacheFile } from '../../../connectors/wikidata/answer-cache.js';
import { openDumpIndex, openExistingIndex, withWholeItems } from '../../../connectors/wikidata/dump-index.js';
import { StandIn } from '../../../tools/stand-in/index.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { snakOf } from '../../graph/exports/quickstatements-model.js';
import { attempt, factstream, linesOf, parseFacts, SAMPLE } from '../../support/cli.js';
import { exported } from '../../support/deployment.js';
import { firstRelease } from '../../support/first-release.js';
import { scratchFile, scratchFolder } from '../../support/scratch.js';
import { CONTACT } from '../../support/stand-in.js';

/** Indexes a dump as the first release did. */
async function oldIndex(dump: string, folder: string) {
  await (await openDumpIndex(dump, folder)).close();
  const db = new DatabaseSync(join(folder, 'wikidata-1.sqlite'));
  db.exec(
    `PRAGMA user_version = 0; UPDATE entities SET json = json_remove(json, '$.deprecated', '$.unread')`,
  );
  db.close();
}

test('accepting an export leaves a rejected fact rejected, and out of later exports', async () => {
  const where = ['--data', firstRelease().data];
  const rows: Record<string, string>[] = parse(await factstream(['export', '--format', 'csv', ...where]), {
    columns: true,
  });
  // One that would never wait for review.
  const wrong = rows.find(({ wikidata }) => wikidata === 'known')!;
  const right = rows.find(({ subject }) => subject !== wrong.subject)!;
  await factstream(['review', 'reject', wrong.id!, ...where]);
  const stdin = stringify([wrong, { ...right, sentences: 'Two\nlines' }], {
    header: true,
    columns: Object.keys(wrong).reverse(),
  });
  expect(await attempt(['review', 'accept', '-', ...where], { stdin })).toMatchObject({
    stdout: '1 fact accepted\n',
    stderr: expect.stringContaining('Passed over 1 rejected fact'),
  });
  const [usual, rejected, listed, changes] = [
    await factstream(['export', ...where], { env: { FACTSTREAM_FORMAT: 'table' } }),
    await factstream(['export', '--verdict', 'rejected', ...where]),
    await factstream(['review', 'list', '--verdict', 'rejected', ...where]),
    await factstream(['changes', '--since', '2000-01-01', ...where]),
  ];
  expect(
    [usual, rejected, listed, changes].map((text) => [wrong, right].map(({ id }) => text.includes(id!))),
  ).toEqual([
    [false, true],
    [true, false],
    [true, false],
    [false, true],
  ]);
});

test("QuickStatements checks the first release's facts against deprecated statements that its index lacks", async () => {
  const { data } = firstRelease();
  const batch = () => attempt(['export', '--format', 'quickstatements', '--data', data]);
  expect(await batch()).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('--wikidata') });

  const facts = parseFacts(await exported({ data }));
  const { subject, property, value } = facts.find(
    (fact) => fact.wikidata === 'missing' && fact.value.type === 'entity' && !fact.verdict,
  )!;
  const entities = linesOf(SAMPLE.wikidata)
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line.replace(/,$/, '')));
  const { claims } = entities.find(({ id }) => id === subject.id);
  (claims[property] ??= []).push({ mainsnak: snakOf(value.id), rank: 'deprecated' });
  await oldIndex(scratchFile('dump.json', JSON.stringify(entities)), join(data, 'wikidata'));

  const { stdout, stderr } = await batch();
  expect(stdout).not.toContain(`${subject.id}\t${property}\t${value.id}`);
  expect(stderr).toContain('Left out 1 fact: Wikidata has deprecated the value');
  const counted = [...stderr.matchAll(/Left out (\d+) fact/g)].reduce((sum, [, n]) => sum + Number(n), 0);
  expect(stdout.match(/^Q/gm)).toHaveLength(
    JSON.parse(await factstream(['status', '--json', '--data', data])).facts.active - counted,
  );
});

test('QuickStatements does not make do with the seed of a live Wikibase', async () => {
  const { data } = firstRelease();
  await (await openDumpIndex(SAMPLE.wikidata, join(data, 'wikidata'))).close();
  new AnswerCache(cacheFile(join(data, 'wikidata'), 'live'), 1).close();
  expect(await attempt(['export', '--format', 'quickstatements', '--data', data])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--wiki'),
  });
});

test("a look at a live Wikibase does not make a seed of the folder's dump", async () => {
  const { data } = firstRelease();
  await (await openDumpIndex(SAMPLE.wikidata, join(data, 'wikidata'))).close();
  const standIn = new StandIn({ entities: [] });
  onTestFinished(() => standIn.close());
  const live = ['--wikidata', (await standIn.listen()).wikidata, '--contact', CONTACT];
  const batch = (...more: string[]) =>
    factstream(['export', '--format', 'quickstatements', '--data', data, ...more], {
      env: { XDG_CACHE_HOME: scratchFolder() },
    });
  expect(await batch(...live)).toBe('');
  expect(await batch()).toMatch(/^Q\d+\tP/);
});

test('an old index whose dump is gone says what to pass', async () => {
  const [folder, dump] = [scratchFolder(), join(scratchFolder(), 'dump.json')];
  copyFileSync(SAMPLE.wikidata, dump);
  await oldIndex(dump, folder);
  rmSync(dump);
  const index = openExistingIndex(folder)!;
  await expect(withWholeItems(index, SILENT)).rejects.toThrow('pass --wikidata');
  await index.close();
});
