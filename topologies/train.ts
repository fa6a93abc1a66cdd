import { asyncScheduler, defer, of, Subject, type Observable } from 'rxjs';
import type { ModelFiles } from '../schemas/model.js';
import type { Checkpoints } from '../src/core/ports/local-state.js';
import { TRAINERS } from '../src/core/ports/log.js';
import type { Trainer } from '../src/train/trainer.js';
import type { RoundSettings } from '../src/train/settings.js';
import type { StreamEvent } from './events.js';
import { Successor } from './migrate/successor.js';
import { alongside } from './operators/alongside.js';
import type { Ended } from './operators/chain.js';
import { deferSequence, sequence } from './operators/sequence.js';
import { consume } from './sources/consume.js';
import { bufferGroups } from './stages/buffer-groups.js';
import { fit } from './stages/fit.js';
import { publish, type PublishPorts } from './stages/publish.js';

export interface TrainPorts extends PublishPorts {
  checkpoints: Checkpoints;
  trainer: Trainer;
  /** A first model takes its encoder and its transformer layers. */
  starter: () => ModelFiles;
}

export interface TrainSettings extends RoundSettings {
  /** A round starts after this many changed pages, or as many as all earlier rounds saw if that is more, … */
  roundPages: number;
  /** … or this long after the last one, if any page has changed. */
  roundMinutes: number;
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
  return deferSequence(() => {
    let lastRound = asyncScheduler.now();
    const noteRound = (): number => (lastRound = asyncScheduler.now());
    const rounds = new Successor(ports, [defer(() => round(ports, settings)), noteRound]);
    const between = rounds.roundIf(() => {
      const { total, trained } = buffer.changes();
      const late = asyncScheduler.now() - lastRound >= settings.roundMinutes * 60_000;
      return total - trained >= (late ? 1 : Math.max(settings.roundPages, trained));
    });
    const isUntrained = async (): Promise<boolean> =>
      buffer.changes().total > buffer.changes().trained || !(await models.epoch());
    return [
      consume(ports, { topic: 'groups', group: TRAINERS, upstreamEnded, between }, bufferGroups(buffer)),
      rounds.roundIf(isUntrained),
    ];
  });
}

/** A sample of the buffer ▶ fit ▶ [models]. */
function round(ports: TrainPorts, given: TrainSettings): Observable<StreamEvent> {
  const { buffer, models, trainer, starter } = ports;
  const sample = buffer.sample();
  // Each round draws other batches, and the same ones when it is repeated.
  const settings = { ...given, seed: given.seed + buffer.changes().total };
  const progress = new Subject<StreamEvent>();

  const training = defer(async () => {
    const [{ standsIn }, serving] = [await models.state(), await models.serving()];
    // A retired model's successor is a first model too, where it is to have another profile than the starter.
    const afresh = !serving || (standsIn !== undefined && serving.files.spec.profile !== given.profile);
    const request = { sample, from: serving?.files ?? starter(), afresh, settings };
    return { request, base: serving?.epoch ?? 0 };
  }).pipe(
    fit(trainer, (share) => progress.next({ type: 'round-progress', share })),
    publish(ports),
  );
  return sequence([of({ type: 'round-started', pages: sample.length }), training]).pipe(alongside(progress));
}
