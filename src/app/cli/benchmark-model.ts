import type { ModelFiles } from '../../../schemas/model.js';
import type { Document, Parsed } from '../../core/document.js';
import { en } from '../../lang/en/index.js';
import { link } from '../../link/things.js';
import { UsageError } from '../../core/ports/errors.js';
import { EMPTY_KNOWLEDGE_BASE } from '../../core/ports/knowledge-base.js';
import type { Wiring } from '../wiring.js';

/** The starter, or what `--model` names. A benchmark's figures do not depend on what the data folder has learned. */
export function benchmarkModel(wiring: Wiring): ModelFiles {
  const model = wiring.startingModel() ?? wiring.fallbackModel();
  if (!model) throw new UsageError('This benchmark reads with a model: pass --model DIR or starter');
  return model;
}

/** Reads with no knowledge base. */
export function bareReader(wiring: Wiring, model: ModelFiles): (page: Parsed) => Promise<Document> {
  const reader = wiring.tensors();
  return async (page) => link(await reader.read(model, page), EMPTY_KNOWLEDGE_BASE, en);
}
