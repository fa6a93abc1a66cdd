import type { PageFact } from '../../schemas/fact.js';
import type { ModelSpec } from '../../schemas/model.js';
import type { Constraints } from './constraints/atom.js';
import { constraintsOf, rulesFor } from './constraints/rules.js';
import { violationsOf } from './constraints/violations.js';
import type { Document } from '../core/document.js';
import { compareText } from '../core/version.js';
import { groupBy } from '../core/lists.js';
import type { KnowledgeBase } from '../core/ports/knowledge-base.js';
import { isWritten, lookUpProperties, relationIdOf } from '../core/relations.js';
import { withChains } from './chains.js';
import { claimsOf, keyOf, type Claim } from './claims.js';
import { decide, type Assignment } from './decide.js';
import { withDistantQualifiers } from './distant-qualifiers.js';
import { statementsOf, type DecodedFact } from './facts.js';
import { decideGreedily } from './greedy.js';
import { atomOf, hypothesesOf, subjectOf, type Hypotheses } from './hypotheses.js';
import { withInverses } from './inverses.js';
import { withoutLifespans } from './lifespans.js';
import { withMemberships } from './memberships.js';
import { decideSubjects } from './mirrors.js';
import { atOnePlace } from './one-place.js';
import { asDeclared, ownLabelOf, withOwnId } from './own-relations.js';
import { withRivals } from './rivals.js';
import { withSuccessions } from './successions.js';

/** The names of qualifiers that are read with a date, and so are not in the spec. */
export const HEDGES = { P1319: 'earliest date', P1326: 'latest date', P1480: 'sourcing circumstances' };

/**
 * A claim is `doubted` at less than even odds, `excluded` where the decoder refused it all the same, and `merged` where
 * another date is written that agrees with it.
 */
export type Fate = 'doubted' | 'excluded' | 'merged' | 'written';

export interface ClaimOutcome {
  /** As it was read, or else as it was inferred. */
  claim: Claim;
  fate: Fate;
  statements: DecodedFact[];
}

export interface DecodedPage {
  /** In the order of their ids. */
  facts: PageFact[];
  outcomes: ClaimOutcome[];
  /** Each subject's hypotheses, and how they were decided. */
  decisions: (Hypotheses & Assignment)[];
  labelOf: (property: string) => string;
  /** What a claim's property is called in facts. */
  idOf: (property: string) => string;
}

/** All that a page may state. */
export function pageClaims(document: Document, spec: ModelSpec): Claim[] {
  const weighed = atOnePlace(withRivals(withoutLifespans(claimsOf(document, spec), document), spec));
  return withSuccessions(withDistantQualifiers(withInverses(weighed, document, spec), document, spec));
}

/** The accepted claims with their accepted qualifiers, and the decoder's logits. */
function acceptedIn({ atoms, sources, accepted, logits }: Hypotheses & Assignment): Claim[] {
  const byOwner = groupBy(
    atoms.filter((one) => accepted.has(one)),
    ({ owner }) => owner,
  );
  return (byOwner.get(undefined) ?? []).map((triple) => ({
    ...sources.get(triple)!.claim,
    logit: logits?.get(triple) ?? triple.logit,
    qualifiers: (byOwner.get(triple) ?? []).map((one) => ({
      ...sources.get(one)!.qualifier!,
      logit: logits?.get(one) ?? one.logit,
    })),
  }));
}

/** What was only inferred must heed the constraints too, and yields to what was read. */
async function lawful(
  claims: readonly Claim[],
  constraints: Constraints,
  kb: KnowledgeBase,
): Promise<Claim[]> {
  const isRead = ({ readings, property }: Claim): boolean =>
    readings.some(({ candidate }) => candidate.property === property);
  const portraits = [...groupBy(claims, ({ subject }) => subject)]
    .filter(([, own]) => !own.every(isRead))
    .map(([subject, own]) => ({
      subject: subjectOf(subject),
      atoms: own.map((claim) => ({ ...atomOf(claim), claim })),
    }));
  const rules = await rulesFor(portraits, constraints, kb);
  const refused = new Set(
    portraits.flatMap((portrait) => {
      const inferred = portrait.atoms.filter(({ claim }) => !isRead(claim)).sort((a, b) => b.logit - a.logit);
      const accepted = decideGreedily(
        inferred,
        violationsOf(portrait, rules),
        portrait.atoms.filter(({ claim }) => isRead(claim)),
      );
      return inferred.flatMap((one) => (accepted.has(one) ? [] : [one.claim]));
    }),
  );
  return claims.filter((claim) => !refused.has(claim));
}

/** Decides a document's claims by the model's decoder, and builds its facts from them. */
export async function decodePage(
  document: Document,
  learned: ModelSpec,
  kb: KnowledgeBase,
): Promise<DecodedPage> {
  const spec = asDeclared(learned, kb);
  const claims = pageClaims(document, spec);
  const subjects = hypothesesOf(claims, document.prose);
  const used = new Set(subjects.flatMap(({ atoms }) => atoms.map(({ property }) => property)));
  const known = await lookUpProperties(kb, used.size ? [...used, ...Object.keys(HEDGES)] : []);
  const labels = new Map([
    ...Object.entries(HEDGES),
    ...[...spec.properties, ...spec.roles].map(({ id, label }) => [id, label] as const),
  ]);
  const labelOf = (property: string): string =>
    ownLabelOf(kb, property) ?? known.get(property)?.label ?? labels.get(property) ?? property;
  const rules = await rulesFor(subjects, constraintsOf(spec, known), kb);

  const decisions = decideSubjects(subjects, (own) => decide(own, rules, spec.decoder));
  const chained = withMemberships(withChains(decisions.flatMap(acceptedIn)), spec);
  const accepted =
    spec.decoder.method === 'independent' ? chained : await lawful(chained, rules.constraints, kb);
  const statements = statementsOf(accepted, { document, spec, rules, labelOf })
    .filter(({ claim }) => isWritten(kb, claim.property))
    .map((one) => ({ ...one, fact: withOwnId(one.fact, kb) }));

  const [taken, written] = [new Set(accepted.map(keyOf)), groupBy(statements, ({ claim }) => keyOf(claim))];
  const all = new Map(claims.map((claim) => [keyOf(claim), claim]));
  for (const claim of accepted) if (!all.has(keyOf(claim))) all.set(keyOf(claim), claim);
  const wanted = [...all].filter(([, { property }]) => isWritten(kb, property));
  const outcomes = wanted.map(([key, claim]): ClaimOutcome => {
    const fate = written.has(key)
      ? 'written'
      : taken.has(key)
        ? 'merged'
        : claim.logit >= 0
          ? 'excluded'
          : 'doubted';
    return { claim, fate, statements: written.get(key) ?? [] };
  });
  const facts = statements.map(({ fact }) => fact).sort((a, b) => compareText(a.id, b.id));
  return { facts, outcomes, decisions, labelOf, idOf: (property) => relationIdOf(kb, property) };
}
