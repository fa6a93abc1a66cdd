import type { PageFact } from '../../schemas/fact.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Qualifier } from '../../schemas/value.js';
import { constraintName, type Atom, type Rules } from './constraints/atom.js';
import { violationsOf } from './constraints/violations.js';
import type { Document } from '../core/document.js';
import { wikidataStatus } from '../core/agreement.js';
import { factId, qualifierKey } from '../core/identity.js';
import { END_TIME, UNKNOWN_END } from '../core/time.js';
import { compareText } from '../core/version.js';
import { at, groupBy } from '../core/lists.js';
import { isSaidToHaveEnded, type Claim, type QualifierClaim } from './claims.js';
import { evidenceOf } from './evidence.js';
import { atomOf, subjectOf } from './hypotheses.js';
import { distinct, termsOf } from './terms.js';

/** A fact, and the claims that it was built from. */
export interface DecodedFact {
  fact: PageFact;
  claim: Claim;
  qualifiers: QualifierClaim[];
}

export interface FactContext {
  document: Document;
  spec: ModelSpec;
  rules: Rules;
  labelOf: (property: string) => string;
}

/** Wikidata holds an ordinal or a ticker as a string. */
export function qualifierOf(
  { property, thing: { value }, mention }: QualifierClaim,
  spec: ModelSpec,
): Qualifier {
  if (!spec.roles.some(({ id, isString }) => id === property && isString)) return { property, value };
  return {
    property,
    value: {
      type: 'string',
      value: value.type === 'quantity' ? value.amount.replace('+', '') : mention.text,
    },
  };
}

export function namedSubject({ subject }: Claim): PageFact['subject'] {
  const { id } = subjectOf(subject);
  return { id, label: (subject.value.type === 'entity' && subject.value.label) || id };
}

function factOf(
  claim: Claim,
  term: QualifierClaim[],
  hasEnded: boolean,
  { document, spec, rules, labelOf }: FactContext,
): PageFact {
  const [subject, { property }, { value, hedge }] = [namedSubject(claim), claim, claim.value];
  const qualifiers = [...term.map((one) => qualifierOf(one, spec)), ...(hedge ? [hedge] : [])];
  if (hasEnded) qualifiers.push(UNKNOWN_END);
  qualifiers.sort((a, b) => compareText(qualifierKey(a), qualifierKey(b)));
  const isSingle = rules.constraints.get(property)?.some(({ type }) => type === 'single-value') ?? false;
  return {
    id: factId(subject.id, property, value, qualifiers),
    subject,
    property,
    propertyLabel: labelOf(property),
    value,
    qualifiers: qualifiers.map((qualifier) => ({ ...qualifier, propertyLabel: labelOf(qualifier.property) })),
    wikidata: wikidataStatus({ property, value, qualifiers }, claim.subject.item?.statements, isSingle),
    ...(claim.premises && { inferred: true }),
    violations: [],
    evidence: [evidenceOf(claim, term, document)],
  };
}

/** Checks the facts as they are written, since it is only there that qualifiers are sorted into terms. */
function markViolations(statements: readonly DecodedFact[], rules: Rules): void {
  const atoms = statements.flatMap(({ fact, claim, qualifiers }): (Atom & { fact: PageFact })[] => {
    const written = { fact, isLikely: true, window: 0 };
    const owner = { ...atomOf(claim), ...written };
    return [owner, ...qualifiers.map((qualifier) => ({ ...atomOf(claim, qualifier), ...written, owner }))];
  });
  const subject = subjectOf(at(statements, 0).claim.subject);
  for (const violation of violationsOf({ subject, atoms }, rules))
    for (const { fact } of violation.atoms)
      fact.violations = [...new Set([...fact.violations, constraintName(violation.constraint)])].sort();
}

/** Builds the facts of some accepted claims, which hold their accepted qualifiers only. */
export function statementsOf(accepted: readonly Claim[], setting: FactContext): DecodedFact[] {
  return [...groupBy(accepted, ({ subject }) => subject)].flatMap(([subject, own]) => {
    if (subject.value.type !== 'entity') return [];
    const statements = [...groupBy(own, ({ property }) => property).values()]
      .flatMap((same) => distinct(same, ({ value }) => value))
      .flatMap((claim) => {
        const terms = termsOf(claim.qualifiers);
        const hasEnded =
          isSaidToHaveEnded(claim) && !terms.flat().some(({ property }) => property === END_TIME);
        return terms.map((qualifiers) => ({
          fact: factOf(claim, qualifiers, hasEnded, setting),
          claim,
          qualifiers,
        }));
      });
    markViolations(statements, setting.rules);
    return statements;
  });
}
