import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { complaints } from '../../tools/drills/checks.js';
import { ARTICLES, edited } from '../../tools/drills/input.js';
import { groupsMessage, pageFactsMessage, parsePage, readPage } from '../../src/graph/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/core/ports/knowledge-base.js';
import { modelFiles } from '../support/models.js';
import { scratchFolder } from '../support/scratch.js';
import { readTitleOnly } from '../support/title-reader.js';

const [older, newer] = [ARTICLES[0]!, edited(ARTICLES[0]!)];
const ports = {
  reader: { read: readTitleOnly },
  kb: EMPTY_KNOWLEDGE_BASE,
  verdicts: { about: () => [] },
};
const measured = { facts: ['a fact'], isSampled: true, growthMb: 0, rssMb: 100 };

test.each([
  ['only the newest revision teaches', [newer], [older, newer], []],
  ['the newest revision never teaches', [older], [older, newer], ['groups']],
  ['an older revision has no facts sent', [newer], [newer], ['page-facts']],
])("the drills' checks, where %s", async (_, taught, built, failing) => {
  const log = openSqliteLog(join(scratchFolder(), 'log'));
  onTestFinished(() => log.close());
  for (const revision of taught) {
    const page = await readPage(parsePage(revision), modelFiles(), ports);
    await log.append('groups', [await groupsMessage(page, ports)]);
  }
  for (const revision of built)
    await log.append('page-facts', [pageFactsMessage({ ...parsePage(revision), facts: [] })]);

  const found = await complaints(log, [older, newer], measured, measured);
  expect(Object.keys(found)).toEqual(failing);
});
