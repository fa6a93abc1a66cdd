import {
  asyncScheduler,
  concat,
  concatMap,
  defer,
  EMPTY,
  merge,
  of,
  retry,
  Subject,
  tap,
  type Observable,
} from 'rxjs';
import { unpack } from '../schemas/codec.js';
import { GroupsMessage } from '../schemas/groups.js';
import type { DecoderChoice } from '../schemas/model.js';
import { generalPart, withBase } from '../src/model/parts.js';
import type { ModelRegistry, ServingModel } from '../src/model/registry.js';
import type { RoundSettings } from '../src/model/training/settings.js';
import { storeSamples } from '../src/monitoring/filter-samples.js';
import { withLearnedDecoder } from '../src/pipeline/train-model.js';
import { BadMessageError } from '../src/ports/errors.js';
import type { KnowledgeBase } from '../src/ports/knowledge-base.js';
import type { Checkpoints, TrainingBuffer } from '../src/ports/local-state.js';
import { TRAINERS, type Log } from '../src/ports/log.js';
import type { RoundOutcome, Trainer } from '../src/ports/tensors.js';
import type { StreamEvent } from './events.js';
import { consume } from './operators/consume.js';
import type { Ended } from './operators/feed.js';
import { MAX_CRASHES } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

export interface TrainPorts {
  log: Log;
  checkpoints: Checkpoints;
  buffer: TrainingBuffer;
  trainer: Trainer;
  models: ModelRegistry;
  /** For the properties' constraints. */
  kb: KnowledgeBase;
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

function round(
  { log, buffer, trainer, models, kb }: TrainPorts,
  given: TrainSettings,
): Observable<StreamEvent> {
  const sample = buffer.sample();
  // Each round draws other batches, and the same ones when it is repeated.
  const settings = { ...given, seed: given.seed + buffer.changes().total };
  const progress = new Subject<StreamEvent>();
  const report = (share: number): void => progress.next({ type: 'round-progress', share });

  const publish = (outcome: RoundOutcome | undefined, serving?: ServingModel): Observable<StreamEvent> =>
    defer(async (): Promise<StreamEvent> => {
      const { epoch, promoted } = outcome
        ? await models.record(
            withBase(await withLearnedDecoder(outcome, settings, kb), serving && generalPart(serving.files)),
            { ...outcome.report, samples: await storeSamples(log, outcome.samples) },
            serving?.epoch ?? 0,
          )
        : { epoch: await models.epoch(), promoted: false };
      buffer.markTrained();
      return { type: 'round-ended', epoch, report: outcome && { ...outcome.report, promoted } };
    }).pipe(waitOutOutages);

  const training = defer(() => models.serving()).pipe(
    concatMap((serving) =>
      defer(() => trainer.train({ sample, serving: serving?.files, settings }, report)).pipe(
        retry(MAX_CRASHES - 1),
        concatMap((outcome) => publish(outcome, serving)),
      ),
    ),
    waitOutOutages,
    tap({ complete: () => progress.complete() }),
  );
  return concat(of<StreamEvent>({ type: 'round-started', pages: sample.length }), merge(progress, training));
}
