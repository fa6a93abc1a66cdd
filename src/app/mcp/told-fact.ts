import type { Fact } from '../../../schemas/fact.js';
import type { Value } from '../../../schemas/value.js';
import { shownValue } from '../../graph/browse/shown-facts.js';

const MOST_EVIDENCE = 2;

function toldValue(value: Value): string | { id: string; label: string } {
  const { label } = shownValue(value);
  return value.type === 'entity' ? { id: value.canonical ?? value.id, label } : label;
}

/** A fact in few tokens, with what an agent needs to cite it and to ask on. */
export function toldFact(fact: Fact): object {
  const { id, subject, property, propertyLabel, value, qualifiers, confidence, inferred, verdict, evidence } =
    fact;
  return {
    id,
    subject: toldValue({ type: 'entity', ...subject }),
    property,
    propertyLabel,
    value: toldValue(value),
    qualifiers: qualifiers.map((one) => ({ ...one, value: toldValue(one.value) })),
    confidence,
    inferred,
    verdict,
    evidence: evidence
      .slice(0, MOST_EVIDENCE)
      .map(({ sentences, title, pageId, url }) => ({ sentences, page: title ?? pageId, url })),
  };
}
