import { vi } from 'vitest';
import { parsePage } from '../../src/graph/page-steps.js';
import { Joins } from '../../src/graph/review/joins.js';
import { parseRevision } from '../../src/parse/revision.js';
import { takes } from './marbles.js';
import { modelFiles } from './models.js';
import { knowledgeBase } from './pages.js';
import { readTitleOnly } from './title-reader.js';

export const revision = (pageId: number, fields: object = {}) =>
  parseRevision(
    JSON.stringify({
      source: 'w',
      pageId,
      title: 'Lunsby',
      timestamp: '2024-01-01',
      text: 'It is old.',
      ...fields,
    }),
  );

export const page = (pageId: number, fields: object = {}) => ({ ...parsePage(revision(pageId)), ...fields });

export const head = (pageId: number, fields: object = {}) => ({
  page: { pageId: String(pageId) },
  ...fields,
});

/** A page that has been annotated, with nothing found. */
export function annotated(pageId: number, fields: object = {}) {
  const { page: ref, prose } = page(pageId);
  const document = { page: ref, prose, mentions: [], clusters: [], candidates: [], things: new Map() };
  return page(pageId, { document, ...fields });
}

/** Ports for timing a stage: the reader takes three frames, the graph two, and the log and the registry one. */
export const slowPorts = () => ({
  reader: { read: takes(3, readTitleOnly) },
  graph: {
    writePages: takes(2, (pages) => pages.map(() => ({ written: true, added: ['f'], retracted: [] }))),
  },
  log: { append: takes(1) },
  models: { serving: takes(1) },
  verdicts: {
    catchUp: vi.fn(async () => {}),
    about: () => [],
    acceptedOn: () => [],
    addedOn: () => [],
    judgedOn: () => [],
    joins: new Joins(),
    of: () => undefined,
  },
  kb: knowledgeBase([]),
  starter: () => modelFiles(),
});
