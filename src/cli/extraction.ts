import type { Fact } from '../../schemas/fact.js';
import { ModelRegistry } from '../model/registry.js';
import { extractPages } from '../pipeline/extract.js';
import type { ParsedPage } from '../pipeline/page-steps.js';
import { UsageError } from '../ports/errors.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import type { Wiring } from './wiring.js';

/** Extracts with the model that the settings name, or else with the one that serves. */
export async function extractWith(
  wiring: Wiring,
  pagesOf: (kb: KnowledgeBase) => AsyncIterable<ParsedPage>,
): Promise<Fact[]> {
  const model =
    wiring.startingModel() ??
    (wiring.hasLog ? await new ModelRegistry(await wiring.log()).serving() : undefined)?.files;
  if (!model)
    throw new UsageError(
      'Extracting needs a model: pass --model DIR, or the --data folder of a run that trained one',
    );
  const kb = await wiring.linkingBase('borrow');
  return extractPages(pagesOf(kb), model, {
    kb,
    reader: wiring.tensors(),
    properties: wiring.settings.property,
  });
}
