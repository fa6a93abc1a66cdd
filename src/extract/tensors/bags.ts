import * as tf from '@tensorflow/tfjs-core';
import type { Bag } from '../features.js';
import {
  copyRows,
  lookUpBags,
  packBags,
  spreadOverRows,
  type PackedBags,
  type SparseGradient,
} from './embedding.js';
import { hasFused, runFused } from './fused.js';

/** The sums of some bags' rows of a table that stays outside the backend. */
export class BagSums {
  readonly value: tf.Tensor2D;
  #packed?: PackedBags;

  constructor(
    private readonly table: Float32Array,
    private readonly width: number,
    private readonly bags: readonly Bag[],
  ) {
    if (hasFused('SparseSegmentSqrtNWithNumSegments')) {
      const { rows, places, owners } = this.#pack();
      const used = tf.tensor2d(copyRows(table, width, rows), [rows.length, width]);
      this.value = runFused('SparseSegmentSqrtNWithNumSegments', [used, places, owners], bags.length);
    } else this.value = tf.tensor2d(lookUpBags(table, width, bags), [bags.length, width]);
  }

  backpropagate(dy: tf.Tensor, into: SparseGradient): void {
    const packed = this.#pack();
    const { rows, places, owners } = packed;
    into.add(
      rows,
      hasFused('SparseSegmentSqrtNGrad')
        ? runFused('SparseSegmentSqrtNGrad', [dy, places, owners], rows.length).dataSync<'float32'>()
        : spreadOverRows(packed, this.bags, dy.dataSync<'float32'>()),
    );
  }

  #pack(): PackedBags {
    return (this.#packed ??= packBags(this.table.length / this.width, this.bags));
  }
}
