import type { JSX } from 'preact';
import type { ShownFact } from '../../../../graph/browse/shown-facts.js';
import { useStore } from '../store.js';
import { judge } from './saving.js';
import { failure, useVerdictOf } from './verdicts.js';

/** For a fact outside the queue. */
export function VerdictButtons({ fact }: { fact: ShownFact }): JSX.Element {
  const [{ meant }, isHeld] = [useVerdictOf()(fact), useStore(failure) !== undefined];
  return (
    <>
      <button
        class="accepted"
        disabled={isHeld || meant === 'accepted'}
        onClick={() => judge(fact, 'accepted')}
      >
        Accept
      </button>
      <button
        class="rejected"
        disabled={isHeld || meant === 'rejected'}
        onClick={() => judge(fact, 'rejected')}
      >
        Reject
      </button>
      {meant && (
        <button disabled={isHeld} onClick={() => judge(fact, null)}>
          Clear
        </button>
      )}
    </>
  );
}
