import type { Decoder } from '../../schemas/decoder.js';
import type { SubjectAtoms, Rules, Violation } from './constraints/atom.js';
import { violationsOf } from './constraints/violations.js';
import { at } from '../core/lists.js';
import { calibrated } from './confidence.js';
import { decideGreedily } from './greedy.js';
import type { Hypothesis } from './hypotheses.js';
import { assignJointly, FeatureIndex, margins, taughtGraph } from './taught-graph.js';

/** What a decoder made of one subject's hypotheses. */
export interface Assignment {
  accepted: ReadonlySet<Hypothesis>;
  /** The logits that learned weights gave in place of the reader's. */
  logits?: ReadonlyMap<Hypothesis, number>;
  /** What it weighed: all that the hypotheses could break. */
  violations: Violation<Hypothesis>[];
}

type Method = (violations: Violation<Hypothesis>[]) => Omit<Assignment, 'violations'>;

/** A likely qualifier excuses some violations. Where others were accepted after all, the subject is decided again by those. */
function settled(portrait: SubjectAtoms<Hypothesis>, rules: Rules, method: Method): Assignment {
  const under = (violations: Violation<Hypothesis>[]): Assignment => ({ ...method(violations), violations });
  const first = under(violationsOf(portrait, rules));
  const holds = (one: Hypothesis): boolean =>
    one.owner && first.accepted.has(one.owner) ? first.accepted.has(one) : one.isLikely;
  return portrait.atoms.every((one) => holds(one) === one.isLikely)
    ? first
    : under(violationsOf(portrait, rules, holds));
}

function jointly(
  hypotheses: readonly Hypothesis[],
  greedy: ReadonlySet<Hypothesis>,
  learned: NonNullable<Decoder['learned']>,
): Method {
  return (violations) => {
    const index = new FeatureIndex();
    const { graph, variables } = taughtGraph(hypotheses, violations, greedy, index);
    const scoring = index.scoring(learned.weights);
    assignJointly(graph, scoring);
    const logits = new Map(
      margins(graph, scoring).map((margin, i) => {
        const one = at(variables, i);
        return [one, one.owner ? margin : calibrated(margin, learned.margins)];
      }),
    );
    const chosen = new Set([
      ...hypotheses.filter((one) => !one.traits && greedy.has(one)),
      ...variables.filter((one, i) => graph.values[i] && logits.get(one)! >= 0),
    ]);
    // Greedy decoding never came to the qualifiers of a triple that it refused.
    const undecided = hypotheses.filter(({ owner, traits }) => owner && !traits && !greedy.has(owner));
    const kept = [...chosen].filter(({ owner }) => !owner || chosen.has(owner));
    return { accepted: decideGreedily(undecided, violations, kept), logits };
  };
}

/** Decides one subject's hypotheses. It is deterministic, and accepts nothing at less than even odds. */
export function decide(
  portrait: SubjectAtoms<Hypothesis>,
  rules: Rules,
  { method, learned }: Pick<Decoder, 'method' | 'learned'>,
): Assignment {
  const { atoms } = portrait;
  if (method === 'independent')
    return { accepted: decideGreedily(atoms, []), violations: violationsOf(portrait, rules) };
  const greedy = settled(portrait, rules, (violations) => ({ accepted: decideGreedily(atoms, violations) }));
  const isJoint = method === 'samplerank' && learned && atoms.some(({ traits }) => traits);
  return isJoint ? settled(portrait, rules, jointly(atoms, greedy.accepted, learned)) : greedy;
}
