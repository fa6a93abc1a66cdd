import { concat, concatMap, defer, merge, of, retry, Subject, tap, type Observable } from 'rxjs';
import type { DecoderChoice } from '../schemas/decoder.js';
import type { ModelFiles } from '../schemas/model.js';
import type { ModelRegistry, ServingModel } from '../src/train/models/registry.js';
import type { RoundSettings } from '../src/train/settings.js';
import { storeSamples } from '../src/monitor/filter-samples.js';
import { withLearnedDecoder } from '../src/train/train-model.js';
import type { KnowledgeBase } from '../src/core/ports/knowledge-base.js';
import type { TrainingBuffer } from '../src/core/ports/local-state.js';
import type { Log } from '../src/core/ports/log.js';
import type { RoundOutcome, Trainer } from '../src/train/trainer.js';
import type { StreamEvent } from './events.js';
import { MAX_CRASHES } from './operators/set-aside.js';
import { waitOutOutages } from './operators/wait-out-outages.js';

export interface RoundPorts {
  log: Log;
  buffer: TrainingBuffer;
  trainer: Trainer;
  models: ModelRegistry;
  /** For the properties' constraints. */
  kb: KnowledgeBase;
  /** A first model takes its encoder and its transformer layers. */
  starter: () => ModelFiles;
}

/** A sample of the buffer ▶ the trainer ▶ [models]. */
export function round(
  { log, buffer, trainer, models, kb, starter }: RoundPorts,
  given: RoundSettings & { decoder?: DecoderChoice },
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
            await withLearnedDecoder(outcome, settings, kb),
            { ...outcome.report, samples: await storeSamples(log, outcome.samples) },
            serving?.epoch ?? 0,
          )
        : { epoch: await models.epoch(), promoted: false };
      buffer.markTrained();
      return { type: 'round-ended', epoch, report: outcome && { ...outcome.report, promoted } };
    }).pipe(waitOutOutages);

  const startingPoint = async (): Promise<{ serving?: ServingModel; afresh: boolean }> => {
    const [{ standsIn }, serving] = [await models.state(), await models.serving()];
    // A retired model's successor is a first model too, where it is to have another profile than the starter.
    return {
      serving,
      afresh: !serving || (standsIn !== undefined && serving.files.spec.profile !== given.profile),
    };
  };
  const training = defer(startingPoint).pipe(
    concatMap(({ serving, afresh }) =>
      defer(() =>
        trainer.train({ sample, from: serving?.files ?? starter(), afresh, settings }, report),
      ).pipe(
        retry(MAX_CRASHES - 1),
        concatMap((outcome) => publish(outcome, serving)),
      ),
    ),
    waitOutOutages,
    tap({ complete: () => progress.complete() }),
  );
  return concat(of<StreamEvent>({ type: 'round-started', pages: sample.length }), merge(progress, training));
}
