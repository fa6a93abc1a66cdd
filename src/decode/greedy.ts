import type { Violation } from './constraints/atom.js';
import { byAtom } from './constraints/violations.js';
import { sum } from '../core/lists.js';
import type { Hypothesis } from './hypotheses.js';

/** Adds each hypothesis in turn to those that are `given`, where its odds outweigh the constraints that it would break. */
export function decideGreedily(
  hypotheses: readonly Hypothesis[],
  violations: readonly Violation<Hypothesis>[],
  given: Iterable<Hypothesis> = [],
): Set<Hypothesis> {
  const [accepted, involving] = [new Set(given), byAtom(violations)];
  for (const one of hypotheses) {
    const broken = (involving.get(one) ?? []).filter(({ atoms }) =>
      atoms.every((other) => other === one || accepted.has(other)),
    );
    const cost = sum(broken.map(({ constraint }) => constraint.strength));
    if (one.logit >= cost && (!one.owner || accepted.has(one.owner))) accepted.add(one);
  }
  return accepted;
}
