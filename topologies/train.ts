import { asyncScheduler, concat, concatMap, defer, EMPTY, tap, type Observable } from 'rxjs';
import { unpack } from '../schemas/codec.js';
import { GroupsMessage } from '../schemas/groups.js';
import type { DecoderChoice } from '../schemas/model.js';
import type { RoundSettings } from '../src/model/training/settings.js';
import { BadMessageError } from '../src/ports/errors.js';
import type { Checkpoints } from '../src/ports/local-state.js';
import { TRAINERS } from '../src/ports/log.js';
import type { StreamEvent } from './events.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { waitOutOutages } from './operators/wait-out-outages.js';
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
    const whenDue = defer(() => {
      const { total, trained } = buffer.changes();
      const late = asyncScheduler.now() - lastRound >= settings.roundMinutes * 60_000;
      const due = total - trained >= (late ? 1 : Math.max(settings.roundPages, trained));
      return due
        ? round(ports, settings).pipe(tap({ complete: () => (lastRound = asyncScheduler.now()) }))
        : EMPTY;
    });
    const last = defer(() => models.epoch()).pipe(
      concatMap((epoch) =>
        buffer.changes().total > buffer.changes().trained || !epoch ? round(ports, settings) : EMPTY,
      ),
      waitOutOutages,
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
    return unpack(GroupsMessage, value);
  } catch {
    throw new BadMessageError('it is not a groups message that this factstream reads');
  }
}
