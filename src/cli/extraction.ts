import type { ModelFiles } from '../../schemas/model.js';
import { withDecoder } from '../model/registry.js';
import type { FactPorts } from '../pipeline/find-facts.js';
import { UsageError } from '../ports/errors.js';
import type { Wiring } from './wiring.js';

export async function openExtraction(wiring: Wiring): Promise<{ model: ModelFiles; ports: FactPorts }> {
  const choice = await wiring.decoderChoice();
  const model = await wiring.chosenModel();
  if (!model)
    throw new UsageError(
      'Extracting needs a model: pass --model DIR or starter, or the --data folder of a run that trained one',
    );
  const kb = await wiring.linkingBase('borrow');
  const { property } = wiring.settings;
  return {
    model: withDecoder(model, choice),
    ports: { kb, reader: wiring.tensors(), properties: property?.length ? property : undefined },
  };
}
