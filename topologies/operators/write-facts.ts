import { concatMap, type OperatorFunction } from 'rxjs';
import type { ModelRegistry } from '../../src/model/registry.js';
import { findFacts, type FactPorts } from '../../src/pipeline/find-facts.js';
import { pageFactsMessage, type AnalysedPage } from '../../src/pipeline/page-steps.js';
import type { Graph, PageWrite } from '../../src/ports/graph.js';
import { applyLateVerdicts, type ReviewPorts } from '../../src/review/review.js';
import { reviewedFacts } from '../../src/review/reviewed-facts.js';
import type { StreamEvent } from '../events.js';

export interface ExtractionPorts extends FactPorts, ReviewPorts {
  graph: Graph;
  models: ModelRegistry;
}

/** Reads each page with the model that serves when its turn comes, so models swap between pages. */
export function extractFacts(ports: ExtractionPorts): OperatorFunction<AnalysedPage, PageWrite> {
  return concatMap(async (analysed) => {
    const model = await ports.models.serving();
    const facts = await reviewedFacts(
      ports,
      analysed,
      model ? await findFacts(analysed, model.files, ports) : [],
    );
    const { page, version, prose } = analysed;
    return { page, version: { ...version, epoch: model?.epoch ?? 0 }, prose, facts };
  });
}

/** The topic comes first: once the graph has a refreshed page, nothing would ever send it again. */
export function writeFacts(
  ports: ExtractionPorts,
  type: 'built' | 'refreshed',
): OperatorFunction<PageWrite, StreamEvent> {
  return concatMap(async (write) => {
    await ports.log.append('page-facts', [pageFactsMessage(write)]);
    const { added, retracted } = await ports.graph.writePage(write);
    await applyLateVerdicts(ports, write.facts);
    return { type, added: added.length, retracted: retracted.length };
  });
}
