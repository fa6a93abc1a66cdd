import type { Fact } from '../../../schemas/fact.js';
import type { Value } from '../../../schemas/value.js';
import { VerdictMessage, type Verdict } from '../../../schemas/verdict.js';
import { digest, valueKey } from '../../core/identity.js';
import type { Log } from '../../core/ports/log.js';
import { parseMessage, TopicFollower } from '../../log/topic-follower.js';

type Claim = Pick<Fact, 'id' | 'subject' | 'property' | 'value'> & {
  qualifiers: { property: string; value: Value }[];
};
type Hashed = Pick<VerdictMessage, 'fact' | 'subject' | 'property' | 'value' | 'qualifiers'>;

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

/** The verdicts that stand, as of the last `catchUp`. */
export class Verdicts {
  /** By subject, then by fact, the oldest first. */
  readonly #standing = new Map<string, Map<string, VerdictMessage>>();
  readonly #byPage = new Map<string, Map<string, VerdictMessage>>();
  readonly catchUp: () => Promise<void>;

  constructor(log: Log) {
    const follower = new TopicFollower(log, 'verdicts', (record) =>
      this.#add(parseMessage(VerdictMessage, record)),
    );
    this.catchUp = () => follower.catchUp();
  }

  about(subjectId: string): VerdictMessage[] {
    return [...(this.#standing.get(digest(subjectId))?.values() ?? [])];
  }

  /** Those of the accepted facts that a page stated. */
  acceptedOn(page: string): VerdictMessage[] {
    return [...(this.#byPage.get(page)?.values() ?? [])];
  }

  /**
   * A fact's own verdict. Another model may read the same triple with other qualifiers, so it may also inherit the
   * newest of a fact that was accepted and says more, or was rejected and says less.
   */
  of(claim: Claim): Verdict | undefined {
    const standing = this.#standing.size ? this.about(claim.subject.id) : [];
    if (!standing.length) return undefined;
    const own = hashed(claim);
    const covers = (other: VerdictMessage): boolean =>
      other.verdict === 'accepted' ? implies(other, own) : implies(own, other);
    return (
      (standing.find(({ fact }) => fact === claim.id) ?? standing.findLast(covers))?.verdict ?? undefined
    );
  }

  #add(message: VerdictMessage): void {
    const { subject, fact, verdict, pages } = message;
    const own = this.#standing.get(subject) ?? new Map<string, VerdictMessage>();
    this.#standing.set(subject, own);
    for (const page of own.get(fact)?.pages ?? []) this.#byPage.get(page)?.delete(fact);
    own.delete(fact);
    if (verdict) own.set(fact, message);
    for (const page of verdict === 'accepted' ? pages : [])
      this.#byPage.set(
        page,
        (this.#byPage.get(page) ?? new Map<string, VerdictMessage>()).set(fact, message),
      );
  }
}
