import type { Encoded, Parsed } from '../core/document.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { PageEncoder } from '../encode/page-encoder.js';
import type { Model } from '../core/model/weights.js';
import { PaperExtractor } from './extractor.js';

/** All of reading that takes tensors, and no knowledge base: a page's mentions, their clusters and its candidates. */
export function pageReader(
  model: Model,
  encoder: Encoder,
  language: Language,
): (page: Parsed) => Promise<Encoded> {
  const [pages, extractor] = [new PageEncoder(encoder, model, language), new PaperExtractor(model, encoder)];
  return async (page) => {
    const { document, states } = await pages.encode(page);
    return extractor.correct(document, states);
  };
}
