import type { LabelledPage } from '../../../schemas/groups.js';
import type { ModelFiles } from '../../../schemas/model.js';
import type { Document, Parsed } from '../../core/document.js';
import { mentionFinder } from '../../core/model/files.js';
import { newestPages } from '../../graph/newest-pages.js';
import { groupsOf, readPage } from '../../graph/page-steps.js';
import { en } from '../../lang/en/index.js';
import { link } from '../../link/things.js';
import { UsageError } from '../../core/ports/errors.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../core/ports/knowledge-base.js';
import type { Wiring } from '../wiring.js';
import { readPageFile } from './page-file.js';

/** The starter, or what `--model` names. A benchmark's figures do not depend on what the data folder has learned. */
export function benchmarkModel(wiring: Wiring): ModelFiles {
  const model = wiring.model.starting() ?? wiring.model.fallback();
  if (!model) throw new UsageError('This benchmark reads with a model: pass --model DIR or starter');
  return model;
}

/** Reads with no knowledge base. */
export function bareReader(wiring: Wiring, model: ModelFiles): (page: Parsed) => Promise<Document> {
  const reader = wiring.tensors();
  return async (page) => link(await reader.read(model, page), EMPTY_KNOWLEDGE_BASE, en);
}

/** A file's pages, labelled against the knowledge base, until `most` of them have labels. */
export async function labelledPages(path: string, wiring: Wiring, most = Infinity): Promise<LabelledPage[]> {
  const { logger } = wiring;
  const kb = await wiring.knowledge.forLinking('borrow');
  const [model, reader] = [mentionFinder(benchmarkModel(wiring)), wiring.tensors()];
  const pages: LabelledPage[] = [];
  for await (const page of newestPages(readPageFile(path, {}, { logger, kb: async () => kb }))) {
    const groups = await groupsOf((await readPage(page, model, { reader, kb })).document, kb);
    if (groups?.labels.length && pages.push(groups) >= most) break;
  }
  await reader.close();
  return pages;
}

export function modelWithLayers(wiring: Wiring): ModelFiles {
  const model = benchmarkModel(wiring);
  if (model.spec.sizes.words)
    throw new UsageError(
      `The stream profile needs transformer layers, and a model of the ${model.spec.profile} profile has none`,
    );
  return model;
}
