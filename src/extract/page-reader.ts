import type { Encoded, Parsed } from '../core/document.js';
import type { Language } from '../core/language.js';
import type { ReadOptions } from '../core/ports/reader.js';
import type { WindowCache } from '../core/ports/window-cache.js';
import { pageKey } from '../core/version.js';
import { KnownWindows } from '../encode/known-windows.js';
import { PageEncoder, type EncodedPage } from '../encode/page-encoder.js';
import type { PairScorer } from '../encode/pairs.js';
import { readerKey, type PageWindows, type WindowReader } from '../encode/window-reader.js';
import { PaperExtractor } from './extractor.js';
import type { GroupReader } from './read-groups.js';

/** A model as its tensors answer for it. They keep nothing of a page, so any process may do so. */
export interface ServedModel {
  scorer: PairScorer;
  vocabulary: readonly string[];
  readWindow: WindowReader;
  readGroups: GroupReader;
}

/** All of reading that needs no knowledge base. It may have several pages in hand, and several revisions of one. */
export class PageReader {
  readonly #pages: PageEncoder;
  readonly #known: KnownWindows;
  readonly #extractor: PaperExtractor;

  constructor(
    { scorer, vocabulary, readWindow, readGroups }: ServedModel,
    language: Language,
    cache?: WindowCache<PageWindows>,
  ) {
    this.#pages = new PageEncoder(vocabulary, language);
    this.#known = new KnownWindows(readerKey(scorer), readWindow, cache);
    this.#extractor = new PaperExtractor(scorer.spec, readGroups);
  }

  /** The page's mentions, their clusters and its candidates. */
  async read(parsed: Parsed, options?: ReadOptions): Promise<Encoded> {
    const { document, states } = await this.encode(parsed, options);
    return this.#extractor.correct(document, states);
  }

  /** The same before the extractor has corrected it, and the states that it would read. */
  async encode(parsed: Parsed, options?: ReadOptions): Promise<EncodedPage> {
    const known = this.#known.of(pageKey(parsed.page));
    const encoded = await this.#pages.encode(parsed, known.annotate);
    await known.keep(options);
    return encoded;
  }
}
