import type { JSX } from 'preact';
import type { Verdict } from '../../../../../schemas/verdict.js';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import { judge, useCanJudge } from './saving.js';
import { useVerdictOf } from './verdicts.js';

/** For a fact outside the queue. */
export function VerdictButtons({ fact }: { fact: ShownFact }): JSX.Element {
  const [{ meant }, canJudge] = [useVerdictOf()(fact), useCanJudge()];
  const button = (name: string, verdict: Verdict | null): JSX.Element => (
    <button
      class={verdict ?? ''}
      disabled={!canJudge || meant === verdict}
      onClick={() => judge(fact, verdict)}
    >
      {name}
    </button>
  );
  return (
    <>
      {button('Accept', 'accepted')}
      {button('Reject', 'rejected')}
      {meant && button('Clear', null)}
    </>
  );
}
