import { concatMap, type OperatorFunction } from 'rxjs';
import type { PageWrite } from '../../src/core/ports/graph.js';
import { findFacts } from '../../src/decode/find-facts.js';
import type { ReadPage } from '../../src/graph/page-steps.js';
import type { Mended } from '../../src/graph/review/restate.js';
import { reviewedFacts } from '../../src/graph/review/reviewed-facts.js';
import type { Labelled } from './label.js';
import type { PagePorts } from './ports.js';
import type { WithModel } from './with-model.js';

/** Puts the page's `facts`, with their verdicts, in place of its document, and stamps it with the model's epoch. */
export function decode(
  ports: PagePorts,
): OperatorFunction<ReadPage & WithModel & Labelled & Mended, PageWrite & Labelled & Mended> {
  return concatMap(async ({ page, version, prose, document, model, groups, added }) => {
    const found = model ? await findFacts(document, model.files.spec, ports.kb, model.properties) : [];
    const facts = await reviewedFacts(ports, document, found);
    return { page, version: { ...version, epoch: model?.epoch ?? 0 }, prose, facts, groups, added };
  });
}
