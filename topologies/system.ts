import { identity, type Observable } from 'rxjs';
import { build, type BuildPorts } from './build.js';
import type { StreamEvent } from './events.js';
import { relabelStored } from './migrate/relabel-stored.js';
import { chain } from './operators/chain.js';
import { refresh } from './refresh.js';
import { relabel } from './relabel.js';
import { train, type TrainPorts, type TrainSettings } from './train.js';

/**
 * Every topology at once, behind `source`. Each ends when the one before it has and it has caught up, so the whole
 * ends with the input consumed, a last round run, and every page read by the serving model.
 */
export function system(
  source: Observable<StreamEvent>,
  ports: BuildPorts,
  training?: { ports: TrainPorts; settings: TrainSettings } | 'elsewhere',
): Observable<StreamEvent> {
  return source.pipe(
    chain((ended) => build(ports, ended)),
    chain((ended) => relabel(ports, ended)),
    training ? chain(() => relabelStored(ports)) : identity,
    typeof training === 'object'
      ? chain((ended) => train(training.ports, training.settings, ended))
      : identity,
    chain((ended) => refresh(ports, ended)),
  );
}
