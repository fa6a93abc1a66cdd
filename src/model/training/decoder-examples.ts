import type { ModelSpec } from '../../../schemas/model.js';
import { hypothesesOf, type Hypothesis } from '../../decoding/hypotheses.js';
import type { DecoderExample } from '../../decoding/learn.js';
import { valuesAgree } from '../../facts/agreement.js';
import { isLocal } from '../../facts/identity.js';
import type { ReadPage } from './held-out.js';
import { hasQualifier, wantedOn } from './labelled-facts.js';
import { UNLABELLED, type Target, type Targets } from './targets.js';

/** A read page's hypotheses, with what its labels say of each. */
export function decoderExample(
  { page, readings }: ReadPage,
  spec: ModelSpec,
  targets: Targets,
): DecoderExample {
  const hypotheses = hypothesesOf(page, readings);
  const signatures = new Map(spec.properties.map((signature) => [signature.id, signature]));
  const targetOf = (hypothesis: Hypothesis): Target => {
    const { owner, property, referent, value } = hypothesis;
    // No statement can confirm a name that has no item, so labels would teach that all such names are wrong.
    if (!page.annotated && value.type === 'entity' && isLocal(value.id)) return UNLABELLED;
    if (!owner) {
      const signature = signatures.get(property);
      return signature ? targets.relation(page, referent, signature) : UNLABELLED;
    }
    const facts = wantedOn(page, owner.property).filter(({ value }) => valuesAgree(value, owner.value));
    return facts.some(({ statedRoles }) => statedRoles.includes(property))
      ? { target: hasQualifier(facts, hypothesis) ? 1 : 0, weight: 1 }
      : UNLABELLED;
  };
  return {
    subject: { id: page.subject, types: page.subjectTypes },
    hypotheses,
    targets: page.labels.length ? hypotheses.map(targetOf) : undefined,
  };
}
