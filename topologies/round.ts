import { concat, concatMap, defer, merge, of, retry, Subject, tap, type Observable } from 'rxjs';
import type { DecoderChoice } from '../schemas/model.js';
import { generalPart, withBase } from '../src/model/parts.js';
import type { ModelRegistry, ServingModel } from '../src/model/registry.js';
import type { RoundSettings } from '../src/model/training/settings.js';
import { storeSamples } from '../src/monitoring/filter-samples.js';
import { withLearnedDecoder } from '../src/pipeline/train-model.js';
import type { KnowledgeBase } from '../src/ports/knowledge-base.js';
import type { TrainingBuffer } from '../src/ports/local-state.js';
import type { Log } from '../src/ports/log.js';
import type { RoundOutcome, Trainer } from '../src/ports/tensors.js';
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
}

/** A sample of the buffer ▶ the trainer ▶ [models]. */
export function round(
  { log, buffer, trainer, models, kb }: RoundPorts,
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
