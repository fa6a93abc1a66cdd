import type { ModelFiles } from '../../schemas/model.js';
import { withDecoder } from '../train/models/registry.js';
import type { FactFinder } from './extract.js';
import { findFacts } from '../decode/find-facts.js';
import { readPage, type ReaderPorts } from '../graph/page-steps.js';
import { UsageError } from '../core/ports/errors.js';
import type { Wiring } from './wiring.js';

export interface Extraction extends ReaderPorts {
  model: ModelFiles;
  /** If given, the facts of other properties are left out. */
  properties?: readonly string[];
}

export async function openExtraction(wiring: Wiring): Promise<Extraction> {
  const choice = await wiring.decoderChoice();
  const model = await wiring.chosenModel();
  if (!model)
    throw new UsageError(
      'Extracting needs a model: pass --model DIR or starter, or the --data folder of a run that trained one',
    );
  const { property } = wiring.settings;
  return {
    model: withDecoder(model, choice),
    kb: await wiring.linkingBase('borrow'),
    reader: wiring.tensors(),
    properties: property?.length ? property : undefined,
  };
}

export function factFinder(extraction: Extraction): FactFinder {
  const { model, kb, properties } = extraction;
  return async (page) =>
    findFacts((await readPage(page, model, extraction)).document, model.spec, kb, properties);
}
