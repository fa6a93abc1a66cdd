import type { Fact, PageFact } from '../../schemas/fact.js';
import type { ModelFiles } from '../../schemas/model.js';
import { UsageError } from '../core/ports/errors.js';
import type { PageHead } from '../core/ports/graph.js';
import { findFacts } from '../decode/find-facts.js';
import { joinedAcross } from '../graph/joins/joined-facts.js';
import { asNamedIn } from '../graph/joins/named-in.js';
import { newestPages, type Pages } from '../graph/newest-pages.js';
import { factsOf, mergeFacts } from '../graph/page-facts.js';
import { readPage, type ReaderPorts } from '../graph/page-steps.js';
import { withDecoder } from '../train/models/registry.js';
import { OtherLanguages } from './other-languages.js';
import { withExtractor } from './plugins.js';
import type { Wiring } from './wiring.js';

export interface Extraction extends ReaderPorts {
  model: ModelFiles;
  /** If given, the facts of other properties are left out. */
  properties?: readonly string[];
  otherLanguages: OtherLanguages;
}

export async function openExtraction(wiring: Wiring): Promise<Extraction> {
  const choice = await wiring.model.decoder();
  const model = await wiring.model.chosen();
  if (!model)
    throw new UsageError(
      'Extracting needs a model: pass --model DIR or starter, or the --data folder of a run that trained one',
    );
  const { property, relationExtractor } = wiring.settings;
  return {
    model: withDecoder(model, choice),
    kb: await wiring.knowledge.forLinking('borrow'),
    reader: withExtractor(wiring.tensors(), relationExtractor),
    properties: property?.length ? property : undefined,
    otherLanguages: new OtherLanguages(wiring.logger),
  };
}

/** The facts of each page's newest revision, as `export` would list them. No graph is involved. */
export async function extractPages(pages: Pages, extraction: Extraction): Promise<Fact[]> {
  const { model, kb, properties } = extraction;
  const stated: (PageHead & { facts: PageFact[] })[] = [];
  for await (const page of newestPages(pages)) {
    extraction.otherLanguages.note(page.page, page.prose?.unread);
    const { document } = await readPage(page, model, extraction);
    const facts = asNamedIn(document, await findFacts(document, model.spec, kb, properties));
    stated.push({ page: page.page, version: page.version, facts });
  }
  return joinedAcross(stated, mergeFacts(stated.flatMap((page) => factsOf(page, page.facts))));
}
