import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import { WindowFolder } from '../../../connectors/files/window-folder.js';
import { Tensors } from '../../../connectors/tensors/index.js';
import { packaged } from '../../../src/app/package.js';
import { digest } from '../../../src/core/identity.js';
import { pageKey } from '../../../src/core/version.js';
import { parsePage, readPage } from '../../../src/graph/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../../src/core/ports/knowledge-base.js';
import { scratchFolder } from '../../support/scratch.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { parseRevision } from '../../../src/parse/revision.js';

const model = readModelFolder(packaged('starter'));
const revision = {
  source: 'w',
  pageId: 1,
  format: 'text',
  timestamp: '2024-01-01',
  text: 'Runa Holt was born in Oslo.',
};
const { page, prose, version } = parsePage(parseRevision(JSON.stringify(revision)));

test("a page's windows leave the disk when it is deleted, even if it was being read", async () => {
  const cache = new WindowFolder(scratchFolder(), '1');
  const ports = { reader: new Tensors('wasm', SILENT, cache), kb: EMPTY_KNOWLEDGE_BASE };
  onTestFinished(() => ports.reader.close());
  await readPage({ page, prose, version }, model, ports);
  expect(readdirSync(cache.path)).toContain(digest(pageKey(page)));

  const edited = parsePage(parseRevision(JSON.stringify({ ...revision, text: 'Runa Holt died in Oslo.' })));
  const inHand = ports.reader.read(model, { page, prose: edited.prose! });
  await Promise.all([inHand, readPage({ page, version }, model, ports)]);
  expect(readdirSync(cache.path, { recursive: true })).toEqual(['partial']);
});
