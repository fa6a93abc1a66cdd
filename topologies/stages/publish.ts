import { concatMap, defer, type OperatorFunction } from 'rxjs';
import type { KnowledgeBase } from '../../src/core/ports/knowledge-base.js';
import type { TrainingBuffer } from '../../src/core/ports/local-state.js';
import type { Log } from '../../src/core/ports/log.js';
import { relationIdOf } from '../../src/core/relations.js';
import type { RoundOutcome } from '../../src/train/trainer.js';
import { storeSamples } from '../../src/monitor/filter-samples.js';
import type { ModelRegistry } from '../../src/train/models/registry.js';
import type { StreamEvent } from '../events.js';
import { sequence } from '../operators/sequence.js';

export interface PublishPorts {
  log: Log;
  buffer: TrainingBuffer;
  models: ModelRegistry;
  /** For the user's own names of properties. */
  kb: KnowledgeBase;
}

interface Trained {
  /** The epoch that served when the round began. */
  base: number;
  outcome?: RoundOutcome;
}

/** Puts a round's model on [models]. It is a step of its own, so that no outage repeats the training. */
export function publish({ log, buffer, models, kb }: PublishPorts): OperatorFunction<Trained, StreamEvent> {
  const named = <T extends { property: string }>(rows: T[]): T[] =>
    rows.map((row) => ({ ...row, property: relationIdOf(kb, row.property) }));
  async function record({ base, outcome }: Trained): Promise<StreamEvent> {
    const { epoch, promoted } = outcome
      ? await models.record(
          outcome.model,
          {
            ...outcome.report,
            filter: named(outcome.report.filter),
            supplementary: outcome.report.supplementary && named(outcome.report.supplementary),
            samples: await storeSamples(log, named(outcome.samples)),
          },
          base,
        )
      : { epoch: await models.epoch(), promoted: false };
    buffer.markTrained();
    return { type: 'round-ended', epoch, report: outcome && { ...outcome.report, promoted } };
  }
  return concatMap((trained) => sequence([defer(() => record(trained))]));
}
