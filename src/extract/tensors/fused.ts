import * as tf from '@tensorflow/tfjs-core';

/** Kernels that a backend may register, each with the inputs and outputs of the TensorFlow operation of its name. */
export type FusedKernel =
  | 'BlockLSTMV2'
  | 'BlockLSTMGradV2'
  | 'SegmentMax'
  | 'SparseSegmentSqrtNWithNumSegments'
  | 'SparseSegmentSqrtNGrad';

export function hasFused(kernel: FusedKernel): boolean {
  return tf.getKernel(kernel, tf.getBackend()) !== undefined;
}

/** Arrays stand for tensors of integers. `count` is the number of rows, for a kernel that is told it. */
export function runFused<Outputs extends tf.Tensor | tf.Tensor[] = tf.Tensor2D>(
  kernel: FusedKernel,
  inputs: (tf.Tensor | Int32Array)[],
  count?: number,
): Outputs {
  const engine = tf.engine();
  const tensors = inputs.map((input) =>
    input instanceof Int32Array ? engine.makeTensor(input, [input.length], 'int32') : input,
  );
  return engine.runKernel(
    kernel,
    Object.fromEntries(tensors.entries()),
    count === undefined ? {} : { count },
  );
}
