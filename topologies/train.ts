import { asyncScheduler, concat, defer, EMPTY, tap, type Observable } from 'rxjs';
import type { GroupsMessage } from '../schemas/groups.js';
import type { DecoderChoice } from '../schemas/decoder.js';
import type { RoundSettings } from '../src/train/settings.js';
import { readGroups } from '../src/train/models/format-1.js';
import { BadMessageError } from '../src/core/ports/errors.js';
import type { Checkpoints } from '../src/core/ports/local-state.js';
import { TRAINERS } from '../src/core/ports/log.js';
import type { StreamEvent } from './events.js';
import { Successor } from './migrate/successor.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { round, type RoundPorts } from './round.js';

export interface TrainPorts extends RoundPorts {
  checkpoints: Checkpoints;
}

export interface TrainSettings extends RoundSettings {
  /** A round starts after this many changed pages, or as many as all earlier rounds saw if that is more, … */
  roundPages: number;
  /** … or this long after the last one, if any page has changed. */
  roundMinutes: number;
  decoder?: DecoderChoice;
}

/**
 * [groups] ▶ buffer ▶ rounds ▶ [models]. Groups wait in the log while a round runs, so rounds never overlap, and
 * the same groups in the same order give the same rounds. Once the upstream has ended, a last round follows.
 */
export function train(
  ports: TrainPorts,
  settings: TrainSettings,
  upstreamEnded: Ended,
): Observable<StreamEvent> {
  const { buffer, models } = ports;
  return defer(() => {
    let lastRound = asyncScheduler.now();
    const rounds = new Successor(
      ports,
      defer(() => round(ports, settings)).pipe(tap({ complete: () => (lastRound = asyncScheduler.now()) })),
    );
    const whenDue = rounds.roundIf(() => {
      const { total, trained } = buffer.changes();
      const late = asyncScheduler.now() - lastRound >= settings.roundMinutes * 60_000;
      return total - trained >= (late ? 1 : Math.max(settings.roundPages, trained));
    });
    const last = rounds.roundIf(
      async () => buffer.changes().total > buffer.changes().trained || !(await models.epoch()),
    );
    const handle = ({ value }: { value: Buffer }): Observable<never> => {
      buffer.put(parseGroups(value));
      return EMPTY;
    };
    return concat(
      consume(ports, { topic: 'groups', group: TRAINERS, upstreamEnded, handle, between: whenDue }),
      last,
    );
  });
}

function parseGroups(value: Buffer): GroupsMessage {
  try {
    return readGroups(value);
  } catch {
    throw new BadMessageError('it is not a groups message that this factstream reads');
  }
}
