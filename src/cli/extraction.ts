import { isEncoderFolder } from '../../connectors/onnx/folder.js';
import type { ModelFiles } from '../../schemas/model.js';
import { withDecoder } from '../model/registry.js';
import type { FactFinder } from '../pipeline/extract.js';
import { findFacts, type FactPorts } from '../pipeline/find-facts.js';
import { analysePage } from '../pipeline/page-steps.js';
import { pageReader } from '../pipeline/read-page.js';
import { UsageError } from '../ports/errors.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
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

export async function openFactFinder(wiring: Wiring): Promise<{ factsOn: FactFinder; kb: KnowledgeBase }> {
  const { model: folder, property } = wiring.settings;
  if (folder === undefined || !isEncoderFolder(folder)) {
    const { model, ports } = await openExtraction(wiring);
    return {
      factsOn: async (page) => findFacts(await analysePage(page, ports.kb), model, ports),
      kb: ports.kb,
    };
  }
  const { openEncoder } = await import('../../connectors/onnx/encoder.js');
  const { constraints } = await wiring.decoderChoice();
  const kb = await wiring.linkingBase('borrow');
  const read = pageReader(await openEncoder(folder), kb, constraints);
  const isWanted = (fact: { property: string }): boolean =>
    !property?.length || property.includes(fact.property);
  return {
    factsOn: async ({ page, prose }) => (prose ? (await read({ page, prose })).filter(isWanted) : []),
    kb,
  };
}
