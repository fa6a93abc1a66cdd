import type { Constraint } from '../../schemas/constraint.js';
import type { PageFact } from '../../schemas/fact.js';
import type { ReaderSpec } from '../../schemas/reader.js';
import type { Qualifier } from '../../schemas/value.js';
import { constraintsOf } from '../constraints/rules.js';
import type { Document } from '../core/document.js';
import { wikidataStatus } from '../facts/agreement.js';
import { factId, qualifierKey } from '../facts/identity.js';
import { compareText } from '../facts/version.js';
import { groupBy } from '../lists.js';
import { serialOf } from '../memo.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import { withChains } from './chains.js';
import { claimsOf, type QualifierClaim } from './claims.js';
import { evidenceOf } from './evidence.js';
import { decideGreedily, type Accepted } from './greedy.js';
import { withInverses } from './inverses.js';
import { distinct, termsOf } from './terms.js';

/** The names of qualifiers that are read with a date, and so are not in the spec. */
const HEDGES = { P1319: 'earliest date', P1326: 'latest date', P1480: 'sourcing circumstances' };

/** Wikidata holds an ordinal or a ticker as a string. */
function qualifierOf({ property, thing: { value }, mention }: QualifierClaim, spec: ReaderSpec): Qualifier {
  if (!spec.qualifiers.some(({ id, isString }) => id === property && isString)) return { property, value };
  return {
    property,
    value: {
      type: 'string',
      value: value.type === 'quantity' ? value.amount.replace('+', '') : mention.text,
    },
  };
}

/** Decides a document's claims, and builds its facts from them, in the order of their ids. */
export async function decode(
  document: Document,
  spec: ReaderSpec,
  own: Constraint[],
  kb: KnowledgeBase,
): Promise<PageFact[]> {
  const claims = withInverses(claimsOf(document, spec), spec);
  if (!claims.length) return [];
  const described = [...spec.properties, ...spec.qualifiers];
  const known = await kb.entities([...described.map(({ id }) => id), ...Object.keys(HEDGES)]);
  const labels = new Map([
    ...Object.entries(HEDGES),
    ...described.map(({ id, label }) => [id, label] as const),
  ]);
  const labelOf = (property: string): string =>
    known.get(property)?.label ?? labels.get(property) ?? property;
  const constraints = constraintsOf({ properties: spec.properties, decoder: { constraints: own } }, known);

  const decided: Accepted[] = withChains(await decideGreedily(claims, constraints, kb));
  const bySlot = groupBy(decided, ({ subject, property }) => `${serialOf(subject)} ${property}`);
  const accepted = [...bySlot.values()].flatMap((same) => distinct(same, ({ value }) => value));

  const facts = accepted.flatMap((claim) => {
    const {
      subject: { value: subject, item },
      property,
      value: { value, hedge },
      violations = [],
    } = claim;
    if (subject.type !== 'entity') return [];
    const isSingle = constraints.some((one) => one.type === 'single-value' && one.property === property);
    return termsOf(claim.qualifiers).map((term): PageFact => {
      const qualifiers = [...term.map((one) => qualifierOf(one, spec)), ...(hedge ? [hedge] : [])];
      qualifiers.sort((a, b) => compareText(qualifierKey(a), qualifierKey(b)));
      return {
        id: factId(subject.id, property, value, qualifiers),
        subject: { id: subject.id, label: subject.label ?? subject.id },
        property,
        propertyLabel: labelOf(property),
        value,
        qualifiers: qualifiers.map((qualifier) => ({
          ...qualifier,
          propertyLabel: labelOf(qualifier.property),
        })),
        wikidata: wikidataStatus({ property, value, qualifiers }, item?.statements, isSingle),
        ...(claim.premises && { inferred: true }),
        violations,
        evidence: [evidenceOf(claim, term, document)],
      };
    });
  });
  return facts.sort((a, b) => compareText(a.id, b.id));
}
