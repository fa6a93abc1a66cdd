import { PROFILES } from '../core/model/profiles.js';
import type { Random } from '../core/random.js';
import { addGradients, gradientsOf, type Gradients, type Loss } from '../extract/tensors/network.js';
import { Adam, RowAdagrad } from '../extract/tensors/optimizers.js';
import { isOfLayer, type Model } from '../core/model/weights.js';

const WARM_UP_SHARE = 0.05;
/** Pretrained layers would lose what they know at the rates of new ones. */
const LAYER_RATES = { dense: 1.5e-4, places: 0.03 };

/** Gradient descent on a model's extractor, at its profile's rates. */
export class Descent {
  readonly #dense: Adam;
  readonly #tables = new RowAdagrad();

  constructor(
    private readonly model: Model,
    private readonly random: Random,
    private readonly trainsLayers = false,
  ) {
    this.#dense = new Adam(PROFILES[model.spec.profile].rates.decay);
  }

  /** Takes a step on the sum of some losses, `progress` of the way through training, and gives that sum before it. */
  step([first, ...others]: readonly Loss[], progress: number): number {
    const { model, random } = this;
    const { rates } = PROFILES[model.spec.profile];
    const of = (lossOf: Loss): Gradients => gradientsOf(model, lossOf, random, this.trainsLayers);
    const { loss, dense, tables } = others.reduce(
      (total, lossOf) => addGradients(total, of(lossOf)),
      of(first!),
    );
    if (!Number.isFinite(loss)) throw new Error('Training diverged: its loss is not a number');
    // A short warm-up, then a straight line down to zero at the end of the budget.
    const scale = Math.min(progress / WARM_UP_SHARE, 1) * (1 - progress);
    for (const [name, gradient] of dense)
      this.#dense.step(model.weights[name], gradient, (isOfLayer(name) ? LAYER_RATES : rates).dense * scale);
    for (const [name, gradient] of tables)
      this.#tables.step(
        model.weights[name],
        gradient,
        (name === 'places' ? LAYER_RATES.places : rates.tables) * scale,
      );
    return loss;
  }
}
