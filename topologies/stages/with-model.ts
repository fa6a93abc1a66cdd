import { concatMap, type OperatorFunction } from 'rxjs';
import type { ServingModel } from '../../src/train/models/registry.js';
import type { PagePorts } from './ports.js';

export interface WithModel {
  /** None serves before the first round. */
  model?: ServingModel;
}

/** Gives every page of a batch the model that serves at its start, and brings the verdicts up to that moment. */
export function withModel<T>({ models, verdicts }: PagePorts): OperatorFunction<T[], (T & WithModel)[]> {
  return concatMap(async (pages) => {
    const [model] = await Promise.all([models.serving(), verdicts.catchUp()]);
    return pages.map((page) => ({ ...page, model }));
  });
}
