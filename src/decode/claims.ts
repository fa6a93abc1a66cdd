import { memoize } from 'es-toolkit/function/memoize';
import type { Kind } from '../../schemas/encoder.js';
import type { ModelSpec, Signature } from '../../schemas/model.js';
import {
  mainSentence,
  TITLE,
  type Candidate,
  type Document,
  type Mention,
  type Thing,
} from '../core/document.js';
import { logSumExp } from '../core/odds.js';
import { scopeOf } from '../core/scope.js';
import { chanceOf, isLiteral } from '../link/clusters.js';
import { at, groupBy } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import { calibrated } from './confidence.js';

/** One place where something was read. */
export interface Reading {
  candidate: Candidate;
  /** Calibrated. */
  logit: number;
  /** None of its words were lost to a template. */
  isWhole: boolean;
}

/** Its logit is given that its fact holds, and its candidate is the pair that it was read with. */
export interface QualifierClaim extends Reading {
  property: string;
  thing: Thing;
  mention: Mention;
  /** Rounds have taught its role with its claim's property and scope. */
  isTaught: boolean;
  /** It stands elsewhere on the page, and was not read with that pair. */
  isDistant?: boolean;
}

/** A triple that a page may state. Its logit is pooled over its readings, and the rest is as in the first of them. */
export interface Claim extends Reading {
  subject: Thing;
  property: string;
  value: Thing;
  /** The best evidence first. */
  readings: Reading[];
  qualifiers: QualifierClaim[];
  /** Rounds have taught its property in its scope, from enough pages. */
  isTaught: boolean;
  /** Its property was tuned with the encoder. */
  isTuned: boolean;
  /** The key of the same statement put from the other side, if rounds have taught that side. */
  leader?: string;
  /** The logit that the same statement was read with from the other side, if its property has an inverse. */
  otherSide?: number;
  /** The claims that it follows from, if the text does not state it. */
  premises?: Claim[];
}

/** Below this the reader's word is final: a chance of 2%. */
export const LEAST_LOGIT = -3.9;
/** A thing may be of a kind that its mentions give this chance. */
const LEAST_KIND_CHANCE = 0.3;
const LITERALS: Record<string, Kind> = { time: 'time', quantity: 'quantity' };

const highest = (logits: readonly number[]): number => logits.reduce((a, b) => Math.max(a, b));

export function tripleKey(subject: Thing, property: string, value: Thing): string {
  return `${serialOf(subject)} ${property} ${serialOf(value)}`;
}

export const keyOf = ({ subject, property, value }: Claim): string => tripleKey(subject, property, value);

/** The logit from which a fact is taken to have ended. A wrong end hides a fact from questions about today. */
const ENDED = 1;

/** Whether the window that gives its evidence says that it holds no longer. */
export function isSaidToHaveEnded({ candidate, readings }: Claim): boolean {
  return readings.some(
    ({ candidate: { window, ended = -Infinity } }) => window === candidate.window && ended >= ENDED,
  );
}

/** Tells whether a thing may be of one of some kinds. It remembers, since a page's subject has hundreds of mentions. */
export function kindChecker(): (thing: Thing, kinds: readonly Kind[]) => boolean {
  const chancesOf = memoize(({ mentions }: Thing) => memoize((kind: Kind) => chanceOf([kind], mentions)));
  return (thing, kinds) => {
    const literal = LITERALS[thing.value.type];
    if (literal) return kinds.includes(literal);
    if (thing.item?.kind && kinds.includes(thing.item.kind)) return true;
    let total = 0;
    return kinds.some(
      (kind) => !isLiteral({ kind }) && (total += chancesOf(thing)(kind)) >= LEAST_KIND_CHANCE,
    );
  };
}

/** A sentence that lost words makes poor evidence, and two make worse than one. Each yields to a better one that is likely too. */
function asEvidence(a: Reading, b: Reading): number {
  const soundness = ({ isWhole, logit, candidate: { subject, value } }: Reading): number =>
    isWhole && logit >= 0
      ? 1 + Number([subject.sentence, TITLE].includes(value.sentence) || subject.sentence === TITLE)
      : 0;
  return soundness(b) - soundness(a) || b.logit - a.logit;
}

export function isTaught({ taught }: Signature, subject: Thing, document: Document): boolean {
  return taught.includes(scopeOf(document, subject.mentions));
}

/** A few verdicts teach the extractor, but fit no line, and the decoder's weights were not learned on their property. */
export function isWitnessed(signature: Signature, subject: Thing, document: Document): boolean {
  return signature.calibration !== undefined && isTaught(signature, subject, document);
}

/** Pools the candidates of each two things. Their odds add up within a window, and the best window counts. */
export function claimsOf(document: Document, spec: ModelSpec): Claim[] {
  const { candidates, things, prose } = document;
  const mayBe = kindChecker();
  const signatures = new Map(spec.properties.map((one) => [one.id, one]));
  const roles = new Map(spec.roles.map(({ id, value }) => [id, value]));
  const { facts, articles = facts, qualifiers: ofRoles } = spec.calibration;
  const ofFacts = prose.format === 'wikitext' ? articles : facts;
  const { across = 0, unsaid = 0 } = (prose.format === 'wikitext' && spec.calibration.articles) || {};
  const isWhole = (sentence: number): boolean => !prose.sentences[sentence]?.incomplete;

  const qualifiersOf = (own: Candidate[], ends: Thing[], taught?: Signature): QualifierClaim[] => {
    const all = own.flatMap((candidate) =>
      candidate.roles.flatMap(({ role: property, mention, logit: read }): QualifierClaim[] => {
        const thing = things.get(mention);
        if (!thing || ends.includes(thing) || !mayBe(thing, roles.get(property) ?? [])) return [];
        // "After 1990" is no start time, and a qualifier has no qualifiers to say so.
        if (thing.hedge?.value.type === 'time' && !thing.isOfRange) return [];
        const isTaught = taught?.roles.includes(property) ?? false;
        const logit = calibrated(
          calibrated(read, ofRoles),
          isTaught ? taught?.calibration?.qualifiers : undefined,
        );
        return [{ property, thing, mention, candidate, logit, isTaught, isWhole: isWhole(mention.sentence) }];
      }),
    );
    const byThing = groupBy(all, ({ property, thing }) => `${property} ${serialOf(thing)}`);
    return [...byThing.values()].map((same) => ({
      ...at(same.sort(asEvidence), 0),
      logit: highest(same.map(({ logit }) => logit)),
    }));
  };

  const placed = candidates.flatMap((candidate) => {
    const [subject, value] = [things.get(candidate.subject), things.get(candidate.value)];
    const signature = signatures.get(candidate.property);
    const fits =
      subject &&
      value &&
      signature &&
      subject !== value &&
      mayBe(subject, signature.subject) &&
      mayBe(value, signature.value);
    return fits ? [{ subject, signature, value, candidate }] : [];
  });
  const byTriple = groupBy(placed, ({ subject, signature, value }) =>
    tripleKey(subject, signature.id, value),
  );
  return [...byTriple.values()].map((same): Claim => {
    const { subject, signature, value } = at(same, 0);
    const wasTaught = isWitnessed(signature, subject, document);
    const believed = (logit: number): number =>
      calibrated(calibrated(logit, ofFacts), wasTaught ? signature.calibration?.facts : undefined);
    const own = same.map(({ candidate }) => candidate);
    const isOfSubject = [subject, value].some(({ mentions }) => scopeOf(document, mentions) === 'subject');
    const apart = isOfSubject ? (wasTaught ? 0 : unsaid) : across;
    const logitOf = ({ subject, value, logit }: Candidate): number =>
      subject.sentence === value.sentence ? logit : logit + apart;
    const windows = [...groupBy(own, ({ window }) => window).values()];
    const readings = own
      .map((candidate) => ({
        candidate,
        logit: believed(logitOf(candidate)),
        isWhole: isWhole(mainSentence(candidate)),
      }))
      .sort(asEvidence);
    const first = at(readings, 0);
    return {
      candidate: first.candidate,
      isWhole: first.isWhole,
      subject,
      property: signature.id,
      value,
      logit: believed(highest(windows.map((some) => logSumExp(some.map(logitOf))))),
      readings,
      qualifiers: qualifiersOf(own, [subject, value], wasTaught ? signature : undefined),
      isTaught: wasTaught,
      isTuned: signature.tuned ?? false,
    };
  });
}
