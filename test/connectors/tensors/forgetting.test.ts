import { expect, onTestFinished, test, vi } from 'vitest';
import { readModelFolder } from '../../../connectors/files/model-folder.js';
import { Tensors } from '../../../connectors/tensors/index.js';
import { packaged } from '../../../src/app/package.js';
import { forgetAll } from '../../../src/core/memo.js';
import { parsePage } from '../../../src/graph/page-steps.js';
import { SILENT } from '../../../src/core/ports/logger.js';
import { parseRevision } from '../../../src/parse/revision.js';

const children = () => process.getActiveResourcesInfo().filter((kind) => kind === 'ProcessWrap').length;

test('a purge ends the process that remembers a page, once it has answered, and the next read starts another', async () => {
  const [tensors, model] = [new Tensors('wasm', SILENT), readModelFolder(packaged('starter'))];
  onTestFinished(() => tensors.close());
  const revision = {
    source: 'w',
    pageId: 1,
    format: 'text',
    timestamp: '2024-01-01',
    text: 'Runa Holt was born in Oslo.',
  };
  const { page, prose } = parsePage(parseRevision(JSON.stringify(revision)));
  const read = () => tensors.read(model, { page, prose: prose! });
  const first = await read();
  expect(children()).toBe(1);

  const inHand = read();
  forgetAll();
  expect(await inHand).toEqual(first);
  await vi.waitFor(() => expect(children()).toBe(0), 30_000);
  expect(await read()).toEqual(first);
});
