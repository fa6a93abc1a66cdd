import type { Entity } from '../../schemas/entity.js';
import type { PageFact } from '../../schemas/fact.js';
import type { PageCandidates } from '../../schemas/groups.js';
import type { Signature } from '../../schemas/model.js';
import type { NamedEntity } from '../linking/linked-page.js';
import { at } from '../lists.js';
import { wikidataStatus } from './agreement.js';
import type { Finding } from './decode.js';
import { factId, qualifierKey } from './identity.js';
import { compareText } from './version.js';

export interface Naming {
  subject: NamedEntity;
  page: PageCandidates;
  signatures: readonly Signature[];
  /** The subject's item, if it has one, and the properties. */
  entities: Map<string, Entity>;
}

/** Gives findings their ids, labels and sentences, and says how each stands to Wikidata. In id order. */
export function nameFacts(
  findings: readonly Finding[],
  { subject, page, signatures, entities }: Naming,
): PageFact[] {
  const labelOf = (property: string): string => entities.get(property)?.label ?? property;
  const facts = findings.map(({ property, value, qualifiers, evidence }): PageFact => {
    const singleValued = signatures.some((signature) => signature.id === property && signature.singleValued);
    return {
      id: factId(subject.id, property, value, qualifiers),
      subject: { id: subject.id, label: subject.label },
      property,
      propertyLabel: labelOf(property),
      value,
      qualifiers: qualifiers
        .toSorted((a, b) => compareText(qualifierKey(a), qualifierKey(b)))
        .map((qualifier) => ({ ...qualifier, propertyLabel: labelOf(qualifier.property) })),
      wikidata: wikidataStatus(
        { property, value, qualifiers },
        entities.get(subject.id)?.statements,
        singleValued,
      ),
      evidence: evidence.map(({ sentences, confidence }) => ({
        sentences: sentences.map((i) => at(page.sentences, i).text),
        confidence: Math.round(confidence * 1000) / 1000,
      })),
    };
  });
  return facts.sort((a, b) => compareText(a.id, b.id));
}
