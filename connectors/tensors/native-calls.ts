import * as tf from '@tensorflow/tfjs-core';
import { LRUCache } from 'lru-cache';
import { at } from '../../src/core/lists.js';
import type { Handle, NativeBackend } from './native-backend.js';

const MOST_CONSTANTS = 512;

/**
 * Calls TensorFlow's operations with less ado than tfjs-node, which makes and frees a tensor for every axis and shape.
 * TensorFlow works out an operation's types from its inputs, so those attributes are left out.
 */
export class NativeCalls {
  readonly #constants: LRUCache<string, number>;
  /** Freed only before the next operation, since one may take the same data in two shapes. */
  readonly #replaced: number[] = [];

  constructor(readonly backend: NativeBackend) {
    const dispose = (id: number): void => backend.binding.deleteTensor(id);
    this.#constants = new LRUCache({ max: MOST_CONSTANTS, dispose });
  }

  /** The handles of an operation's inputs. Tensors may share their data, so each is given its own shape first. */
  idsOf(tensors: tf.TensorInfo[]): number[] {
    while (this.#replaced.length) this.backend.binding.deleteTensor(this.#replaced.pop()!);
    return tensors.map((tensor) => this.#idOf(tensor));
  }

  /** The handle of an axis, or of a list of them or of sizes. It lasts at least until the next operation has run. */
  integers(values: number | number[]): number {
    const [shape, list] = typeof values === 'number' ? [[], [values]] : [[values.length], values];
    return this.#constant(`${shape.length} ${list.join()}`, shape, 'TF_INT32', () => Int32Array.from(list));
  }

  int64(value: number): number {
    return this.#constant(`long ${value}`, [], 'TF_INT64', () => Int32Array.of(value, 0));
  }

  zeros(shape: number[]): number {
    return this.#constant(
      `zeros ${shape.join()}`,
      shape,
      'TF_FLOAT',
      () => new Float32Array(tf.util.sizeFromShape(shape)),
    );
  }

  run(name: string, inputs: number[], attributes: object[] = []): tf.TensorInfo {
    return this.adopt(at(this.backend.binding.executeOp(name, attributes, inputs, 1), 0));
  }

  /** Hands an operation's output to TensorFlow.js, which will free it. */
  adopt({ id, shape, dtype }: Handle): tf.TensorInfo {
    const dataId = {};
    this.backend.tensorMap.set(dataId, { id, shape, dtype, values: null, refCount: 1 });
    return { dataId, shape, dtype: dtype === this.backend.binding.TF_FLOAT ? 'float32' : 'int32' };
  }

  #idOf({ dataId, shape }: tf.TensorInfo): number {
    const { binding, tensorMap } = this.backend;
    const stored = tensorMap.get(dataId);
    if (stored.values) {
      stored.id = binding.createTensor(shape, stored.dtype, stored.values);
      stored.values = null;
    } else if (!tf.util.arraysEqual(stored.shape, shape)) {
      this.#replaced.push(stored.id);
      stored.id = at(binding.executeOp('Reshape', [], [stored.id, this.integers(shape)], 1), 0).id;
    }
    stored.shape = shape;
    return stored.id;
  }

  #constant(
    key: string,
    shape: number[],
    type: 'TF_FLOAT' | 'TF_INT32' | 'TF_INT64',
    make: () => tf.TypedArray,
  ): number {
    const { binding } = this.backend;
    let id = this.#constants.get(key);
    if (id === undefined) this.#constants.set(key, (id = binding.createTensor(shape, binding[type], make())));
    return id;
  }
}
