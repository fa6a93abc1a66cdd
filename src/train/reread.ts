import type { LabelledPage } from '../../schemas/groups.js';
import type { Candidate, Document, Thing } from '../core/document.js';
import type { SentenceStates } from '../encode/states.js';
import { candidatesOf } from '../encode/candidates.js';
import { PaperExtractor } from '../extract/extractor.js';
import { groupReader } from '../extract/read-groups.js';
import { turn } from '../extract/tensors/turns.js';
import { scorePairs } from '../encode/pairs.js';
import { scoreRoles } from '../encode/roles.js';
import { readerKey, windowsReadBy } from '../encode/window-reader.js';
import { at } from '../core/lists.js';
import type { Model } from '../core/model/weights.js';
import { documentOf, type GivenEncoder, type GivenWindow, type ScoredWindow } from './documents.js';

/** A labelled page as a model read it. The document's clusters are the page's things, in their order. */
export interface RereadPage {
  page: LabelledPage;
  document: Document;
}

/** The document's things, numbered as the page's labels number them. */
export const thingsRead = ({ document }: RereadPage): Thing[] =>
  document.clusters.map((mentions) => document.things.get(at(mentions, 0))!);

/**
 * Reads a page as each of some models of one encoder would serve it. A window is encoded once for all, or not at all
 * where a builder has left what the same pair scorer made of it. Keep it for all pages, as it opens each model's layers.
 */
export function rereader(
  models: readonly Model[],
  given: GivenEncoder,
): (page: LabelledPage) => Promise<RereadPage[]> {
  const readers = models.map(readerKey);
  const extractors = models.map((model) => new PaperExtractor(model.spec, groupReader(model, given.encoder)));
  return async (page) => {
    const [document, cached] = [documentOf(page), given.cachedWindows(page)];
    const kept = readers.map((reader) => windowsReadBy(reader, cached));
    const [candidates, states] = [models.map((): Candidate[] => []), new Map<number, SentenceStates>()];
    for (const [number, pending] of given.windowsOf(document).entries()) {
      let encoded: Promise<GivenWindow | undefined> | undefined;
      const scoredBy = async (model: Model): Promise<ScoredWindow | undefined> => {
        const window = await (encoded ??= pending.encode());
        if (!window) return undefined;
        const pairs = await scoreRoles(await scorePairs(window, model), window, given.encoder.spec);
        return { pairs, mentions: window.mentions.map(({ mention }) => mention), states: window.states };
      };
      for (const [i, model] of models.entries()) {
        const window = pending.recall(at(kept, i)) ?? (await scoredBy(model));
        if (!window) continue;
        for (const entry of window.states) states.set(...entry);
        for (const one of candidatesOf(window.pairs, window.mentions, number)) at(candidates, i).push(one);
      }
    }
    const read: RereadPage[] = [];
    for (const [i, extractor] of extractors.entries()) {
      const scored = { ...document, candidates: at(candidates, i) };
      read.push({ page, document: { ...scored, ...(await extractor.correct(scored, states)) } });
    }
    await turn();
    return read;
  };
}

/** By model, and then by page. */
export async function reread(
  pages: readonly LabelledPage[],
  models: readonly Model[],
  given: GivenEncoder,
): Promise<RereadPage[][]> {
  const [readPage, byPage] = [rereader(models, given), [] as RereadPage[][]];
  for (const page of pages) byPage.push(await readPage(page));
  return models.map((_, i) => byPage.map((read) => at(read, i)));
}
