import type { Atom, SubjectAtoms } from './constraints/atom.js';
import { mainSentence, type Thing } from '../core/document.js';
import { sigmoid } from '../core/odds.js';
import { typesOf } from '../core/classes.js';
import { isLocal, valueKey } from '../core/identity.js';
import { PRECISION } from '../core/time.js';
import { kindOf } from '../link/clusters.js';
import { at, groupBy } from '../core/lists.js';
import type { Claim, QualifierClaim, Reading } from './claims.js';
import { Neighbours } from './neighbours.js';

/** Below this the reader's word is final: a chance of 2%. */
const LEAST_LOGIT = -3.9;
/** Of one property's values, or one role's fillers, that the reader doubts. */
const MAX_DOUBTFUL = 10;
/** Log-odds are divided by this, which brings them to the size of the other features. */
const LOGIT_SCALE = 4;

export type Features = Record<string, number>;

/** A triple or a qualifier to accept or refuse. It holds nothing of its document, so it is cheap to send to another process. */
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

export const scaled = (logit: number): number => Math.max(-1.5, Math.min(1.5, logit / LOGIT_SCALE));

/** The chance that it holds, and its triple with it. */
export const jointChance = ({ logit, owner }: Hypothesis): number =>
  sigmoid(logit) * sigmoid(owner?.logit ?? Infinity);

function sharedTraits({ value }: Thing, { isWhole }: Reading): Features {
  return {
    unlinked: Number(value.type === 'entity' && isLocal(value.id)),
    'to the day': Number(value.type === 'time' && value.precision >= PRECISION.day),
    incomplete: Number(!isWhole),
  };
}

function tripleTraits(claim: Claim, page: Neighbours): Features {
  const { property, value, logit, otherSide, candidate, readings, qualifiers } = claim;
  const main = mainSentence(candidate);
  const places = new Set(
    readings.flatMap(({ candidate, logit }) => (logit >= 0 ? [mainSentence(candidate)] : [])),
  );
  return {
    ...sharedTraits(value, claim),
    correction: scaled(candidate.extracted?.correction ?? 0),
    'other side': otherSide === undefined ? 0 : scaled(otherSide - logit),
    'other subject': page.otherSubject(claim),
    chain: page.chain(claim),
    [`kind ${property} ${kindOf(value.mentions)}`]: 0.5,
    places: Math.log(places.size || 1),
    'second best': scaled(readings.find((one) => mainSentence(one.candidate) !== main)?.logit ?? LEAST_LOGIT),
    mentions: Math.log(value.mentions.length) / 2,
    lead: Number(readings.some(({ candidate, logit }) => candidate.window === 0 && logit > -1)),
    depth: Math.log1p(Math.max(0, at(value.mentions, 0).sentence)) / 4,
    'first mention': Number(candidate.value === value.mentions[0]),
    'first sentence': Number(main === 0 || places.has(0)),
    'one sentence': Number(candidate.subject.sentence === candidate.value.sentence),
    'best qualifier': qualifiers.reduce((most, { logit }) => Math.max(most, sigmoid(logit)), 0),
  };
}

function qualifierTraits(qualifier: QualifierClaim, claim: Claim): Features {
  return {
    ...sharedTraits(qualifier.thing, qualifier),
    triple: scaled(claim.logit),
    reading: scaled(qualifier.candidate.logit),
    'main sentence': Number(qualifier.mention.sentence === mainSentence(qualifier.candidate)),
  };
}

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
    .filter((one) => one.logit >= 0 || hasRoom(one));
}

/** Where both sides of a statement are taught, moving either would part it from the other. */
const mayMove = ({ isTaught, leader }: Claim): boolean => isTaught && !leader;

/** The hypotheses of each subject that has any. */
export function hypothesesOf(claims: readonly Claim[]): Hypotheses[] {
  const page = new Neighbours(claims);
  return [...groupBy(claims, ({ subject }) => subject)].flatMap(([thing, own]) => {
    const sources: Hypotheses['sources'] = new Map();
    for (const claim of contenders(own, ({ isTaught, leader }) => isTaught !== !!leader)) {
      const owner: Hypothesis = {
        ...atomOf(claim),
        ...(mayMove(claim) && { traits: tripleTraits(claim, page), wholes: page.wholesOf(claim.value) }),
      };
      sources.set(owner, { claim });
      const roleMayMove = ({ isTaught }: QualifierClaim): boolean => isTaught && mayMove(claim);
      for (const qualifier of contenders(claim.qualifiers, roleMayMove)) {
        const traits = roleMayMove(qualifier) ? qualifierTraits(qualifier, claim) : undefined;
        sources.set({ ...atomOf(claim, qualifier), owner, traits }, { claim, qualifier });
      }
    }
    const all = [...sources.keys()];
    const qualifiers = all.filter(({ owner }) => owner).sort((a, b) => jointChance(b) - jointChance(a));
    const atoms = [...all.filter(({ owner }) => !owner), ...qualifiers];
    return atoms.length ? [{ subject: subjectOf(thing), atoms, sources }] : [];
  });
}
