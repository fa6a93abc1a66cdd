import type { PageFact } from '../../schemas/fact.js';
import type { EntityNode, EvidenceNode, FactNode } from '../../schemas/graph.js';
import { isLocal } from '../facts/identity.js';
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

function named({ subject, value, qualifiers }: StatedFact): Term[] {
  return [{ kind: 'Entity', node: subject }, value, ...qualifiers.map(({ term }) => term)];
}

/** Whether it holds a page's own words, as a local name or a string. */
export function quotes(fact: StatedFact): boolean {
  return named(fact).some(({ kind, node }) =>
    kind === 'Entity' ? isLocal(node.id) : node.type === 'string',
  );
}

/** Each entity and literal once. An entity has the last label that it is given. */
export function termsOf(facts: Iterable<StatedFact>): Term[] {
  const terms = { Entity: new Map<string, Term>(), Literal: new Map<string, Term>() };
  for (const fact of facts) {
    for (const term of named(fact)) {
      const { kind, node } = term;
      if (node.label !== null || !terms[kind].has(node.id)) terms[kind].set(node.id, term);
    }
  }
  return [...terms.Entity.values(), ...terms.Literal.values()];
}
