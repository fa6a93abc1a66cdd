import { STATE_STEP, STATE_WIDTH, type Encoder, type Layers } from '../../core/encoder.js';
import { at, groupBy } from '../../core/lists.js';
import { layerShapes, type Model } from '../../core/model/weights.js';
import type { Pieces, View } from '../features.js';
import { addScaled, lookUpBags } from '../tensors/embedding.js';
import { positionRows } from './positions.js';

/** States that are kept for a whole round take a byte a number, in steps of this size. */
export const KEPT_STEP = 1 / 32;

export function piecesOf({ tokens }: View): Pieces {
  if (!tokens.pieces) throw new Error('A sentence has not been through the encoder');
  return tokens.pieces;
}

/** All that decides what the layers make of a view. */
const keyOf = (view: View): string => [piecesOf(view).key, view.subjectAt, view.valueAt, view.main].join();

/** Each piece's state, with how far it stands from the subject and from the value. */
function placedStates(view: View, places: Float32Array): Float32Array {
  const [{ states, tokens }, rows] = [piecesOf(view), positionRows([view])];
  const bags = tokens.map((token) => at(rows, token));
  const placed = lookUpBags(places, STATE_WIDTH, bags);
  for (let i = 0; i < states.length; i++) placed[i]! += states[i]! * STATE_STEP;
  return placed;
}

function tokenMeans(view: View, upper: Float32Array): Float32Array {
  const { tokens } = piecesOf(view);
  const means = new Float32Array(view.tokens.referents.length * STATE_WIDTH);
  tokens.forEach((token, piece) => {
    const share = 1 / (tokens.lastIndexOf(token) - tokens.indexOf(token) + 1);
    addScaled(means, token * STATE_WIDTH, upper, piece * STATE_WIDTH, STATE_WIDTH, share);
  });
  return means;
}

function inBytes(states: Float32Array): Int8Array {
  return new Int8Array(states.map((state) => Math.max(-127, Math.min(127, Math.round(state / KEPT_STEP)))));
}

/**
 * The layers of `layers.ts` through ONNX in int8, with the weights that the model has at their first use. They take a
 * view at a time, so that no result depends on what else is being read.
 */
export class ServedLayers {
  #layers?: Promise<Layers>;

  constructor(
    private readonly model: Model,
    private readonly encoder: Pick<Encoder, 'layers'>,
  ) {}

  /** Sets each view's `states`, in bytes if they are `toKeep`. */
  async serve(views: readonly View[], toKeep = false): Promise<void> {
    if (this.model.spec.sizes.words) return;
    const unserved = views.filter(({ states }) => !states);
    for (const alike of groupBy(unserved, keyOf).values()) {
      const [first, layers] = [at(alike, 0), await (this.#layers ??= this.#open())];
      const means = tokenMeans(first, await layers(placedStates(first, this.model.weights.places)));
      const states = toKeep ? inBytes(means) : means;
      for (const view of alike) view.states = states;
    }
  }

  #open(): Promise<Layers> {
    const { spec, weights } = this.model;
    return this.encoder.layers(
      Object.fromEntries(
        layerShapes(spec).map(([name, [, columns]]) => [name, { data: weights[name], columns }]),
      ),
    );
  }
}
