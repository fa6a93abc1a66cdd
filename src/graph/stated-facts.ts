import type { PageFact } from '../../schemas/fact.js';
import type { EntityNode, EvidenceNode, FactNode } from '../../schemas/graph.js';
import { digest, isLocal } from '../core/identity.js';
import { same } from './changes.js';
import { dateBounds, hasEnded } from './date-bounds.js';
import { storableText } from './storable.js';
import { entityNode, termOf, type Term } from './terms.js';

export interface StatedEvidence extends Pick<
  EvidenceNode,
  'factId' | 'sentences' | 'marks' | 'confidence' | 'inferred' | 'violations'
> {
  /** Stands for the page, the fact and the sentences. */
  key: string;
}

/** A fact as one page states it, in the graph's terms. What its node lacks depends on other pages too. */
export interface StatedFact {
  node: Omit<FactNode, 'status' | 'confidence' | 'inferred' | 'violations' | 'writtenOn'>;
  subject: EntityNode;
  value: Term;
  qualifiers: { property: string; label: string; term: Term }[];
  evidence: StatedEvidence[];
  /** What it was made from, unless the page lists the fact twice. */
  source: PageFact | undefined;
}

function statedFact(pageId: string, source: PageFact): StatedFact {
  const { id, property, qualifiers, wikidata, verdict = null, inferred = false, violations } = source;
  const label = storableText(source.propertyLabel);
  const ended = hasEnded(source);
  return {
    node: { id, property, label, wikidata, verdict, overturnedAt: null, ended, ...dateBounds(qualifiers) },
    subject: entityNode(source.subject),
    value: termOf(source.value),
    qualifiers: qualifiers.map((qualifier) => ({
      property: qualifier.property,
      label: storableText(qualifier.propertyLabel),
      term: termOf(qualifier.value),
    })),
    evidence: source.evidence.map(({ sentences: given, marks = [], confidence }) => {
      const sentences = given.map(storableText);
      const key = digest(JSON.stringify([pageId, id, sentences]));
      return { key, factId: id, sentences, marks: JSON.stringify(marks), confidence, inferred, violations };
    }),
    source,
  };
}

/**
 * By id. A fact that is listed twice keeps the evidence of both. An edit changes few facts, so the others are taken
 * from what the page stated `earlier`.
 */
export function statedFacts(
  pageId: string,
  facts: PageFact[],
  earlier: Map<string, StatedFact>,
): Map<string, StatedFact> {
  const stated = new Map<string, StatedFact>();
  for (const source of facts) {
    const [known, twin] = [earlier.get(source.id), stated.get(source.id)];
    const fact = known && same(known.source, source) ? known : statedFact(pageId, source);
    stated.set(
      source.id,
      twin ? { ...fact, evidence: [...twin.evidence, ...fact.evidence], source: undefined } : fact,
    );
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
export function termsOf(facts: StatedFact[]): Term[] {
  const terms = { Entity: new Map<string, Term>(), Literal: new Map<string, Term>() };
  const lastOfEach = [...new Set(facts.toReversed())].reverse();
  for (const fact of lastOfEach) {
    for (const term of named(fact)) {
      const { kind, node } = term;
      if (node.label !== null || !terms[kind].has(node.id)) terms[kind].set(node.id, term);
    }
  }
  return [...terms.Entity.values(), ...terms.Literal.values()];
}
