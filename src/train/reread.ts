import type { LabelledPage } from '../../schemas/groups.js';
import type { Candidate, Document } from '../core/document.js';
import type { SentenceStates } from '../encode/states.js';
import { candidatesOf } from '../encode/candidates.js';
import { PaperExtractor } from '../extract/extractor.js';
import { scorePairs } from '../encode/pairs.js';
import { scoreRoles } from '../encode/roles.js';
import { at } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import { documentOf, type GivenEncoder } from './documents.js';

/** A labelled page as a model read it. The document's clusters are the page's things, in their order. */
export interface RereadPage {
  page: LabelledPage;
  document: Document;
}

/** Reads pages as each of some models of one encoder would serve them, and encodes each window once for all. */
export async function reread(
  pages: readonly LabelledPage[],
  models: readonly Model[],
  given: GivenEncoder,
): Promise<RereadPage[][]> {
  const read = models.map((): RereadPage[] => []);
  for (const page of pages) {
    const document = documentOf(page);
    const [candidates, states] = [models.map((): Candidate[] => []), new Map<number, SentenceStates>()];
    for (const [number, { encode }] of given.windowsOf(document).entries()) {
      const window = await encode();
      if (!window) continue;
      for (const entry of window.states) states.set(...entry);
      const mentions = window.mentions.map(({ mention }) => mention);
      for (const [i, model] of models.entries()) {
        const pairs = await scoreRoles(await scorePairs(window, model), window, given.encoder.spec);
        for (const candidate of candidatesOf(pairs, mentions, number)) at(candidates, i).push(candidate);
      }
    }
    for (const [i, model] of models.entries()) {
      const scored = { ...document, candidates: at(candidates, i) };
      const corrected = await new PaperExtractor(model, given.encoder).correct(scored, states);
      at(read, i).push({ page, document: { ...scored, ...corrected } });
    }
  }
  return read;
}
