import { resolve } from 'node:path';
import { readModelFolder } from '../../connectors/files/model-folder.js';
import { openEncoder } from '../../connectors/onnx/encoder.js';
import { startBackend } from '../../connectors/tensors/backend.js';
import type { Entity } from '../../schemas/entity.js';
import type { Encoder } from '../../src/core/encoder.js';
import { PageReader } from '../../src/extract/page-reader.js';
import { servedHere } from '../../src/extract/served-here.js';
import { en } from '../../src/lang/en/index.js';
import { decodeModel } from '../../src/core/model/files.js';
import type { Model } from '../../src/core/model/weights.js';
import { readPage } from '../../src/graph/page-steps.js';
import type { Reader } from '../../src/core/ports/reader.js';
import { knowledgeBase, parsed } from './pages.js';

await startBackend('wasm');

export const starterFiles = readModelFolder(resolve(import.meta.dirname, '../../starter'));
export const starter = decodeModel(starterFiles);
export const encoder = await openEncoder(starterFiles.encoder);

export const pageReader = (model: Model = starter, own: Encoder = encoder, cache?) =>
  new PageReader(servedHere(model, own), en, cache);

/** Reads in this process, with one model whichever it is given. */
export function readerOf(model: Model = starter, own: Encoder = encoder): Reader {
  const pages = pageReader(model, own);
  return { read: (_, page) => pages.read(page), close: async () => undefined };
}

/** A revision's fields, read and linked to these items. */
export function read(fields: Record<string, unknown>, items: Entity[] = [], reader = readerOf()) {
  return readPage(parsed(fields), starterFiles, { reader, kb: knowledgeBase(items) });
}
