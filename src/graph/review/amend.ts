import { VerdictMessage } from '../../../schemas/verdict.js';
import { asMessage, type ReviewPorts } from './review.js';

/** It is nobody's action, so it bars none and is not undone. Parsing puts its keys in one order. */
const restated = (given: VerdictMessage): VerdictMessage =>
  VerdictMessage.parse({ ...given, turn: undefined, seen: undefined, undoes: undefined, mends: undefined });

/**
 * A worker's change to a fact's last message. If another's message reaches the log first, this one is void, and is made
 * anew from that. So `change` must alter nothing in a message that has the change already.
 */
export async function amend(
  { log, verdicts }: ReviewPorts,
  fact: string,
  change: (last: VerdictMessage | undefined) => VerdictMessage | undefined,
): Promise<void> {
  for (;;) {
    const last = verdicts.lastOn(fact);
    const next = change(last);
    if (!next || (last && JSON.stringify(restated(next)) === JSON.stringify(restated(last)))) return;
    await log.append('verdicts', [asMessage({ ...restated(next), after: verdicts.countOn(fact) })]);
    await verdicts.catchUp();
  }
}
