import type { Constraint } from '../../schemas/constraint.js';
import { constraintName, type Atom } from '../constraints/atom.js';
import { rulesFor } from '../constraints/rules.js';
import { violationsOf } from '../constraints/violations.js';
import type { Mention, Thing } from '../core/document.js';
import { typesOf } from '../facts/classes.js';
import { valueKey } from '../facts/identity.js';
import { groupBy, sortedUnion, sum } from '../lists.js';
import type { KnowledgeBase } from '../ports/knowledge-base.js';
import type { Claim } from './claims.js';

export interface Accepted extends Claim {
  /** The names of the constraints that it still breaks, sorted. */
  violations?: string[];
}

interface Scored extends Atom {
  logit: number;
}

function atomOf(
  property: string,
  { value, item }: Thing,
  mention: Mention,
  window: number,
  logit: number,
  owner?: Atom,
): Scored {
  const mentions = [`${mention.sentence}:${mention.start}`];
  return { property, value, types: typesOf(item), owner, isLikely: true, groups: [window], mentions, logit };
}

async function decideSubject(
  subject: Thing,
  claims: Claim[],
  constraints: readonly Constraint[],
  kb: KnowledgeBase,
): Promise<Accepted[]> {
  const options = claims.map((claim) => {
    const triple = atomOf(
      claim.property,
      claim.value,
      claim.candidate.value,
      claim.candidate.window,
      claim.logit,
    );
    const qualifiers = claim.qualifiers
      .filter(({ logit }) => logit >= 0)
      .sort((a, b) => b.logit - a.logit)
      .map((one) => ({
        one,
        atom: atomOf(one.property, one.thing, one.mention, one.candidate.window, one.logit, triple),
      }));
    return { claim, triple, qualifiers };
  });
  const atoms = [
    ...options.map(({ triple }) => triple),
    ...options.flatMap(({ qualifiers }) => qualifiers.map(({ atom }) => atom)),
  ];
  const rules = await rulesFor(
    atoms,
    { id: valueKey(subject.value), types: typesOf(subject.item) },
    constraints,
    kb,
  );
  const involving = groupBy(
    violationsOf(atoms, rules).flatMap((violation) =>
      violation.atoms.map((atom) => ({ ...violation, atom })),
    ),
    ({ atom }) => atom,
  );

  const accepted = new Set<Atom>();
  const brokenBy = (atom: Scored): Constraint[] =>
    (involving.get(atom) ?? [])
      .filter(({ atoms }) => atoms.every((other) => other === atom || accepted.has(other)))
      .map(({ constraint }) => constraint);
  for (const atom of atoms) {
    const cost = sum(brokenBy(atom).map(({ strength }) => strength));
    if (atom.logit >= cost && (!atom.owner || accepted.has(atom.owner))) accepted.add(atom);
  }
  return options.flatMap(({ claim, triple, qualifiers }) => {
    const kept = qualifiers.filter(({ atom }) => accepted.has(atom));
    const broken = [triple, ...kept.map(({ atom }) => atom)].map((atom) =>
      brokenBy(atom).map(constraintName),
    );
    return accepted.has(triple)
      ? [{ ...claim, qualifiers: kept.map(({ one }) => one), violations: sortedUnion(broken) }]
      : [];
  });
}

/** Takes each subject's claims, the surest first, where their odds outweigh the constraints that they would break. */
export async function decideGreedily(
  claims: readonly Claim[],
  constraints: readonly Constraint[],
  kb: KnowledgeBase,
): Promise<Accepted[]> {
  const likely = claims.filter(({ logit }) => logit >= 0).sort((a, b) => b.logit - a.logit);
  const accepted: Accepted[] = [];
  for (const [subject, own] of groupBy(likely, (claim) => claim.subject))
    accepted.push(...(await decideSubject(subject, own, constraints, kb)));
  return accepted;
}
