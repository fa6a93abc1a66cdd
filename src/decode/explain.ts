import type { Constraint } from '../../schemas/constraint.js';
import type { Value } from '../../schemas/value.js';
import { constraintName } from './constraints/atom.js';
import { byAtom } from './constraints/violations.js';
import { mainSentence, type Document } from '../core/document.js';
import { logit } from '../core/odds.js';
import { at, groupBy } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import { keyOf, type Claim, type QualifierClaim, type Reading } from './claims.js';
import { confidenceOf } from './confidence.js';
import type { DecodedPage, ClaimOutcome } from './decode-page.js';
import { evidenceOf } from './evidence.js';
import { namedSubject, type DecodedFact } from './facts.js';
import type { Hypothesis } from './hypotheses.js';
import { withOwners } from './taught-graph.js';

/** What the reader gave at least this logit, and the decoder refused, is a near miss. */
const NEAR = logit(0.2);

interface Named {
  property: string;
  propertyLabel: string;
  value: Value;
}

interface NamedTriple extends Named {
  subject: { id: string; label: string };
}

export interface ConstraintAction extends Pick<Constraint, 'source' | 'strength'> {
  name: string;
  /** It kept this claim out, kept its rival out, or was outweighed so that it stands broken. */
  effect: 'excludes' | 'excludes-rival' | 'outweighed';
  rival?: Named;
}

export interface ExplainedClaim extends Named {
  accepted: boolean;
  /** The reader's confidence, and the decoder's. */
  score: number;
  confidence: number;
  constraints: ConstraintAction[];
}

/** A fact or a near miss, with how it came about. */
export interface Explanation extends ExplainedClaim, NamedTriple {
  /** A near miss has none. */
  id?: string;
  /** Each reading's main sentence, then those that the supplementary agent chose for it, or else those that it cites. */
  readings: { score: number; sentences: string[] }[];
  qualifiers: ExplainedClaim[];
  /** What an inferred fact follows from. */
  premises?: (NamedTriple & { confidence: number; sentences: string[] })[];
}

type Verdict = Pick<ExplainedClaim, 'confidence' | 'constraints'>;

const roleKey = ({ property, thing }: QualifierClaim): string => `${property} ${serialOf(thing)}`;
const verdictKey = (claim: Claim, qualifier?: QualifierClaim): string =>
  `${keyOf(claim)} ${qualifier ? roleKey(qualifier) : ''}`;

function verdictsOf({ decisions, labelOf, idOf }: DecodedPage): Map<string, Verdict> {
  return new Map(
    decisions.flatMap(({ sources, accepted, logits, violations }) => {
      const involving = byAtom(violations);
      const actionsOn = (one: Hypothesis): ConstraintAction[] =>
        (involving.get(one) ?? []).flatMap(({ constraint, atoms }): ConstraintAction[] => {
          const other = atoms.find((other) => other !== one);
          const refused = [...new Set(withOwners(atoms))].filter((part) => !accepted.has(part));
          const [only] = refused;
          // With two of its parts refused, or with one that was doubtful anyway, it decided nothing.
          if (refused.length > 1 || (only && !(only.isLikely && (only === one || only === other)))) return [];
          const effect = !only ? 'outweighed' : only === one ? 'excludes' : 'excludes-rival';
          const { source, strength } = constraint;
          const rival = other && {
            property: other.owner ? other.property : idOf(other.property),
            propertyLabel: labelOf(other.property),
            value: other.value,
          };
          return [{ name: constraintName(constraint), source, strength, effect, rival }];
        });
      return [...sources].map(([one, { claim, qualifier }]): [string, Verdict] => [
        verdictKey(claim, qualifier),
        { confidence: confidenceOf(logits?.get(one) ?? one.logit), constraints: actionsOn(one) },
      ]);
    }),
  );
}

/** Each subject's facts, then its near misses. */
export function explain(decoded: DecodedPage, document: Document): Explanation[] {
  const verdicts = verdictsOf(decoded);
  const named = (claim: Claim, qualifier?: QualifierClaim): Named => {
    const { property } = qualifier ?? claim;
    return {
      property: qualifier ? property : decoded.idOf(property),
      propertyLabel: decoded.labelOf(property),
      value: (qualifier?.thing ?? claim.value).value,
    };
  };
  const explained = (accepted: boolean, claim: Claim, qualifier?: QualifierClaim): ExplainedClaim => {
    const score = confidenceOf((qualifier ?? claim).logit);
    const verdict = verdicts.get(verdictKey(claim, qualifier)) ?? { confidence: score, constraints: [] };
    return { ...named(claim, qualifier), accepted, score, ...verdict };
  };
  const cited = (claim: Claim, qualifiers: QualifierClaim[] = []): string[] =>
    evidenceOf(claim, qualifiers, document).sentences;

  const readingsOf = (claim: Claim, term: QualifierClaim[]): Explanation['readings'] => {
    const byMain = groupBy(term, ({ candidate }) => mainSentence(candidate));
    const isShown = ({ candidate, logit }: Reading, i: number): boolean =>
      !i || logit >= 0 || byMain.has(mainSentence(candidate));
    const places = groupBy(claim.readings.filter(isShown), ({ candidate }) => mainSentence(candidate));
    return [...places].map(([main, same]) => {
      const { candidate, logit } = at(same, 0);
      const chosen = candidate.extracted?.sentences.map(
        (number) => at(document.prose.sentences, number).text,
      );
      const sentences =
        chosen ?? cited({ ...claim, candidate, readings: [], premises: undefined }, byMain.get(main));
      return { score: confidenceOf(logit), sentences };
    });
  };

  const explanationOf = ({ claim, statements }: ClaimOutcome, statement?: DecodedFact): Explanation => {
    const own = new Set(statement?.qualifiers.map(roleKey));
    const written = new Set(statements.flatMap(({ qualifiers }) => qualifiers.map(roleKey)));
    const term = claim.qualifiers.filter((one) => own.has(roleKey(one)));
    const missed = statement
      ? claim.qualifiers.filter((one) => one.logit >= NEAR && !written.has(roleKey(one)))
      : [];
    return {
      id: statement?.fact.id,
      subject: namedSubject(claim),
      ...explained(statement !== undefined, claim),
      ...(statement && { confidence: confidenceOf(statement.claim.logit) }),
      readings: readingsOf(claim, term),
      qualifiers: [
        ...term.map((one) => explained(true, claim, one)),
        ...missed.map((one) => explained(false, claim, one)),
      ],
      premises: statement?.claim.premises?.map((premise) => ({
        subject: namedSubject(premise),
        ...named(premise),
        confidence: confidenceOf(premise.logit),
        sentences: cited(premise),
      })),
    };
  };

  const shown = decoded.outcomes.filter(
    ({ claim, fate }) => fate === 'written' || (fate !== 'merged' && claim.logit >= NEAR),
  );
  return [...groupBy(shown, ({ claim }) => claim.subject).values()].flatMap((own) => [
    ...own.flatMap((outcome) => outcome.statements.map((statement) => explanationOf(outcome, statement))),
    ...own.flatMap((outcome) => (outcome.statements.length ? [] : [explanationOf(outcome)])),
  ]);
}
