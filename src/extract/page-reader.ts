import { LRUCache } from 'lru-cache';
import type { Encoded, Parsed } from '../core/document.js';
import type { Encoder } from '../core/encoder.js';
import type { Language } from '../core/language.js';
import { PageEncoder } from '../encode/page-encoder.js';
import type { Model } from '../core/model/weights.js';
import { forgettable } from '../core/memo.js';
import type { WindowCache } from '../core/ports/window-cache.js';
import { pageKey } from '../core/version.js';
import { readerKey, windowsReadBy, type PageWindows } from '../encode/window-reader.js';
import { PaperExtractor } from './extractor.js';

/** Where there is no folder for them. The states of as many articles take 40 MB. */
const REMEMBERED_PAGES = 20;

/** All of reading that takes tensors, and no knowledge base: a page's mentions, their clusters and its candidates. */
export function pageReader(
  model: Model,
  encoder: Encoder,
  language: Language,
  cache: WindowCache<PageWindows> = forgettable(new LRUCache<string, PageWindows>({ max: REMEMBERED_PAGES })),
): (page: Parsed) => Promise<Encoded> {
  const [pages, extractor] = [new PageEncoder(encoder, model, language), new PaperExtractor(model, encoder)];
  const reader = readerKey(model);
  return async (parsed) => {
    const known = windowsReadBy(reader, cache.get(pageKey(parsed.page)));
    const { document, states, windows } = await pages.encode(parsed, known);
    const isSame = known.size === windows.size && [...windows].every(([key, one]) => known.get(key) === one);
    if (!isSame) cache.set(pageKey(parsed.page), { reader, windows });
    return extractor.correct(document, states);
  };
}
