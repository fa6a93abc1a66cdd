import { readModelFolder } from '../../connectors/files/model-folder.js';
import { decodeModel } from '../core/model/files.js';
import type { GraphBrowser } from '../core/ports/graph.js';
import { QuestionReader } from '../graph/search/question-reader.js';
import { search, type Search } from '../graph/search/search.js';
import { en } from '../lang/en/index.js';
import { packaged } from './package.js';

let reader: Promise<QuestionReader> | undefined;

/** Always the starter's, so that a graph can be searched with no log, and whatever model built it. */
async function openReader(): Promise<QuestionReader> {
  const { openEncoder } = await import('../../connectors/onnx/encoder.js');
  const starter = readModelFolder(packaged('starter'));
  return new QuestionReader(await openEncoder(starter.encoder), decodeModel(starter));
}

/** A process's first search loads the encoder, which takes about a second. */
export function searchOf(graph: GraphBrowser): Search {
  return async (text, limit) =>
    search({ graph, reader: await (reader ??= openReader()), language: en }, text, limit);
}
