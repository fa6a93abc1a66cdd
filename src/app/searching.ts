import { readModelFolder } from '../../connectors/files/model-folder.js';
import { decodeModel } from '../core/model/files.js';
import type { GraphBrowser } from '../core/ports/graph.js';
import { Lexicon } from '../graph/search/lexicon.js';
import { QuestionReader } from '../graph/search/question-reader.js';
import type { Readers } from '../graph/search/relevance.js';
import { search, type Search } from '../graph/search/search.js';
import { en } from '../lang/en/index.js';
import { packaged } from './package.js';

let readers: Promise<Readers> | undefined;

/** Always the starter's, so that a graph can be searched with no log, and whatever model built it. */
async function openReaders(): Promise<Readers> {
  const { openEncoder } = await import('../../connectors/onnx/encoder.js');
  const starter = readModelFolder(packaged('starter'));
  const encoder = await openEncoder(starter.encoder);
  return { reader: new QuestionReader(encoder, decodeModel(starter)), lexicon: await Lexicon.of(encoder) };
}

/** A process's first search loads the encoder, which takes a second or two. */
export function searchOf(graph: GraphBrowser): Search {
  return async (text, limit) =>
    search({ graph, ...(await (readers ??= openReaders())), language: en }, text, limit);
}
