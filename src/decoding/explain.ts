import type { Constraint } from '../../schemas/constraint.js';
import type { Value } from '../../schemas/value.js';
import { constraintName } from '../constraints/atom.js';
import { valuesAgree } from '../facts/agreement.js';
import { factId } from '../facts/identity.js';
import { labelOf, rounded, type Naming } from '../facts/name-facts.js';
import { at, groupBy } from '../lists.js';
import type { Decoded } from './decode.js';
import type { Hypothesis } from './hypotheses.js';
import { withOwners } from './page-graph.js';

/** What the extractor gave at least this score, and the decoder refused, is a near miss. */
const NEAR = 0.2;

interface Claim {
  property: string;
  propertyLabel: string;
  value: Value;
}

export interface ConstraintAction extends Pick<Constraint, 'source' | 'strength'> {
  name: string;
  /** It kept this claim out, kept its rival out, or was outweighed so that it stands broken. */
  effect: 'excludes' | 'excludes-rival' | 'outweighed';
  rival?: Claim;
}

export interface ExplainedClaim extends Claim {
  accepted: boolean;
  /** The extractor's confidence, and the decoder's. */
  score: number;
  confidence: number;
  constraints: ConstraintAction[];
}

/** A fact or a near miss, with how it came about. */
export interface Explanation extends ExplainedClaim {
  /** A near miss has none. */
  id?: string;
  subject: { id: string; label: string };
  /** Each reading's main sentence, then those that the supplementary agent chose for it. */
  readings: { score: number; sentences: string[] }[];
  qualifiers: ExplainedClaim[];
}

/** The facts of one subject, then its near misses. */
export function explain(decoded: Decoded & Naming): Explanation[] {
  const { subject, page, verdicts, assemblies } = decoded;
  const isOn = (one: Hypothesis): boolean => verdicts.get(one)?.accepted ?? false;
  const claimOf = ({ property, value }: Hypothesis): Claim => ({
    property,
    propertyLabel: labelOf(property, decoded),
    value,
  });
  const involving = groupBy(
    decoded.violations.flatMap((violation) => violation.atoms.map((atom) => ({ ...violation, atom }))),
    ({ atom }) => atom,
  );

  const actionsOn = (one: Hypothesis): ConstraintAction[] =>
    (involving.get(one) ?? []).flatMap(({ constraint, atoms }): ConstraintAction[] => {
      const rival = atoms.find((other) => other !== one);
      const refused = [...new Set(withOwners(atoms))].filter((other) => !isOn(other));
      const [only] = refused;
      // With two of its parts refused, or with one that was doubtful anyway, it decided nothing.
      if (refused.length > 1 || (only && !(only.isLikely && (only === one || only === rival)))) return [];
      const effect = !only ? 'outweighed' : only === one ? 'excludes' : 'excludes-rival';
      const { source, strength } = constraint;
      return [{ name: constraintName(constraint), source, strength, effect, rival: rival && claimOf(rival) }];
    });
  const explained = (one: Hypothesis, accepted: boolean): ExplainedClaim => ({
    ...claimOf(one),
    accepted,
    score: rounded(one.score),
    confidence: rounded(verdicts.get(one)?.confidence ?? 0),
    constraints: actionsOn(one),
  });

  const nearMisses = groupBy(
    [...verdicts.keys()].filter((one) => !isOn(one) && one.score >= NEAR),
    ({ owner }) => owner,
  );
  const explanationOf = (triple: Hypothesis, qualifiers?: Hypothesis[]): Explanation => {
    // A fact may be merged from several triples, such as a year and a day in it.
    const parts = [...verdicts.keys()].filter(
      (one) =>
        one === triple ||
        (qualifiers &&
          isOn(one) &&
          !one.owner &&
          one.property === triple.property &&
          valuesAgree(one.value, triple.value)),
    );
    const places = [...parts, ...(qualifiers ?? [])].flatMap(({ places }) => places);
    return {
      id: qualifiers && factId(subject.id, triple.property, triple.value, qualifiers),
      subject: { id: subject.id, label: subject.label },
      ...explained(triple, qualifiers !== undefined),
      readings: [...new Set(places.map(({ reading }) => reading))].map(({ confidence, selected }) => ({
        score: rounded(confidence),
        sentences: selected.map((i) => at(page.sentences, i).text),
      })),
      qualifiers: [
        ...(qualifiers ?? []).map((one) => explained(one, true)),
        ...(qualifiers ? parts.flatMap((part) => nearMisses.get(part) ?? []) : []).map((one) =>
          explained(one, false),
        ),
      ],
    };
  };
  return [
    ...assemblies.map(({ triple, qualifiers }) => explanationOf(triple, qualifiers)),
    ...(nearMisses.get(undefined) ?? []).map((triple) => explanationOf(triple)),
  ];
}
