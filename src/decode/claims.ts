import type { Kind, PropertySpec, ReaderSpec } from '../../schemas/reader.js';
import type { Candidate, Document, Mention, Thing } from '../core/document.js';
import { best, logSumExp } from '../core/odds.js';
import { chanceOf } from '../link/clusters.js';
import { groupBy } from '../lists.js';
import { serialOf } from '../memo.js';

export interface QualifierClaim {
  property: string;
  thing: Thing;
  mention: Mention;
  /** The pair that it was read with. */
  candidate: Candidate;
  /** Calibrated, and given that its fact holds. */
  logit: number;
}

/** A triple that a page may state. */
export interface Claim {
  subject: Thing;
  property: string;
  value: Thing;
  /** Calibrated. */
  logit: number;
  /** The surest place where it was read. */
  candidate: Candidate;
  qualifiers: QualifierClaim[];
  /** The claims that it follows from, if the text does not state it. */
  premises?: Claim[];
}

/** A thing may be of a kind that its mentions give this chance. */
const LEAST_KIND_CHANCE = 0.3;
const LITERALS: Record<string, Kind> = { time: 'time', quantity: 'quantity' };

export function tripleKey(subject: Thing, property: string, value: Thing): string {
  return `${serialOf(subject)} ${property} ${serialOf(value)}`;
}

/** Tells whether a thing may be of one of some kinds. It remembers, since a page's subject has hundreds of mentions. */
export function kindChecker(): (thing: Thing, kinds: readonly Kind[]) => boolean {
  const known = new Map<string, boolean>();
  return (thing, kinds) => {
    const literal = LITERALS[thing.value.type];
    if (literal) return kinds.includes(literal);
    const key = `${serialOf(thing)} ${kinds.join()}`;
    const named = kinds.filter((kind) => !LITERALS[kind]);
    const fits = known.get(key) ?? (named.length > 0 && chanceOf(named, thing.mentions) >= LEAST_KIND_CHANCE);
    known.set(key, fits);
    return fits;
  };
}

/** Pools the candidates of each two things. Their odds add up within a window, and the best window counts. */
export function claimsOf({ candidates, things }: Document, spec: ReaderSpec): Claim[] {
  const mayBe = kindChecker();
  const properties = new Map<string, PropertySpec>(spec.properties.map((one) => [one.id, one]));
  const roles = new Map(spec.qualifiers.map(({ id, value }) => [id, value]));
  const { facts, qualifiers: ofRoles } = spec.calibration;

  const qualifiersOf = (own: Candidate[], ends: Thing[]): QualifierClaim[] => {
    const all = own.flatMap((candidate) =>
      candidate.roles.flatMap(({ role, mention, logit }) => {
        const thing = things.get(mention);
        if (!thing || ends.includes(thing) || !mayBe(thing, roles.get(role) ?? [])) return [];
        return [{ property: role, thing, mention, candidate, logit: ofRoles.slope * logit + ofRoles.bias }];
      }),
    );
    const byThing = groupBy(all, ({ property, thing }) => `${property} ${serialOf(thing)}`);
    return [...byThing.values()].flatMap((same) => best(same, ({ logit }) => logit) ?? []);
  };

  const placed = candidates.flatMap((candidate) => {
    const [subject, value] = [things.get(candidate.subject), things.get(candidate.value)];
    const kinds = properties.get(candidate.property);
    const fits =
      subject &&
      value &&
      kinds &&
      subject !== value &&
      mayBe(subject, kinds.subject) &&
      mayBe(value, kinds.value);
    return fits ? [{ subject, value, candidate }] : [];
  });
  const byTriple = groupBy(placed, ({ subject, candidate, value }) =>
    tripleKey(subject, candidate.property, value),
  );
  return [...byTriple.values()].map((same): Claim => {
    const { subject, value, candidate } = best(same, ({ candidate }) => candidate.logit)!;
    const own = same.map(({ candidate }) => candidate);
    const windows = [...groupBy(own, ({ window }) => window).values()];
    const pooled = Math.max(...windows.map((some) => logSumExp(some.map(({ logit }) => logit))));
    const logit = facts.slope * pooled + facts.bias;
    return {
      subject,
      property: candidate.property,
      value,
      logit,
      candidate,
      qualifiers: qualifiersOf(own, [subject, value]),
    };
  });
}
