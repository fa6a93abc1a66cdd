import type { Atom, SubjectAtoms } from './constraints/atom.js';
import type { Prose } from '../../schemas/prose.js';
import type { Thing } from '../core/document.js';
import { sigmoid } from '../core/odds.js';
import { typesOf } from '../core/classes.js';
import { valueKey } from '../core/identity.js';
import { groupBy } from '../core/lists.js';
import { LEAST_LOGIT, type Claim, type QualifierClaim } from './claims.js';
import { Neighbours } from './neighbours.js';
import { qualifierTraits, tripleTraits } from './traits.js';
import type { Features } from './wording.js';

/** Of one property's values, or one role's fillers, that the reader doubts. */
const MAX_DOUBTFUL = 10;

/** A triple or a qualifier to accept or refuse. */
export interface Hypothesis extends Atom {
  owner?: Hypothesis;
  logit: number;
  /** How the page says it. Present where learned weights may move it. */
  traits?: Features;
  /** The keys of the things that the page says its value lies in, or is a part of. */
  wholes?: string[];
}

/** A subject's triples and then their qualifiers, the surest first. */
export interface Hypotheses extends SubjectAtoms<Hypothesis> {
  /** What each stands for. */
  sources: Map<Hypothesis, { claim: Claim; qualifier?: QualifierClaim }>;
}

/** The chance that it holds, and its triple with it. */
export const jointChance = ({ logit, owner }: Hypothesis): number =>
  sigmoid(logit) * sigmoid(owner?.logit ?? Infinity);

/** A claim, or one of its qualifiers, as the constraints see it. */
export function atomOf(claim: Claim, qualifier?: QualifierClaim): Omit<Hypothesis, 'owner' | 'traits'> {
  const { property, logit, candidate } = qualifier ?? claim;
  const [{ value, item }, { sentence, start }] = qualifier
    ? [qualifier.thing, qualifier.mention]
    : [claim.value, candidate.value];
  return {
    property,
    value,
    types: typesOf(item),
    logit,
    isLikely: logit >= 0,
    window: candidate.window,
    mention: `${sentence}:${start}`,
  };
}

export function subjectOf({ value, item }: Thing): SubjectAtoms['subject'] {
  return { id: valueKey(value), types: typesOf(item) };
}

/** The likely ones, and of each property the few best that learned weights could raise. */
function contenders<T extends Claim | QualifierClaim>(all: readonly T[], mayMove: (one: T) => boolean): T[] {
  const doubtful = new Map<string, number>();
  const hasRoom = ({ property }: T): boolean =>
    doubtful.set(property, (doubtful.get(property) ?? 0) + 1).get(property)! <= MAX_DOUBTFUL;
  return all
    .filter((one) => one.logit >= (mayMove(one) ? LEAST_LOGIT : 0))
    .sort((a, b) => b.logit - a.logit)
    .filter((one) => one.logit >= 0 || 'isDistant' in one || hasRoom(one));
}

/** Where both sides of a statement are taught, moving either would part it from the other. */
const mayMove = ({ isTaught, leader }: Claim): boolean => isTaught && !leader;

/** The hypotheses of each subject that has any. */
export function hypothesesOf(claims: readonly Claim[], prose: Prose): Hypotheses[] {
  const page = new Neighbours(claims);
  return [...groupBy(claims, ({ subject }) => subject)].flatMap(([thing, own]) => {
    const sources: Hypotheses['sources'] = new Map();
    for (const claim of contenders(own, ({ isTaught, leader }) => isTaught !== !!leader)) {
      const owner: Hypothesis = {
        ...atomOf(claim),
        ...(mayMove(claim) && {
          traits: tripleTraits(claim, page, prose),
          wholes: page.wholesOf(claim.value),
        }),
      };
      sources.set(owner, { claim });
      const roleMayMove = ({ isTaught }: QualifierClaim): boolean => isTaught && mayMove(claim);
      for (const qualifier of contenders(claim.qualifiers, roleMayMove)) {
        const traits = roleMayMove(qualifier) ? qualifierTraits(qualifier, claim, page, prose) : undefined;
        sources.set({ ...atomOf(claim, qualifier), owner, traits }, { claim, qualifier });
      }
    }
    const all = [...sources.keys()];
    const qualifiers = all.filter(({ owner }) => owner).sort((a, b) => jointChance(b) - jointChance(a));
    const atoms = [...all.filter(({ owner }) => !owner), ...qualifiers];
    return atoms.length ? [{ subject: subjectOf(thing), atoms, sources }] : [];
  });
}
