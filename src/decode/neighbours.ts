import type { Thing } from '../core/document.js';
import { valueKey } from '../core/identity.js';
import { groupBy } from '../core/lists.js';
import { serialOf } from '../core/memo.js';
import { sigmoid } from '../core/odds.js';
import type { Claim } from './claims.js';

/** Located in, country, part of, and parent organisation. */
const WITHIN = ['P131', 'P17', 'P361', 'P749'];

const MOST_FELLOWS = 8;

const slotOf = (property: string, thing: Thing): string => `${property} ${serialOf(thing)}`;

/** What the rest of a page says around a claim. Other subjects' claims stand as they were read. */
export class Neighbours {
  readonly #wholes: Map<Thing, Claim[]>;
  /** By property and value, the surest first. */
  readonly #subjects: Map<string, Claim[]>;
  /** The likely ones by subject and property, the surest first. */
  readonly #values: Map<string, Claim[]>;
  /** The chance that each claim's subject has its property of a part of its value. */
  readonly #chains = new Map<string, number>();

  constructor(claims: readonly Claim[]) {
    const ranked = claims.some(({ isTaught }) => isTaught)
      ? claims.toSorted((a, b) => b.logit - a.logit)
      : [];
    this.#subjects = groupBy(ranked, ({ property, value }) => slotOf(property, value));
    this.#values = groupBy(
      ranked.filter(({ logit }) => logit >= 0),
      ({ subject, property }) => slotOf(property, subject),
    );
    this.#wholes = groupBy(
      ranked.filter(({ property, logit }) => logit >= 0 && WITHIN.includes(property)),
      ({ subject }) => subject,
    );
    for (const { subject, property, value, logit } of claims.filter(({ isTaught }) => isTaught))
      for (const whole of this.#wholes.get(value) ?? []) {
        const key = `${serialOf(subject)} ${slotOf(property, whole.value)}`;
        this.#chains.set(key, Math.max(sigmoid(logit) * sigmoid(whole.logit), this.#chains.get(key) ?? 0));
      }
  }

  /** The keys of the things that this one lies in, or is a part of. */
  wholesOf(thing: Thing): string[] {
    return (this.#wholes.get(thing) ?? []).map((whole) => valueKey(whole.value.value));
  }

  /** The chance that it follows from a claim about a part of its value. */
  chain({ subject, property, value }: Claim): number {
    return this.#chains.get(`${serialOf(subject)} ${slotOf(property, value)}`) ?? 0;
  }

  /** The surest few of its subject's likely claims with its property. */
  fellows({ subject, property }: Claim): Claim[] {
    return this.#values.get(slotOf(property, subject))?.slice(0, MOST_FELLOWS) ?? [];
  }

  /** The chance that its value is another subject's too, or instead. */
  otherSubject({ subject, property, value }: Claim): number {
    const rival = this.#subjects.get(slotOf(property, value))?.find((one) => one.subject !== subject);
    return sigmoid(rival?.logit ?? -Infinity);
  }
}
