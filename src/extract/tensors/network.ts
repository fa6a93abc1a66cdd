import * as tf from '@tensorflow/tfjs-core';
import type { ModelSpec } from '../../../schemas/model.js';
import { at } from '../../core/lists.js';
import type { Bag } from '../features.js';
import { PROFILES, type DropoutSite } from '../../core/model/profiles.js';
import type { Random } from '../../core/random.js';
import {
  denseShapes,
  layerShapes,
  tableShapes,
  type DenseName,
  type LayerName,
  type Model,
  type TableName,
} from '../../core/model/weights.js';
import { BagSums } from './bags.js';
import { addScaled, SparseGradient } from './embedding.js';
import { dropout } from './ops.js';

/** A model's weights on the tensor backend, for one forward pass or many. Layers are plain functions of it. */
export interface Network {
  spec: ModelSpec;
  dense: Record<DenseName, tf.Tensor2D>;
  /** The transformer layers reach the backend only where they are trained. */
  layer(name: LayerName): tf.Tensor2D;
  embed(table: TableName, bags: readonly Bag[]): tf.Tensor2D;
  dropout<T extends tf.Tensor>(site: DropoutSite, x: T): T;
}

export type Loss = (network: Network) => tf.Scalar;

export interface Gradients {
  loss: number;
  dense: Map<DenseName | LayerName, Float32Array>;
  tables: Map<TableName, SparseGradient>;
}

function sumBags({ spec, weights }: Model, table: TableName, bags: readonly Bag[]): BagSums {
  return new BagSums(weights[table], tableShapes(spec)[table][1], bags);
}

const held = new WeakMap<Model, Network['dense']>();

function upload({ spec, weights }: Model): Network['dense'] {
  const dense = Object.entries(denseShapes(spec)).map(([name, shape]) => [
    name,
    tf.tensor2d(weights[name as DenseName], [...shape]),
  ]);
  return Object.fromEntries(dense) as Network['dense'];
}

/** Keeps a model's weights on the backend until `releaseWeights`. They must not change meanwhile. */
export function holdWeights(model: Model): Model {
  if (!held.has(model)) held.set(model, upload(model));
  return model;
}

export function releaseWeights(model: Model): void {
  tf.dispose(held.get(model));
  held.delete(model);
}

/** Runs `work` on the model with dropout off, and frees every tensor that it made. */
export function withNetwork<T>(model: Model, work: (network: Network) => T): T {
  const shapes = new Map(layerShapes(model.spec));
  return scoped(() =>
    work({
      spec: model.spec,
      dense: held.get(model) ?? upload(model),
      layer: (name) => tf.tensor2d(model.weights[name], [...shapes.get(name)!]),
      embed: (table, bags) => sumBags(model, table, bags).value,
      dropout: (_, x) => x,
    }),
  );
}

/** Runs `work` and frees the tensors that it made. Unlike `tf.tidy`, it may return anything but a tensor. */
export function scoped<T>(work: () => T): T {
  let result: T | undefined;
  tf.tidy(() => void (result = work()));
  return result as T;
}

/** The gradients of a loss, with or without those of the transformer layers. Dropout is on if `noise` is given. */
export function gradientsOf(model: Model, lossOf: Loss, noise?: Random, ofLayers = false): Gradients {
  return withNetwork(model, (network) => {
    const tables = new Map<TableName, SparseGradient>();
    // Tables stay outside the backend. Each lookup hangs on this stand-in, so that backpropagation reaches it.
    const anchor = tf.scalar(0);
    const embed: Network['embed'] = (table, bags) =>
      tf.customGrad<tf.Tensor2D>(() => {
        const sums = sumBags(model, table, bags);
        const gradFunc = (dy: tf.Tensor2D): tf.Scalar => {
          const gradient = tables.get(table) ?? new SparseGradient(dy.shape[1]);
          tables.set(table, gradient);
          sums.backpropagate(dy, gradient);
          return tf.scalar(0);
        };
        return { value: sums.value, gradFunc };
      })(anchor);
    const rates = PROFILES[model.spec.profile].dropout;
    const layers = new Map<LayerName, tf.Tensor2D>();
    const training: Network = {
      ...network,
      layer: (name) => layers.get(name) ?? network.layer(name),
      embed,
      dropout: (site, x) => (noise && rates[site] ? dropout(x, rates[site], noise) : x),
    };

    for (const [name] of ofLayers ? layerShapes(model.spec) : []) layers.set(name, network.layer(name));
    const weights = [...Object.entries(network.dense), ...layers] as [DenseName | LayerName, tf.Tensor2D][];
    const inputs = [...weights.map(([, weight]) => weight), anchor];
    const { value, grads } = tf.engine().gradients(() => lossOf(training), inputs, undefined, true);
    const reached = weights.flatMap(([name], i): [DenseName | LayerName, Float32Array][] =>
      grads[i] ? [[name, grads[i].dataSync<'float32'>()]] : [],
    );
    return { loss: at(value.dataSync(), 0), dense: new Map(reached), tables };
  });
}

/** Adds the gradients of another loss to `total`, which it gives. */
export function addGradients(total: Gradients, { loss, dense, tables }: Gradients): Gradients {
  total.loss += loss;
  for (const [name, gradient] of dense) {
    const earlier = total.dense.get(name);
    if (earlier) addScaled(earlier, 0, gradient, 0, earlier.length, 1);
    else total.dense.set(name, gradient);
  }
  for (const [name, gradient] of tables) {
    const earlier = total.tables.get(name);
    if (earlier) for (const [row, own] of gradient.rows) earlier.add([row], own);
    else total.tables.set(name, gradient);
  }
  return total;
}
