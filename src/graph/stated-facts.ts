import type { PageFact } from '../../schemas/fact.js';
import type { EntityNode, EvidenceNode, FactNode } from '../../schemas/graph.js';
import { dateBounds } from './date-bounds.js';
import { storableText } from './storable.js';
import { entityNode, termOf, type Term } from './terms.js';

/** A fact as one page states it, in the graph's terms. Its status, confidence and violations depend on other pages too. */
export interface StatedFact {
  node: Omit<FactNode, 'status' | 'confidence' | 'violations'>;
  subject: EntityNode;
  value: Term;
  qualifiers: { property: string; label: string; term: Term }[];
  evidence: Pick<EvidenceNode, 'sentences' | 'marks' | 'confidence' | 'violations'>[];
}

/** By id. A fact that is listed twice keeps the evidence of both. */
export function statedFacts(facts: PageFact[]): Map<string, StatedFact> {
  const stated = new Map<string, StatedFact>();
  for (const {
    id,
    subject,
    property,
    propertyLabel,
    value,
    qualifiers,
    wikidata,
    verdict = null,
    violations,
    evidence,
  } of facts) {
    stated.set(id, {
      node: {
        id,
        property,
        label: storableText(propertyLabel),
        wikidata,
        verdict,
        ...dateBounds(qualifiers),
      },
      subject: entityNode(subject),
      value: termOf(value),
      qualifiers: qualifiers.map((qualifier) => ({
        property: qualifier.property,
        label: storableText(qualifier.propertyLabel),
        term: termOf(qualifier.value),
      })),
      evidence: [
        ...(stated.get(id)?.evidence ?? []),
        ...evidence.map(({ sentences, marks = [], confidence }) => ({
          sentences: sentences.map(storableText),
          marks: JSON.stringify(marks),
          confidence,
          violations,
        })),
      ],
    });
  }
  return stated;
}

/** Each entity and literal once. An entity that is named both with a label and without keeps the label. */
export function termsOf(facts: Iterable<StatedFact>): Term[] {
  const terms = new Map<string, Term>();
  for (const { subject, value, qualifiers } of facts) {
    const named: Term[] = [{ kind: 'Entity', node: subject }, value, ...qualifiers.map(({ term }) => term)];
    for (const term of named) {
      const key = `${term.kind} ${term.node.id}`;
      if (!terms.has(key) || term.node.label !== null) terms.set(key, term);
    }
  }
  return [...terms.values()];
}
