import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openSqliteLog } from '../../connectors/embedded/sqlite-log.js';
import { complaints } from '../../scripts/drills/checks.js';
import { ARTICLES, edited } from '../../scripts/drills/input.js';
import { analysePage, groupsMessage, pageFactsMessage, parsePage } from '../../src/pipeline/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../src/ports/knowledge-base.js';
import { revisionOf } from '../../src/text/revision.js';
import { scratchFolder } from '../support/scratch.js';

const [older, newer] = [ARTICLES[0], edited(ARTICLES[0])];
const measured = { facts: ['a fact'], isSampled: true, growthMb: 0, rssMb: 100 };

test.each([
  ['only the newest revision teaches', [newer], [older, newer], []],
  ['the newest revision never teaches', [older], [older, newer], ['groups']],
  ['an older revision has no facts sent', [newer], [newer], ['page-facts']],
])("the drills' checks, where %s", async (_, taught, built, failing) => {
  const log = openSqliteLog(join(scratchFolder(), 'log'));
  onTestFinished(() => log.close());
  for (const revision of taught) {
    const page = await analysePage(parsePage(revisionOf(revision)), EMPTY_KNOWLEDGE_BASE);
    await log.append('groups', [await groupsMessage(page, { about: () => [] })]);
  }
  for (const revision of built)
    await log.append('page-facts', [pageFactsMessage({ ...parsePage(revisionOf(revision)), facts: [] })]);

  const found = await complaints({ log: () => log }, [older, newer], measured, measured);
  expect(Object.keys(found)).toEqual(failing);
});
