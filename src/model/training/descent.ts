import type * as tf from '@tensorflow/tfjs-core';
import { PROFILES } from '../profiles.js';
import type { Random } from '../../random.js';
import { gradientsOf, type Network } from '../tensors/network.js';
import { Adam, RowAdagrad } from '../tensors/optimizers.js';
import type { Model } from '../weights.js';

const WARM_UP_SHARE = 0.05;

/** Gradient descent on a model's extractor, at its profile's rates. */
export class Descent {
  readonly #dense: Adam;
  readonly #tables = new RowAdagrad();

  constructor(
    private readonly model: Model,
    private readonly random: Random,
  ) {
    this.#dense = new Adam(PROFILES[model.spec.profile].rates.decay);
  }

  /** Takes a step, `progress` of the way through training, and gives the loss before it. */
  step(lossOf: (network: Network) => tf.Scalar, progress: number): number {
    const { model, random } = this;
    const { rates } = PROFILES[model.spec.profile];
    const { loss, dense, tables } = gradientsOf(model, lossOf, random);
    if (!Number.isFinite(loss)) throw new Error('Training diverged: its loss is not a number');
    // A short warm-up, then a straight line down to zero at the end of the budget.
    const scale = Math.min(progress / WARM_UP_SHARE, 1) * (1 - progress);
    for (const [name, gradient] of dense)
      this.#dense.step(model.weights[name], gradient, rates.dense * scale);
    for (const [name, gradient] of tables)
      this.#tables.step(model.weights[name], gradient, rates.tables * scale);
    return loss;
  }
}
