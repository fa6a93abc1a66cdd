import { keyOf } from './claims.js';
import type { Assignment } from './decide.js';
import type { Hypotheses } from './hypotheses.js';

const REFUSED = -Number.EPSILON;

/** The logit that learned weights gave each triple. */
function movedIn({ sources, accepted, logits }: Hypotheses & Assignment): [string, number][] {
  return [...(logits ?? [])].flatMap(([one, logit]) =>
    one.owner ? [] : [[keyOf(sources.get(one)!.claim), accepted.has(one) ? logit : Math.min(logit, REFUSED)]],
  );
}

/** Decides each subject. Where weights move one side of a statement, the other side follows, and is decided after it. */
export function decideSubjects(
  subjects: readonly Hypotheses[],
  decide: (subject: Hypotheses) => Assignment,
): (Hypotheses & Assignment)[] {
  const decided = (own: Hypotheses): Hypotheses & Assignment => ({ ...own, ...decide(own) });
  const taught = new Map(
    subjects.filter(({ atoms }) => atoms.some(({ traits }) => traits)).map((own) => [own, decided(own)]),
  );
  const moved = new Map([...taught.values()].flatMap(movedIn));
  return subjects.map((own) => {
    const followers = [...own.sources].flatMap(([one, { claim, qualifier }]) => {
      const logit = qualifier ? undefined : moved.get(claim.leader ?? '');
      return logit === undefined ? [] : [{ one, logit }];
    });
    // In place, since a qualifier points to its triple.
    for (const { one, logit } of followers) Object.assign(one, { logit, isLikely: logit >= 0 });
    return (!followers.length && taught.get(own)) || decided(own);
  });
}
