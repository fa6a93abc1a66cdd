import type { Fact } from '../../../schemas/fact.js';
import type { Value } from '../../../schemas/value.js';
import { ReviewMessage, type Addition, type Verdict, type VerdictMessage } from '../../../schemas/verdict.js';
import { digest, valueKey } from '../../core/identity.js';
import { sortedUnion } from '../../core/lists.js';
import type { Log } from '../../core/ports/log.js';
import { parseMessage, TopicFollower } from '../../log/topic-follower.js';
import { Joins } from './joins.js';
import { MessageIndex } from './message-index.js';
import { Turns } from './turns.js';

type Claim = Pick<Fact, 'id' | 'subject' | 'property' | 'value'> & {
  qualifiers: { property: string; value: Value }[];
};
type Hashed = Pick<VerdictMessage, 'fact' | 'subject' | 'property' | 'value' | 'qualifiers'>;

export interface Added extends Addition {
  given: VerdictMessage;
}

export const hashOfValue = (value: Value): string => digest(valueKey(value));

export function hashed({ id, subject, property, value, qualifiers }: Claim): Hashed {
  return {
    fact: id,
    subject: digest(subject.id),
    property,
    value: hashOfValue(value),
    qualifiers: qualifiers.map(({ property, value }) => ({ property, value: hashOfValue(value) })),
  };
}

/** The things of a fact, where some have other hashes now. */
export function rehashed(
  { subject, value, qualifiers }: Hashed,
  hashes: ReadonlyMap<string, string>,
): Pick<Hashed, 'subject' | 'value' | 'qualifiers'> {
  const now = (hash: string): string => hashes.get(hash) ?? hash;
  return {
    subject: now(subject),
    value: now(value),
    qualifiers: qualifiers.map((one) => ({ ...one, value: now(one.value) })),
  };
}

/** Whether `a` says all that `b` does. */
function implies(a: Hashed, b: Hashed): boolean {
  return (
    a.property === b.property &&
    a.value === b.value &&
    b.qualifiers.every((q) =>
      a.qualifiers.some(({ property, value }) => property === q.property && value === q.value),
    )
  );
}

/**
 * A fact's own verdict, among those on its subject. Another model may read the same triple with other qualifiers, so it
 * may also inherit the newest of a fact that was accepted and says more, or was rejected and says less.
 */
export function standingOn(own: Hashed, standing: readonly VerdictMessage[]): VerdictMessage | undefined {
  const covers = (other: VerdictMessage): boolean =>
    other.verdict === 'accepted' ? implies(other, own) : implies(own, other);
  return standing.find(({ fact }) => fact === own.fact) ?? standing.findLast(covers);
}

/** A reviewer's message, with the additions that came while it was on its way. Only a clearing or an undo takes one away. */
function withStandingAdditions(message: VerdictMessage, last: VerdictMessage | undefined): VerdictMessage {
  const { turn, undoes, verdict, added = [] } = message;
  if (turn === undefined || undoes !== undefined || !verdict || !last?.verdict) return message;
  const missed = (last.added ?? []).filter(
    ({ page, sentence }) => !added.some((one) => one.page === page && one.sentence === sentence),
  );
  if (!missed.length) return message;
  return {
    propertyNames: last.propertyNames,
    conflicts: last.conflicts,
    ...message,
    pages: sortedUnion([message.pages, missed.map(({ page }) => page)]),
    added: [...missed, ...added],
  };
}

/** The verdicts that stand, as of the last `catchUp`. The topic's order settles a race, alike for every reader. */
export class Verdicts {
  /** By subject, then by fact, the oldest first. */
  readonly #standing = new Map<string, Map<string, VerdictMessage>>();
  readonly #byPage = new Map<string, Map<string, VerdictMessage>>();
  readonly #last = new Map<string, VerdictMessage>();
  readonly #counts = new Map<string, number>();
  readonly #added = new MessageIndex<VerdictMessage>(({ added = [] }) =>
    added.map(({ sentence }) => sentence),
  );
  readonly turns = new Turns();
  readonly joins = new Joins();
  readonly catchUp: () => Promise<void>;

  constructor(log: Log) {
    const follower = new TopicFollower(log, 'verdicts', (record) => {
      const message = parseMessage(ReviewMessage, record);
      if ('join' in message) this.joins.take(message);
      else this.#take(message);
    });
    this.catchUp = () => follower.catchUp();
  }

  about(subjectId: string): VerdictMessage[] {
    return this.#about(digest(subjectId));
  }

  /** Those of the facts that a model read on a page. */
  judgedOn(page: string): VerdictMessage[] {
    return [...(this.#byPage.get(page)?.values() ?? [])].filter(
      ({ added }) => !added?.some((one) => one.page === page),
    );
  }

  acceptedOn(page: string): VerdictMessage[] {
    return this.judgedOn(page).filter(({ verdict }) => verdict === 'accepted');
  }

  /** The facts that reviewers added to a page. */
  addedOn(page: string): Added[] {
    return [...(this.#byPage.get(page)?.values() ?? [])].flatMap((given) =>
      (given.added ?? []).filter((one) => one.page === page).map((one) => ({ ...one, given })),
    );
  }

  /** The same for a sentence on any page, by its hash. */
  addedTo(sentence: string): Added[] {
    return this.#added
      .get(sentence)
      .flatMap((given) =>
        (given.added ?? []).flatMap((one) => (one.sentence === sentence ? { ...one, given } : [])),
      );
  }

  get pointsAtSentences(): boolean {
    return this.#added.size > 0 || this.joins.pointsAtSentences;
  }

  /** The one that the fact has or inherits. */
  on(claim: Claim): VerdictMessage | undefined {
    const standing = this.#standing.size ? this.about(claim.subject.id) : [];
    return standing.length ? standingOn(hashed(claim), standing) : undefined;
  }

  of(claim: Claim): Verdict | undefined {
    return this.on(claim)?.verdict ?? undefined;
  }

  /** The fact's own last message, which may have cleared its verdict. */
  lastOn(fact: string): VerdictMessage | undefined {
    return this.#last.get(fact);
  }

  /** How many of the fact's messages have counted. */
  countOn(fact: string): number {
    return this.#counts.get(fact) ?? 0;
  }

  /** Another reviewer's message, which makes this one void since its author could not know of it. */
  barring(message: VerdictMessage): VerdictMessage | undefined {
    const { fact, subject, by, seen, undoes } = message;
    if (undoes !== undefined) return this.#last.get(fact)?.turn === undoes ? undefined : this.#last.get(fact);
    const standing = seen === undefined ? undefined : standingOn(message, this.#about(subject));
    const isOwn = by !== undefined && standing?.by === by;
    return isOwn || standing?.verdict === seen ? undefined : standing;
  }

  #about(subject: string): VerdictMessage[] {
    return [...(this.#standing.get(subject)?.values() ?? [])];
  }

  #take({ after, ...message }: VerdictMessage): void {
    if (after !== undefined && after !== this.countOn(message.fact)) return;
    const last = this.#last.get(message.fact);
    if (this.turns.admit(message, last, this.barring(message)))
      this.#add(withStandingAdditions(message, last));
  }

  #add(message: VerdictMessage): void {
    const { subject, fact, verdict, pages } = message;
    this.#added.replace(this.#last.get(fact), verdict ? message : undefined);
    this.#last.set(fact, message);
    this.#counts.set(fact, this.countOn(fact) + 1);
    const own = this.#standing.get(subject) ?? new Map<string, VerdictMessage>();
    this.#standing.set(subject, own);
    for (const page of own.get(fact)?.pages ?? []) this.#byPage.get(page)?.delete(fact);
    own.delete(fact);
    if (verdict) own.set(fact, message);
    for (const page of verdict ? pages : [])
      this.#byPage.set(
        page,
        (this.#byPage.get(page) ?? new Map<string, VerdictMessage>()).set(fact, message),
      );
  }
}
