import type { Prose } from '../../schemas/prose.js';
import { mainSentence, type Thing } from '../core/document.js';
import { isLocal } from '../core/identity.js';
import { at } from '../core/lists.js';
import { sigmoid } from '../core/odds.js';
import { PRECISION } from '../core/time.js';
import { kindOf } from '../link/clusters.js';
import type { Claim, QualifierClaim, Reading } from './claims.js';
import { weighedMentions } from './distant-qualifiers.js';
import type { Neighbours } from './neighbours.js';
import { addCues, cuesAround, cuesOf, type Features } from './wording.js';

/** Log-odds are divided by this, which brings them to the size of the other features. */
const LOGIT_SCALE = 4;
/** The same for a cue: one of a thing's few, or of a sentence's many. */
const CUE = { thing: 0.5, sentence: 0.35 };
/** The wording of a triple's best few readings counts, each as far as the reader believes it. */
const WORDED_READINGS = 3;
/** In sentences, on a scale that doubles. */
const FARTHEST = 5;

export const scaled = (logit: number): number => Math.max(-1.5, Math.min(1.5, logit / LOGIT_SCALE));

function sharedTraits({ value }: Thing, { isWhole }: Reading): Features {
  return {
    unlinked: Number(value.type === 'entity' && isLocal(value.id)),
    'to the day': Number(value.type === 'time' && value.precision >= PRECISION.day),
    incomplete: Number(!isWhole),
  };
}

const isInFirstSentence = ({ candidate, readings }: Claim): boolean =>
  mainSentence(candidate) === 0 ||
  readings.some((one) => one.logit >= 0 && mainSentence(one.candidate) === 0);

/** How the page says it. */
export function tripleTraits(claim: Claim, page: Neighbours, prose: Prose): Features {
  const { property, value, logit, otherSide, candidate, readings, qualifiers } = claim;
  const main = mainSentence(candidate);
  const places = new Set(
    readings.flatMap(({ candidate, logit }) => (logit >= 0 ? [mainSentence(candidate)] : [])),
  );
  const second = readings.find((one) => mainSentence(one.candidate) !== main);
  const traits: Features = {
    ...sharedTraits(value, claim),
    correction: scaled(candidate.extracted?.correction ?? 0),
    'other side': otherSide === undefined ? 0 : scaled(otherSide - logit),
    'other subject': page.otherSubject(claim),
    chain: page.chain(claim),
    [`kind ${property} ${kindOf(value.mentions)}`]: 0.5,
    places: Math.log(places.size || 1),
    'second best': second ? scaled(second.logit) : -1,
    mentions: Math.log(value.mentions.length) / 2,
    lead: Number(readings.some(({ candidate, logit }) => candidate.window === 0 && logit > -1)),
    depth: Math.log1p(Math.max(0, at(value.mentions, 0).sentence)) / 4,
    'first mention': Number(candidate.value === value.mentions[0]),
    'first sentence': Number(isInFirstSentence(claim)),
    'one sentence': Number(candidate.subject.sentence === candidate.value.sentence),
    'best qualifier': qualifiers.reduce((most, { logit }) => Math.max(most, sigmoid(logit)), 0),
  };
  for (const name of ['places', 'mentions', 'lead', 'depth', 'best qualifier'])
    traits[`${property} ${name}`] = traits[name]! / 2;
  // Labels count a name with no item against a new property, and the decoder would learn to refuse all new names.
  if (!claim.isTuned) delete traits.unlinked;
  addCues(traits, property, cuesOf(claim.isTuned ? value : { ...value, item: undefined }), CUE.thing);
  for (const reading of readings.slice(0, WORDED_READINGS)) {
    const share = Math.min(1, sigmoid(reading.logit) / sigmoid(at(readings, 0).logit));
    addCues(traits, property, cuesAround(reading.candidate.value, prose), share * CUE.sentence);
  }
  return traits;
}

/** In sentences, between the closest of their first mentions. */
const distance = (a: Thing, b: Thing): number =>
  Math.min(
    ...weighedMentions(a).flatMap((one) =>
      weighedMentions(b).map((other) => Math.abs(one.sentence - other.sentence)),
    ),
  );

export function qualifierTraits(
  qualifier: QualifierClaim,
  claim: Claim,
  page: Neighbours,
  prose: Prose,
): Features {
  const { property: role, thing, mention, candidate, isDistant } = qualifier;
  const [slot, apart] = [`${claim.property} ${role}`, distance(thing, claim.value)];
  const how = isDistant ? `${slot} distant` : slot;
  const traits: Features = {
    ...sharedTraits(thing, qualifier),
    triple: scaled(claim.logit),
    reading: isDistant ? 0 : scaled(candidate.logit),
    'main sentence': Number(mention.sentence === mainSentence(candidate)),
    [`${slot} distant`]: Number(!!isDistant),
    [`${slot} apart ${Math.min(FARTHEST, Math.floor(Math.log2(1 + apart)))}`]: 0.7,
    [`${slot} nearest`]:
      0.7 * Number(page.fellows(claim).every(({ value }) => distance(thing, value) >= apart)),
    [`${slot} mentions`]: Math.log(thing.mentions.length) / 2,
    [`${slot} lead`]: 0.7 * Number(!prose.sentences[at(thing.mentions, 0).sentence]?.section),
    [`${how} of first sentence`]: 0.7 * Number(isInFirstSentence(claim)),
  };
  addCues(traits, `${how} of`, cuesOf(claim.value), CUE.sentence);
  for (const one of thing.value.type === 'entity' ? weighedMentions(thing) : [mention])
    addCues(traits, slot, cuesAround(one, prose), CUE.sentence);
  return traits;
}
