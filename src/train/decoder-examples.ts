import type { ModelSpec } from '../../schemas/model.js';
import { pageClaims } from '../decode/decode-page.js';
import { hypothesesOf } from '../decode/hypotheses.js';
import type { DecoderExample } from '../decode/learn.js';
import { LabelledFacts } from './labelled-facts.js';
import type { RereadPage } from './reread.js';
import type { Targets } from './targets.js';

/** Those of a page's subjects that have a hypothesis for weights to move, with what the labels say of each. */
export function decoderExamples(read: RereadPage, spec: ModelSpec, targets: Targets): DecoderExample[] {
  const labels = new LabelledFacts(read, spec, targets);
  return hypothesesOf(pageClaims(read.document, spec))
    .filter(({ atoms }) => atoms.some(({ traits }) => traits))
    .map(({ subject, atoms, sources }) => {
      // In place, since a qualifier points to its triple.
      for (const [one, { claim, qualifier }] of sources)
        Object.assign(one, { label: labels.judge(claim, qualifier) });
      return { subject, atoms };
    });
}
