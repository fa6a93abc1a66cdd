import type { Constraint } from '../../schemas/constraint.js';
import type { Entity } from '../../schemas/entity.js';
import type { Mark, PageFact } from '../../schemas/fact.js';
import type { PageCandidates } from '../../schemas/groups.js';
import type { Finding } from '../decoding/decode.js';
import { SUBJECT } from '../labeling/candidates.js';
import type { NamedEntity } from '../linking/linked-page.js';
import { at } from '../lists.js';
import { valuesAgree, wikidataStatus } from './agreement.js';
import { factId, qualifierKey } from './identity.js';
import { compareText } from './version.js';

export interface Naming {
  subject: NamedEntity;
  page: PageCandidates;
  constraints: readonly Constraint[];
  /** The subject's item, if it has one, and the properties. */
  entities: Pick<Map<string, Entity>, 'get'>;
  /** The model's own, for properties that the knowledge base lacks. */
  labels?: Record<string, string>;
}

export function labelOf(property: string, { entities, labels }: Naming): string {
  return entities.get(property)?.label ?? labels?.[property] ?? property;
}

export function rounded(confidence: number): number {
  return Math.round(confidence * 1000) / 1000;
}

function marksOf(page: PageCandidates, { value, qualifiers }: Finding, sentences: readonly number[]): Mark[] {
  const roles = [{ property: 'value', value }, ...qualifiers];
  return sentences.flatMap((number, sentence) =>
    at(page.sentences, number).mentions.flatMap(({ start, end, referent }) => {
      const said = at(page.referents, referent).value;
      const role =
        referent === SUBJECT ? 'subject' : roles.find((one) => valuesAgree(one.value, said))?.property;
      return role ? [{ sentence, start, end, role }] : [];
    }),
  );
}

/** Gives findings their ids, labels and sentences, and says how each stands to Wikidata. In id order. */
export function nameFacts(findings: readonly Finding[], naming: Naming): PageFact[] {
  const { subject, page, constraints, entities } = naming;
  const facts = findings.map((finding): PageFact => {
    const { property, value, qualifiers, violations, evidence } = finding;
    const singleValued = constraints.some((one) => one.type === 'single-value' && one.property === property);
    return {
      id: factId(subject.id, property, value, qualifiers),
      subject: { id: subject.id, label: subject.label },
      property,
      propertyLabel: labelOf(property, naming),
      value,
      qualifiers: qualifiers
        .toSorted((a, b) => compareText(qualifierKey(a), qualifierKey(b)))
        .map((qualifier) => ({ ...qualifier, propertyLabel: labelOf(qualifier.property, naming) })),
      wikidata: wikidataStatus(
        { property, value, qualifiers },
        entities.get(subject.id)?.statements,
        singleValued,
      ),
      violations,
      evidence: evidence.map(({ sentences, confidence }) => ({
        sentences: sentences.map((i) => at(page.sentences, i).text),
        confidence: rounded(confidence),
        marks: marksOf(page, finding, sentences),
      })),
    };
  });
  return facts.sort((a, b) => compareText(a.id, b.id));
}
