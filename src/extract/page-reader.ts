import type { Encoded, Parsed } from '../core/document.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import type { Model } from '../core/model/weights.js';
import type { ReadOptions } from '../core/ports/reader.js';
import type { WindowCache } from '../core/ports/window-cache.js';
import { pageKey } from '../core/version.js';
import { KnownWindows } from '../encode/known-windows.js';
import { PageEncoder } from '../encode/page-encoder.js';
import { readerKey, type PageWindows } from '../encode/window-reader.js';
import { PaperExtractor } from './extractor.js';

/** All of reading that takes tensors, and no knowledge base: a page's mentions, their clusters and its candidates. */
export function pageReader(
  model: Model,
  encoder: Encoder,
  language: Language,
  cache?: WindowCache<PageWindows>,
): (page: Parsed, options?: ReadOptions) => Promise<Encoded> {
  const [pages, extractor] = [new PageEncoder(encoder, model, language), new PaperExtractor(model, encoder)];
  const known = new KnownWindows(readerKey(model), cache);
  return async (parsed, options) => {
    const page = known.of(pageKey(parsed.page));
    const { document, states, windows } = await pages.encode(parsed, page.windows);
    page.update(windows, options);
    return extractor.correct(document, states);
  };
}
