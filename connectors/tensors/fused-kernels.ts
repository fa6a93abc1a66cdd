import * as tf from '@tensorflow/tfjs-core';
import { at } from '../../src/core/lists.js';
import type { FusedKernel } from '../../src/extract/tensors/fused.js';
import type { Handle } from './native-backend.js';
import type { NativeCalls } from './native-calls.js';

/** Of `BlockLSTMGradV2`'s outputs, the gradients of the input, the kernel and the bias. */
const WANTED_GRADIENTS = [0, 3, 7];

function register(
  kernelName: FusedKernel,
  kernel: (inputs: tf.Tensor[], count?: number) => tf.TensorInfo | tf.TensorInfo[],
): void {
  tf.registerKernel({
    kernelName,
    backendName: 'tensorflow',
    kernelFunc: ({ inputs, attrs }) =>
      kernel(Object.values(inputs) as tf.Tensor[], attrs?.count as number | undefined),
  });
}

/** The model's LSTMs start from zeros and have no peepholes, so callers pass only the input, kernel and bias. */
function registerLstm(calls: NativeCalls): void {
  const { binding } = calls.backend;
  const noPeephole = { name: 'use_peephole', type: binding.TF_ATTR_BOOL, value: false };
  const noClip = { name: 'cell_clip', type: binding.TF_ATTR_FLOAT, value: 0 };

  const run = (tensors: tf.Tensor[], call: (inputs: number[]) => Handle[]): tf.TensorInfo[] => {
    const [steps, batch] = at(tensors, 0).shape as [number, number];
    const units = at(tensors, 2).size / 4;
    const [x, kernel, ...rest] = calls.idsOf(tensors) as [number, number];
    const [state, peephole] = [calls.zeros([batch, units]), calls.zeros([units])];
    return call([calls.int64(steps), x, state, state, kernel, peephole, peephole, peephole, ...rest]).map(
      (output) => calls.adopt(output),
    );
  };

  register('BlockLSTMV2', (tensors) =>
    run(tensors, (inputs) => binding.executeOp('BlockLSTMV2', [noPeephole, noClip], inputs, 7)),
  );
  register('BlockLSTMGradV2', (tensors) =>
    run(tensors, (inputs) => {
      const gradients = binding.executeOp('BlockLSTMGradV2', [noPeephole], inputs, 8);
      for (const [i, { id }] of gradients.entries())
        if (!WANTED_GRADIENTS.includes(i)) binding.deleteTensor(id);
      return WANTED_GRADIENTS.map((i) => at(gradients, i));
    }),
  );
}

/** Offers the operations that TensorFlow has, and TensorFlow.js lacks, as kernels of the native backend. */
export function registerFusedKernels(calls: NativeCalls): void {
  registerLstm(calls);
  for (const name of ['SegmentMax', 'SparseSegmentSqrtNWithNumSegments', 'SparseSegmentSqrtNGrad'] as const)
    register(name, (tensors, count) =>
      calls.run(name, [...calls.idsOf(tensors), ...(count === undefined ? [] : [calls.integers(count)])]),
    );
}
