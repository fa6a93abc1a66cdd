import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import { WindowFolder } from '../../../connectors/files/window-folder.js';
import { Tensors } from '../../../connectors/tensors/index.js';
import { packaged } from '../../../src/app/package.js';
import { digest } from '../../../src/core/identity.js';
import { pageKey } from '../../../src/core/version.js';
import { forgetAll } from '../../../src/core/memo.js';
import { parsePage, readPage } from '../../../src/graph/page-steps.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../../src/core/ports/knowledge-base.js';
import { scratchFolder } from '../../support/scratch.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { parseRevision } from '../../../src/parse/revision.js';

const children = () => process.getActiveResourcesInfo().filter((kind) => kind === 'ProcessWrap').length;

const model = readModelFolder(packaged('starter'));
const revision = {
  source: 'w',
  pageId: 1,
  format: 'text',
  timestamp: '2024-01-01',
  text: 'Runa Holt was born in Oslo.',
};
const { page, prose, version } = parsePage(parseRevision(JSON.stringify(revision)));

test('a purge ends the process that remembers a page, once it has answered, and the next read starts another', async () => {
  const tensors = new Tensors('wasm', SILENT);
  onTestFinished(() => tensors.close());
  const read = () => tensors.read(model, { page, prose: prose! });
  const first = await read();
  expect(children()).toBe(1);

  const inHand = read();
  forgetAll();
  expect(await inHand).toEqual(first);
  await vi.waitFor(() => expect(children()).toBe(0), 30_000);
  expect(await read()).toEqual(first);
});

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
